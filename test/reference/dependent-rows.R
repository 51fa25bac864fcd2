# r* limits for rows that depend on each other, from numerical derivatives of likelihoods written out by hand.
source("test/reference/common.R")

jacobian <- function(f, x, h = 1e-4) {
  sapply(seq_along(x), function(j) (f(replace(x, j, x[j] + h)) - f(replace(x, j, x[j] - h))) / (2 * h))
}
information <- function(f, x) -as.matrix(jacobian(function(at) jacobian(f, at), x))
maximise <- function(f, x) {
  x <- optim(x, f, method = "BFGS", control = list(fnscale = -1, reltol = 1e-14, parscale = rep(0.1, length(x))))$par
  for (i in 1:3) x <- x + solve(information(f, x), jacobian(f, x))
  x
}

# Limits for the first parameter. canonical(maximum) gives the function phi.
rstar <- function(loglik, canonical, start) {
  top <- maximise(loglik, start)
  phi <- canonical(top)
  root <- function(value) {
    rest <- function(others) loglik(c(value, others))
    at <- c(value, maximise(rest, top[-1]))
    r <- sign(top[1] - value) * sqrt(2 * (loglik(top) - loglik(at)))
    q <- det(cbind(phi(top) - phi(at), jacobian(phi, at)[, -1])) / det(jacobian(phi, top)) *
      sqrt(det(information(loglik, top)) / det(information(rest, at[-1])))
    r + log(q / r) / r
  }
  se <- sqrt(solve(information(loglik, top))[1, 1])
  sapply(c(-1, 1), function(side) uniroot(function(v) root(v) + side * qnorm(0.975), top[1] + side * c(1.5, 2.2) * se, extendInt = "downX", tol = 1e-8)$root)
}
by_scatter <- function(parts) function(top) {
  scores <- jacobian(parts, top)
  function(theta) c(parts(theta) %*% scores)
}

infert <- load_data("infert")
sets <- function(eta) tapply(infert$case * eta, infert$stratum, sum) - log(tapply(exp(eta), infert$stratum, sum))
linear <- function(b) sets(b[1] * infert$spontaneous + b[2] * infert$induced)
curved <- function(b) sets(b[1] * log1p(infert$spontaneous + b[2] * infert$induced))

lung <- head(na.omit(load_data("lung")), 40)
lung <- lung[!duplicated(lung$time), ]
risk <- outer(lung$time, lung$time, "<=")
died <- lung$status == 2
# Each row's part is the slope of the partial likelihood in its weight.
influences <- function(b) {
  eta <- b[1] * lung$sex + b[2] * lung$wt.loss / 10
  sums <- c(risk %*% exp(eta))
  died * (eta - log(sums)) - exp(eta) * c((died / sums) %*% risk)
}

level <- load_data("lakehuron")$level - 579
errors <- function(b, y) {
  e <- 0 * y
  for (i in 2:length(y)) e[i] <- y[i] - b[2] - b[1] * y[i - 1] - b[3] * e[i - 1]
  e
}
arma <- function(b, y = level) sum(dnorm(errors(b, y)[-1], 0, b[4], log = TRUE))
# The series is made again at other parameters from the same standardised errors.
by_pivots <- function(top) {
  z <- errors(top, level) / top[4]
  again <- function(b, y = level) {
    for (i in 2:length(y)) y[i] <- b[2] + b[1] * y[i - 1] + b[4] * (b[3] * z[i - 1] + z[i])
    y
  }
  function(b) jacobian(function(other) arma(b, again(other)), top)
}

rises <- as.numeric(diff(load_data("lakehuron")$level) > 0)
odds <- function(b) b[2] + b[1] * c(0, head(stats::filter(rises, 0.5, "recursive"), -1))^2
by_means <- function(top) {
  slopes <- jacobian(function(b) plogis(odds(b)), top)
  function(b) c(odds(b) %*% slopes)
}

save_values(list(
  matched = rstar(function(b) sum(linear(b)), function(top) identity, c(1, 1)),
  curved = rstar(function(b) sum(curved(b)), by_scatter(curved), c(4, 0.5)),
  cox = rstar(function(b) sum(influences(b)) + sum(died), by_scatter(influences), c(0, 0)),
  arma = rstar(arma, by_pivots, c(0.7, 0, 0.2, 0.6)),
  binary = rstar(function(b) sum(dbinom(rises, 1, plogis(odds(b)), log = TRUE)), by_means, c(0, 0))
), "dependent-rows")
