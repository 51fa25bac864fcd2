# Data and expected values for test/inference/mixed/discrete.test.ts. Each likelihood is written out, and its sum is taken
# term by term to far beyond where it matters.
source("test/reference/common.R")
set.seed(17)

logSum <- function(x) max(x) + log(sum(exp(x - max(x))))

# `terms(p, rows)` gives one group's log terms.
maximum <- function(data, terms, start, by = "site") {
  groups <- split(data[!is.na(data$y), ], data[[by]][!is.na(data$y)])
  each <- function(p) sapply(groups, function(rows) logSum(terms(as.list(setNames(p, names(start))), rows)))
  logLik <- function(p) sum(each(p))
  best <- nlminb(start, function(p) -logLik(p), scale = 1 / abs(start))$par
  for (step in 1:2) {
    hessian <- numDeriv::hessian(logLik, best, method.args = list(d = 0.01))
    best <- best - solve(hessian, numDeriv::grad(logLik, best))
  }
  vcov <- solve(-hessian)
  list(values = list(logLik = logLik(best), estimates = rows(best, sqrt(diag(vcov)), names(start))),
       best = best, vcov = vcov, each = each, groups = groups, terms = terms)
}

# The mean of f(p) over one group's terms given its rows. The se adds the delta method's variance to the conditional one.
conditional <- function(fit, label, f) {
  shares <- function(p) { logs <- fit$terms(as.list(p), fit$groups[[label]]); exp(logs - logSum(logs)) }
  mean <- function(p) sum(shares(p) * f(as.list(p)))
  variance <- sum(shares(fit$best) * (f(as.list(fit$best)) - mean(fit$best))^2)
  slopes <- numDeriv::grad(function(p) mean(setNames(p, names(fit$best))), fit$best)
  list(estimate = mean(fit$best), se = sqrt(variance + drop(slopes %*% fit$vcov %*% slopes)))
}

delta <- function(fit, f) {
  slopes <- numDeriv::grad(function(p) f(as.list(setNames(p, names(fit$best)))), fit$best)
  list(estimate = f(as.list(fit$best)), se = sqrt(drop(slopes %*% fit$vcov %*% slopes)))
}

# Sites of unequal sizes, with their rows shuffled and a few visits missed.
sites <- function(count, visits, latent, outcome) {
  site <- rep(seq_len(count), sample(visits, count, replace = TRUE))
  x <- round(rnorm(count), 2)
  w <- round(rnorm(length(site)), 2)
  data <- data.frame(site, region = site %% 8, x = x[site], w, y = outcome(latent(x)[site], w))
  data$y[sample(which(duplicated(site)), 3)] <- NA
  data[sample(nrow(data)), ]
}
binomials <- function(N, rows, p) colSums(matrix(dbinom(rows$y, rep(N, each = nrow(rows)), p, log = TRUE), nrow(rows)))
counted <- function(N, w) rbinom(length(N), N, plogis(w))
data <- list()
fits <- list()

data$seen <- sites(64, 3:6, function(x) rbinom(64, 1, plogis(0.4 + x + c(-2, 1.5, 0, 2, -1, 1, -1.5, 0))) * exp(rnorm(64)),
                   function(z, w) rbinom(length(z), 1, plogis(w + 1.5 * log(z))))
occupancy <- function(psi, rows, p) c(log(1 - psi), log(psi)) + c(if (any(rows$y > 0)) -Inf else 0, sum(dbinom(rows$y, 1, p, log = TRUE)))
fits$occupancy <- maximum(data$seen, function(p, rows) occupancy(plogis(p$a + p$b * rows$x[1]), rows, plogis(p$c + p$d * rows$w)),
                          c(a = 0.3, b = 1, c = 0.1, d = 1))
u <- seq(-8, 8, 0.25)
fits$sameGroup <- maximum(data$seen, function(p, rows)
  unlist(lapply(u, function(z) occupancy(p$psi, rows, plogis(p$c + p$d * rows$w + p$s * z)) + dnorm(z, log = TRUE) + log(0.25))),
  c(psi = 0.6, c = 0.1, d = 1, s = 1))
u <- seq(-7, 7, 0.1)
inRegion <- function(p, rows, z) {
  psi <- plogis(p$a + p$s * z)
  sapply(split(rows, rows$site), function(own) (1 - psi) * all(own$y == 0) + psi * prod(dbinom(own$y, 1, p$p)))
}
fits$enclosing <- maximum(data$seen, function(p, rows) rowSums(log(inRegion(p, rows, u))) + dnorm(u, log = TRUE) + log(0.1),
                          c(a = 0.3, s = 1, p = 0.5), "region")
N <- 0:120
fits$royleNichols <- maximum(data$seen, function(p, rows)
  dpois(N, exp(p$a + p$b * rows$x[1]), log = TRUE) + dbinom(sum(rows$y), nrow(rows), 1 - (1 - p$r)^N, log = TRUE) - lchoose(nrow(rows), sum(rows$y)),
  c(a = 0.1, b = 0.5, r = 0.4))

data$counts <- sites(40, 2:4, function(x) rbinom(40, 1, 0.8) * rnbinom(40, 4, mu = exp(1.8 + 0.5 * x)), counted)
N <- 0:400
abundance <- function(prior) function(p, rows) prior(p, exp(p$a + p$b * rows$x[1])) + binomials(N, rows, plogis(p$c + p$d * rows$w))
start <- c(a = 1.6, b = 0.5, c = 0.1, d = 1)
fits$poisson <- maximum(data$counts, abundance(function(p, m) dpois(N, m, log = TRUE)), start)
fits$negbinomial <- maximum(data$counts, abundance(function(p, m) dnbinom(N, p$k, mu = m, log = TRUE)), c(start, k = 2))
fits$inflated <- maximum(data$counts, abundance(function(p, m) log(p$q * (N == 0) + (1 - p$q) * dpois(N, m))), c(start, q = 0.2))

# A site that was seen empty, and one of the counts.
empty <- names(which(sapply(fits$occupancy$groups, function(rows) all(rows$y == 0))))[1]
region <- as.character(as.numeric(empty) %% 8)
scores <- numDeriv::jacobian(fits$poisson$each, fits$poisson$best)
held <- function(a) -nlminb(start[-1], function(p) -sum(fits$poisson$each(c(a, p))), control = list(rel.tol = 1e-14))$objective
limit <- function(ends) uniroot(function(a) fits$poisson$values$logLik - held(a) - qchisq(0.95, 1) / 2, ends, tol = 1e-9)$root
occupiedGivenRegion <- function(p) {
  own <- fits$enclosing$groups[[region]]
  psi <- plogis(p$a + p$s * u)
  psi * (1 - p$p)^sum(own$site == empty) / inRegion(p, own, u)[, empty]
}
after <- list(
  empty = empty,
  occupied = conditional(fits$occupancy, empty, function(p) 0:1),
  occupiedInRegion = conditional(fits$enclosing, region, occupiedGivenRegion)$estimate,
  regionEffect = conditional(fits$enclosing, region, function(p) p$s * u),
  reports = list(
    count = conditional(fits$poisson, "7", function(p) N),
    many = conditional(fits$poisson, "7", function(p) N > 7),
    seen = conditional(fits$poisson, "7", function(p) 1 - (1 - plogis(p$c))^N),
    present = delta(fits$poisson, function(p) mean(1 - exp(-exp(p$a + p$b * na.omit(data$counts)$x)))),
    logs = delta(fits$poisson, function(p) mean(sapply(na.omit(data$counts)$x, function(x) sum(dpois(N, exp(p$a + p$b * x)) * log(N + 0.5)))))),
  robust = sqrt(diag(fits$poisson$vcov %*% crossprod(scores) %*% fits$poisson$vcov)),
  profile = c(limit(fits$poisson$best[1] - 1:0), limit(fits$poisson$best[1] + 0:1)))

data$thousands <- sites(20, 3:4, function(x) rpois(20, exp(8 + 0.2 * x)), counted)
N <- 0:9000
fits$thousands <- maximum(data$thousands, abundance(function(p, m) dpois(N, m, log = TRUE)), c(a = 8, b = 0.2, c = 0.01, d = 1))
data$wide <- sites(20, 3:4, function(x) rnbinom(20, 0.8, mu = 700), function(N, w) counted(N, w - 4))
N <- 0:30000
fits$wide <- maximum(data$wide, function(p, rows) dnbinom(N, p$k, mu = p$m, log = TRUE) + binomials(N, rows, plogis(p$c + rows$w)),
                     c(m = 700, k = 0.8, c = -4))

data$classes <- sites(60, 3:5, function(x) sample(3, 60, TRUE), function(k, w) round(c(0, 1.5, 3)[k] + c(1, -1, 0.3)[k] * w + rnorm(length(w), 0, 0.7), 2))
fits$classes <- maximum(data$classes, function(p, rows) {
  odds <- c(0, p$e2, p$e3)
  means <- list(p$a1 + p$b1 * rows$w, p$a2 + p$b2 * rows$w, p$a3 + p$b3 * rows$w)
  odds - logSum(odds) + sapply(means, function(m) sum(dnorm(rows$y, m, p$s, log = TRUE)))
}, c(e2 = 0.1, e3 = 0.1, a1 = 0.1, b1 = 1, a2 = 1.5, b2 = -1, a3 = 3, b3 = 0.3, s = 0.7))
after$classShares <- sapply(1:3, function(k) conditional(fits$classes, "7", function(p) 1:3 == k)$estimate)

# Each subject changes level after a geometric number of trials, and learns or chooses as its class does.
data$trials <- data.frame(site = rep(1:24, each = 12), t = 0:11, w = round(rnorm(288), 2))
data$trials$y <- round(rnorm(288, 2 * (data$trials$t >= rep(rgeom(24, 0.2), each = 12))), 2)
N <- 0:400
fits$change <- maximum(data$trials, function(p, rows)
  dgeom(N, p$q, log = TRUE) + sapply(0:12, function(k) sum(dnorm(rows$y, p$b * (rows$t >= k), p$s, log = TRUE)))[pmin(N, 12) + 1],
  c(q = 0.2, b = 2, s = 1))
learnt <- function(rate, w) c(0, head(stats::filter(rate * w, 1 - rate, "recursive"), -1))
data$learning <- data$trials
data$learning$y <- round(unlist(lapply(split(data$trials$w, data$trials$site), function(w) learnt(sample(c(0.2, 0.8), 1), w))) + rnorm(288, 0, 0.4), 2)
twoClasses <- function(p, logs) plogis(c(-p$e2, p$e2), log.p = TRUE) + sapply(c(p$b1, p$b2), logs)
fits$learning <- maximum(data$learning, function(p, rows) twoClasses(p, function(b) sum(dnorm(rows$y, learnt(b, rows$w), p$s, log = TRUE))),
                         c(e2 = 0.1, b1 = 0.2, b2 = 0.8, s = 0.4))
data$choices <- transform(data$trials, set = (seq_len(288) - 1) %/% 2)
utility <- rep(sample(c(-1, 2), 24, TRUE), each = 12) * data$choices$w - log(rexp(288))
data$choices$y <- +(utility == ave(utility, data$choices$set, FUN = max))
fits$choices <- maximum(data$choices, function(p, rows)
  twoClasses(p, function(b) sum(rows$y * (b * rows$w - log(ave(exp(b * rows$w), rows$set, FUN = sum))))), c(e2 = 0.1, b1 = -1, b2 = 2))

save_values(list(data = lapply(data, as.list), fits = lapply(fits, `[[`, "values"), after = after), "discrete")
