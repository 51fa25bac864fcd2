# Writes tied.json, the expected values of test/inference/mixed/tied.test.ts: Laplace's approximation, written out.
source("test/reference/common.R")
library(numDeriv)

# Each likelihood gives its value, its gradient in the rows' predictors, and Zᵀ (minus its Hessian in those) Z.
# `shares` has a row for each event or choice, with the weight of each row in its denominator.
of_shares <- function(shares, chosen) function(eta, Z) {
  odds <- sweep(shares, 2, exp(eta), "*")
  p <- odds / rowSums(odds)
  list(value = sum(eta[chosen]) - sum(log(rowSums(odds))), gradient = chosen - colSums(p),
       information = crossprod(Z, colSums(p) * Z) - crossprod(p %*% Z))
}
efron <- function(time, event, stratum = 0 * time, entry = 0 * time) of_shares(t(sapply(which(event), function(i) {
  tied <- event & time == time[i] & stratum == stratum[i]
  (stratum == stratum[i] & time >= time[i] & entry < time[i]) - tied * sum(which(tied) < i) / sum(tied)
})), event)
counts <- function(y) function(eta, Z)
  list(value = sum(dpois(y, exp(eta), log = TRUE)), gradient = y - exp(eta), information = crossprod(Z, exp(eta) * Z))

normal <- function(z) list(value = sum(dnorm(z, log = TRUE)), gradient = -z, information = 1 + 0 * z)
log_gamma <- function(v) function(z)
  list(value = sum(dgamma(exp(z), 1 / v, 1 / v, log = TRUE) + z), gradient = (1 - exp(z)) / v, information = exp(z) / v)
laplace <- function(rows, fixed, Z, density = normal) {
  z <- numeric(ncol(Z))
  for (step in 1:50) {
    own <- rows(drop(fixed + Z %*% z), Z)
    prior <- density(z)
    H <- own$information + diag(prior$information)
    change <- drop(solve(H, crossprod(Z, own$gradient) + prior$gradient))
    if (max(abs(change)) < 1e-13) break
    z <- z + change / max(1, abs(change))
  }
  structure(own$value + prior$value - determinant(H / (2 * pi))$modulus[[1]] / 2, z = z, H = H)
}
maximised <- function(loglik, start) {
  f <- function(p) c(do.call(loglik, as.list(unname(p))))
  p <- nlminb(start, function(p) -f(p), scale = 1 / abs(start))$par
  curvature <- hessian(f, p, method.args = list(d = 0.01))
  for (step in 1:2) p <- p - solve(curvature, grad(f, p, method.args = list(d = 0.01)))
  list(logLik = f(p), estimates = rows(p, sqrt(diag(solve(-hessian(f, p, method.args = list(d = 0.01))))), names(start)))
}
levels_of <- function(g) model.matrix(~ 0 + factor(g))
values <- list()

# coxme 2.2 gives -218.4299 and an sd of 1.1632. Its coefficient, 0.731, leaves the determinant out of its own equation.
rats <- load_data("rats")
tumours <- efron(rats$time, rats$status == 1)
litters <- function(b, tau) laplace(tumours, b * rats$rx, tau * levels_of(rats$litter))
values$rats <- maximised(litters, c(b = 0.7, tau = 1))
best <- sapply(values$rats$estimates, `[[`, "estimate")
at <- litters(best[1], best[2])
effect <- function(p) p[2] * attr(litters(p[1], p[2]), "z")[1]
slope <- grad(effect, best)
sd <- best[[2]] * sqrt(solve(attr(at, "H"))[1, 1])
spread <- solve(-hessian(function(p) c(litters(p[1], p[2])), best, method.args = list(d = 0.01)))
values$litter <- list(estimate = effect(best)[[1]], conditionalSd = sd, se = sqrt(sd^2 + drop(slope %*% spread %*% slope)))
fall <- function(tau) optimize(function(b) c(litters(b, tau)), c(0, 2), maximum = TRUE, tol = 1e-8)$objective - c(at) + qchisq(0.95, 1) / 2
values$profile <- list(lower = uniroot(fall, c(0.1, 1), tol = 1e-8)$root, upper = uniroot(fall, c(1.3, 3), tol = 1e-8)$root)
values$prior <- maximised(function(b, tau) litters(b, tau) + dnorm(b, 0, 0.5, log = TRUE), c(b = 0.5, tau = 1))["estimates"]
values$strata <- with(rats, {
  bySex <- efron(time, status == 1, as.numeric(sex))
  maximised(function(b, tau) laplace(bySex, b * rx, tau * levels_of(litter)), c(b = 0.8, tau = 0.6))
})

lung <- na.omit(load_data("lung-institutions"))
deaths <- efron(lung$time, lung$status == 2)
values$lung <- with(lung, maximised(function(b, c, tau)
  laplace(deaths, b * ecog + c * sex, tau * levels_of(inst)), c(b = 0.5, c = -0.5, tau = 0.15)))
values$slope <- with(lung, maximised(function(b, tau)
  laplace(deaths, b * ecog, tau * ecog * levels_of(inst)), c(b = 0.5, tau = 0.15)))
values$crossed <- with(lung, maximised(function(b, tau, s)
  laplace(deaths, b * sex, cbind(tau * levels_of(inst), s * levels_of(ecog))), c(b = -0.5, tau = 0.15, s = 0.4)))

cgd <- subset(load_data("cgd"), id <= 50)
infections <- efron(cgd$day, cgd$status == 1, entry = cgd$entry)
values$gamma <- with(cgd, maximised(function(b, v)
  laplace(infections, b * (treat != "placebo"), levels_of(id), log_gamma(v)), c(b = -1, v = 0.8)))

# Each of five regions has its own effects, which change within the matched sets.
values$choice <- with(load_data("infert"), {
  choices <- of_shares(outer(stratum[case == 1], stratum, "==") + 0, case == 1)
  maximised(function(b, tau) laplace(choices, b * induced, tau * levels_of(paste(stratum %% 5, spontaneous))), c(b = 1, tau = 1))
})

# m = u + a lag(m) is a lower triangular matrix of powers of a, times u.
powers <- function(a, n) outer(1:n, 1:n, function(i, j) (i >= j) * a^pmax(i - j, 0))
level <- as.numeric(LakeHuron)
decades <- levels_of((seq_along(level) - 1) %/% 4)
values$series <- maximised(function(mu, a, tau, s) {
  Z <- tau * powers(a, length(level)) %*% decades
  root <- chol(tcrossprod(Z) + diag(s^2, length(level)))
  sum(dnorm(backsolve(root, level - mu, transpose = TRUE), log = TRUE)) - sum(log(diag(root)))
}, c(mu = 579, a = 0.3, tau = 0.8, s = 0.6))
count <- round(exp(level - 578))
values$counts <- maximised(function(mu, a, tau)
  laplace(counts(count), mu, tau * powers(a, length(level)) %*% decades), c(mu = 1, a = 0.3, tau = 0.8))

save_values(values, "tied")
