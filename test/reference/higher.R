# Writes higher.json: r* limits and p-values, computed apart from thetahat.
# Each model is rewritten by hand so that the quantity is its first parameter, and every derivative is numerical.
library(numDeriv)
source("test/reference/common.R")

climb <- function(f, start) {
  theta <- nlminb(start, function(t) -f(t))$par
  for (i in 1:4) theta <- theta - solve(curvature(f, theta), grad(f, theta))
  theta
}
curvature <- function(f, at) hessian(function(step) f(at + step - 1), rep(1, length(at)), method.args = list(d = 0.02))

# parts(theta, y) gives each row's log-likelihood. With redraw(theta, top), the responses at fixed pivots, the canonical
# parameter is that of Fraser, Reid and Wu (1999); canonical(top) gives any other; with neither, q is Severini's (1999).
rstar <- function(parts, y, start, redraw = NULL, back = identity, null = NULL, canonical = NULL) {
  loglik <- function(theta) sum(parts(theta, y))
  top <- climb(loglik, start)
  information <- -curvature(loglik, top)
  if (!is.null(canonical)) {
    phi <- canonical(top)
  } else if (is.null(redraw)) {
    scores <- jacobian(function(t) parts(t, y), top)
    phi <- function(theta) drop(parts(theta, y) %*% scores)
  } else {
    V <- jacobian(function(t) redraw(t, top), top)
    phi <- function(theta) grad(function(s) sum(parts(theta, y + drop(V %*% (s - 1)))), rep(1, length(top)), method.args = list(d = 0.005))
  }
  slopes <- function(theta) jacobian(function(step) phi(theta + step - 1), rep(1, length(top)), method.args = list(d = 0.02))
  root <- function(psi) {
    nuisance <- function(lambda) loglik(c(psi, lambda))
    theta <- c(psi, climb(nuisance, top[-1]))
    r <- sign(top[1] - psi) * sqrt(2 * (loglik(top) - loglik(theta)))
    q <- det(cbind(phi(top) - phi(theta), slopes(theta)[, -1])) / det(slopes(top)) *
      sqrt(det(information) / det(-curvature(nuisance, theta[-1])))
    r + log(q / r) / r
  }
  se <- sqrt(solve(information)[1, 1])
  limit <- function(side) {
    excess <- function(k) -side * root(top[1] + side * k * se) - qnorm(0.975)
    k <- 1
    while (excess(k) < 0) k <- k + 0.25
    top[1] + side * se * uniroot(excess, c(k - 0.25, k), tol = 1e-9)$root
  }
  c(list(lower = back(limit(-1)), upper = back(limit(1))), if (!is.null(null)) list(p = 2 * pnorm(-abs(root(null)))))
}

# Skovgaard's (1996) covariances, summed over outcomes that every row may have, or over an even grid of them.
expected <- function(parts, outcomes) function(top) {
  all <- function(t) unlist(lapply(outcomes, function(y) parts(t, y)))
  weighted <- exp(all(top)) * jacobian(all, top)
  function(theta) drop(all(theta) %*% weighted)
}

cases <- list()
# Proschan's (1963) air-conditioning failures.
hours <- boot::aircondit$hours
cases$gammaMean <- rstar(function(t, y) dgamma(y, exp(t[2]), exp(t[2] - t[1]), log = TRUE), hours, c(4, 0),
  function(t, top) qgamma(pgamma(hours, exp(top[2]), exp(top[2] - top[1])), exp(t[2]), exp(t[2] - t[1])), exp, log(50))

scale <- function(t) exp(t[1]) / (-log(0.9))^exp(-t[2])
cases$weibullTenth <- rstar(function(t, y) dweibull(y, exp(t[2]), scale(t), log = TRUE), hours, c(2, 0),
  function(t, top) qweibull(pweibull(hours, exp(top[2]), scale(top)), exp(t[2]), scale(t)), exp)

above <- function(t, y) plnorm(y, t[1], exp(t[2]), lower.tail = FALSE)
cases$truncated <- rstar(function(t, y) dlnorm(y, t[1], exp(t[2]), log = TRUE) - log(1 - above(t, 5000)), hours, c(4, 0),
  function(t, top) qlnorm((1 - above(top, hours)) / (1 - above(top, 5000)) * (1 - above(t, 5000)), t[1], exp(t[2])))

d <- subset(load_data("puromycin"), state == "treated")
curve <- function(t) 100 * t[2] * d$conc / (exp(t[1]) + d$conc)
cases$michaelis <- rstar(function(t, y) dnorm(y, curve(t), exp(t[3]), log = TRUE), d$rate, c(-3, 2, 2),
  function(t, top) curve(t) + exp(t[3] - top[3]) * (d$rate - curve(top)), exp)

# Diggle's (1990) luteinizing hormone series.
level <- as.numeric(lh)[1:30]
innovations <- function(t, y) (y[-1] - t[2] - t[1] * y[-length(y)]) / exp(t[3])
cases$autoregression <- rstar(function(t, y) dnorm(innovations(t, y), log = TRUE) - t[3], level, c(0.5, 0, 0),
  function(t, top) Reduce(function(last, e) t[2] + t[1] * last + exp(t[3]) * e, innovations(top, level), level[1], accumulate = TRUE))

# The mean of dist, with speed random too: theta is that mean, speed's mean, the slope and the two log scales.
d <- load_data("cars")[seq(1, 50, 4), ]
n <- nrow(d)
centre <- function(t, x) 10 * t[1] + t[3] * (x - 10 * t[2])
cases$chain <- rstar(
  function(t, y) dnorm(y[1:n], 10 * t[2], exp(t[4]), log = TRUE) + dnorm(y[-(1:n)], centre(t, y[1:n]), exp(t[5]), log = TRUE),
  c(d$speed, d$dist), c(4, 1.5, 4, 1.5, 2.5),
  function(t, top) {
    x <- 10 * t[2] + exp(t[4] - top[4]) * (d$speed - 10 * top[2])
    c(x, centre(t, x) + exp(t[5] - top[5]) * (d$dist - centre(top, d$speed)))
  }, function(x) 10 * x)

d <- subset(load_data("gehan"), treat == "6-MP")
scale <- function(t) exp(t[1]) / log(2)^exp(-t[2])
# A failure moves with its pivot, and a censored row has minus its log hazard times the gradient of its log survival.
survival <- function(t) -(d$time / scale(t))^exp(t[2])
cases$censoredMedian <- rstar(function(t, y) ifelse(d$cens == 1, dweibull(y, exp(t[2]), scale(t), log = TRUE), survival(t)),
  d$time, c(3, 0), back = exp, canonical = function(top) {
    V <- jacobian(function(t) scale(t) * (-survival(top))^exp(-t[2]), top)
    G <- jacobian(survival, top)
    function(t) {
      k <- exp(t[2])
      drop((d$cens * (k - 1 + k * survival(t)) / d$time) %*% V - ((1 - d$cens) * log(-k * survival(t) / d$time)) %*% G)
    }
  })

d <- load_data("budworm")
parts <- function(t, y) dbinom(y, d$n, plogis(t[2] * (log2(d$dose) - t[1])), log = TRUE)
cases$ld50 <- rstar(parts, d$dead, c(3, 1), null = 2.5, canonical = expected(parts, 0:20))
parts <- function(t, y) dbinom(y, d$n, pnorm(t[2] + t[1] * log2(d$dose)), log = TRUE)
cases$probit <- rstar(parts, d$dead, c(0.5, -1.5), canonical = expected(parts, 0:20))

counts <- c(3, 0, 6, 2, 1, 15, 2, 9, 0, 2, 7, 4)
x <- rep(0:3, 3)
parts <- function(t, y) dnbinom(y, mu = exp(t[2] + t[1] * x), size = exp(t[3]), log = TRUE)
cases$negbinomial <- rstar(parts, counts, c(0, 1, 0), canonical = expected(parts, 0:150))
parts <- function(t, y) dpois(y, exp(t[2] + t[1] * x), log = TRUE)
cases$rawCounts <- rstar(parts, counts, c(0, 1))
parts <- function(t, y) log((y == 0) * plogis(t[2]) + plogis(-t[2]) * dpois(y, exp(t[1])))
cases$inflated <- rstar(parts, counts, c(1.5, -1.5), back = exp, canonical = expected(parts, 0:50))
parts <- function(t, y) dpois(y, exp(t[1] + t[2] * x[counts > 0]), log = TRUE) - log(-expm1(-exp(t[1] + t[2] * x[counts > 0])))
cases$positive <- rstar(parts, counts[counts > 0], c(1.5, 0), canonical = expected(parts, 1:50))

eruptions <- faithful$eruptions[1:25]
parts <- function(t, y) log(plogis(t[3]) * dnorm(y, t[1], exp(t[4])) + plogis(-t[3]) * dnorm(y, t[2], exp(t[4])))
cases$mixture <- rstar(parts, eruptions, c(2, 4, 0, -1), canonical = expected(parts, list(seq(-2, 8, 0.02))))

d <- load_data("cars")
line <- lm(dist ~ speed, d)
cases$line <- list(limits = confint(line)["speed", ], p = coef(summary(line))["(Intercept)", 4], vcov = vcov(line), estimates = coef(line))
d <- subset(load_data("puromycin"), state == "treated")
# The profile-t limits of confint.nls, solved and not interpolated.
rss <- function(K) deviance(lm(rate ~ 0 + I(conc / (K + conc)), d))
least <- optimize(rss, c(0.01, 0.2), tol = 1e-10)
excess <- function(K) 10 * (rss(K) / least$objective - 1) - qt(0.975, 10)^2
cases$nlsProfile <- sapply(c(0.01, 0.2), function(end) uniroot(excess, sort(c(end, least$minimum)), tol = 1e-12)$root)
d <- load_data("budworm")
cases$ratioTest <- anova(glm(cbind(dead, n - dead) ~ log(dose) + sex, binomial, d, control = tight), test = "LRT")["sex", "Pr(>Chi)"]

# The exact posterior of an LD50 whose slope may be negative, by quadrature over the two coefficients.
grid <- expand.grid(a = seq(-4, 4, 0.004) + 0.0013, b = seq(-1.5, 5, 0.004) + 0.0007)
killed <- c(2, 2, 4, 6, 7)
height <- with(grid, exp(Reduce(`+`, lapply(1:5, function(i) dbinom(killed[i], 8, plogis(a + b * (i - 3)), log = TRUE)))))
ratio <- -grid$a / grid$b
sorted <- order(ratio)
cases$pole <- list(limits = ratio[sorted][findInterval(c(0.025, 0.975), cumsum(height[sorted]) / sum(height))],
  negative = sum(height[grid$b < 0]) / sum(height), slopeMean = weighted.mean(grid$b, height))

# The exact posterior of the sd between the batches of Davies's (1947) dyestuff, under flat priors.
d <- load_data("dyestuff")
squares <- anova(lm(Yield ~ Batch, d))[["Sum Sq"]]
height <- Vectorize(function(tau) integrate(function(s) {
  between <- s^2 + 5 * tau^2
  1e16 * (s / 50)^-24 * between^-2.5 * exp(-squares[1] / (2 * between) - squares[2] / (2 * s^2))
}, 15, 250, rel.tol = 1e-9)$value)
mass <- function(to) integrate(height, 0, to, rel.tol = 1e-7)$value
cases$batchSd <- sapply(c(0.025, 0.975), function(p) uniroot(function(x) mass(x) / mass(5000) - p, c(0.1, 500), tol = 1e-6)$root)

save_values(c(cases, list(hours = hours, hormone = level, counts = counts, eruptions = eruptions)), "higher")
