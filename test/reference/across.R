# Writes across.json, the expected values of test/inference/model/{cox,group-sums,recursions}.test.ts.
source("test/reference/common.R")
library(survival)
library(numDeriv)
values <- list()
exact <- coxph.control(eps = 1e-12, toler.chol = 1e-14, iter.max = 100)
of_cox <- function(fit, names, v = vcov(fit)) list(logLik = fit$loglik[2], estimates = rows(coef(fit), sqrt(diag(v)), names))
# A log-likelihood written out as a loop, maximised by nlminb and then Newton's method on numerical derivatives.
by_hand <- function(loglik, start) {
  f <- function(p) suppressWarnings(do.call(loglik, as.list(unname(p))))
  p <- nlminb(start, function(p) if (is.finite(f(p))) -f(p) else Inf, scale = 1 / abs(start))$par
  curvature <- function(p) hessian(f, p, method.args = list(d = 0.002))
  for (step in 1:2) p <- p - solve(curvature(p), grad(f, p))
  list(logLik = f(p), estimates = rows(p, sqrt(diag(solve(-curvature(p)))), names(start)))
}

lung <- load_data("lung")
lung$lost <- pmax(0, pmin(3, lung$wt.loss %/% 10))
values$strata <- of_cox(coxph(Surv(time, status) ~ wt.loss + strata(sex), lung, control = exact), "b")
values$factor <- of_cox(coxph(Surv(time, status) ~ sex + factor(lost), subset(lung, time > 20), control = exact),
                        c("b[sex]", paste0("b[lost=", 1:3, "]")))
weighted <- coxph(Surv(time, status) ~ wt.loss + sex, lung, weights = 1 + (lost + sex) / 2, robust = TRUE, control = exact)
values$sampled <- of_cox(weighted, c("b[wt.loss]", "b[sex]"))
ridge <- coxph(Surv(time, status) ~ ridge(sex, theta = 25, scale = FALSE), lung, control = exact)
values$prior <- list(estimates = rows(coef(ridge), sqrt(diag(ridge$var)), "b"))
cgd <- load_data("cgd")
values$entry <- of_cox(coxph(Surv(entry, day, status) ~ treat + age + strata(hospital), cgd, control = exact),
                       c("b[treat=rIFN-g]", "b[age]"))

infert <- load_data("infert")
values$matched <- of_cox(clogit(case ~ factor(spontaneous) + induced + strata(stratum), infert),
                         c("b[spontaneous=1]", "b[spontaneous=2]", "b[induced]"))
values$power <- with(infert, by_hand(function(b, c, k) {
  odds <- exp(b * spontaneous^k + c * induced)
  sum(log(odds / ave(odds, stratum, FUN = sum))[case == 1])
}, c(b = 2, c = 1, k = 1)))
sleep <- load_data("sleepstudy")
values$centred <- with(sleep, by_hand(function(a, b, k, s) {
  x <- (Days + Subject %% 3)^k
  sum(dnorm(Reaction, a + b * (x - ave(x, Subject)), s, log = TRUE))
}, c(a = 300, b = 5, k = 1.2, s = 45)))

huron <- load_data("lakehuron")$level
gappy <- replace(huron, c(10, 11, 60), NA)
kalman <- arima(gappy, c(1, 0, 0), method = "ML", optim.control = list(reltol = 1e-14))
values$kalman <- list(logLik = kalman$loglik, estimates = list(phi = list(estimate = coef(kalman)[[1]])))
values$holt <- by_hand(function(alpha, beta, s) {
  damping <- 0.5
  level <- huron[1]; trend <- 0; total <- 0
  for (y in huron[-1]) {
    e <- y - level - damping * trend
    total <- total + dnorm(e, 0, s, log = TRUE)
    level <- level + damping * trend + alpha * e
    trend <- damping * trend + beta * e
  }
  total
}, c(alpha = 1.3, beta = -0.3, s = 0.7))
deaths <- load_data("lung-deaths")
values$seasonal <- by_hand(function(mu, winter, theta, season, s) {
  y <- log(deaths$deaths); e <- numeric(72)
  mean <- mu + winter * (deaths$month %in% c("Dec", "Jan", "Feb", "Mar"))
  for (t in 13:72) e[t] <- y[t] - mean[t] - theta * e[t - 1] - season * e[t - 12]
  sum(dnorm(e[-(1:12)], 0, s, log = TRUE))
}, c(mu = 7.4, winter = 0.4, theta = 0.3, season = 0.2, s = 0.15))
values$winters <- by_hand(function(alpha, beta, gamma, s) {
  y <- load_data("co2")$co2; level <- y[1]; trend <- 0; season <- e <- numeric(96)
  for (t in 2:96) {
    before <- if (t > 12) season[t - 12] else 0
    e[t] <- y[t] - level - trend - before
    level <- level + trend + alpha * e[t]; trend <- trend + beta * e[t]; season[t] <- before + gamma * e[t]
  }
  sum(dnorm(e[-(1:24)], 0, s, log = TRUE))
}, c(alpha = 0.3, beta = 0.02, gamma = 0.3, s = 0.5))
r <- load_data("dax")$r
volatility <- function(e, step, first = mean(e^2)) Reduce(step, head(e, -1), first, accumulate = TRUE)
values$maGarch <- by_hand(function(mu, theta, omega, alpha, beta) {
  e <- c(filter(r - mu, -theta, "recursive"))
  sum(dnorm(e, 0, sqrt(volatility(e, function(h, x) omega + alpha * x^2 + beta * h)), log = TRUE))
}, c(mu = 0.1, theta = -0.05, omega = 0.02, alpha = 0.06, beta = 0.9))
values$egarch <- by_hand(function(omega, alpha, gamma, beta) {
  step <- function(l, x) omega + (alpha * abs(x) + gamma * x) * exp(-l / 2) + beta * l
  sum(dnorm(r, 0, exp(volatility(r, step, log(mean(r^2))) / 2), log = TRUE))
}, c(omega = -0.1, alpha = 0.15, gamma = -0.02, beta = 0.95))
waiting <- load_data("faithful")$waiting
values$markov <- by_hand(function(m1, m2, s, p12, p21) {
  chances <- c(0.5, 0.5); total <- 0
  for (y in waiting) {
    joint <- chances * dnorm(y, c(m1, m2), s)
    total <- total + log(sum(joint))
    chances <- c(joint %*% rbind(c(1 - p12, p12), c(p21, 1 - p21))) / sum(joint)
  }
  total
}, c(m1 = 55, m2 = 80, s = 6, p12 = 0.9, p21 = 0.6))

arms <- split(load_data("two-arms"), ~subject)
# One subject's log-likelihood, for each of several rates.
learning <- function(d, rate, sharpness) {
  q <- matrix(0.5, length(rate), 2); total <- 0
  for (t in seq_len(nrow(d))) {
    total <- total + dbinom(d$right[t], 1, plogis(sharpness * (q[, 2] - q[, 1])), log = TRUE)
    arm <- d$right[t] + 1
    q[, arm] <- q[, arm] + rate * (d$reward[t] - q[, arm])
  }
  total
}
z <- seq(-8, 8, 0.05)
averaged <- function(loglik) log(sum(0.05 * dnorm(z) * exp(loglik)))
values$learners <- by_hand(function(a, tau, sharpness)
  sum(sapply(arms, function(d) averaged(learning(d, plogis(a + tau * z), sharpness)))), c(a = -1, tau = 0.8, sharpness = 4))
# Each block of five trials as a set, in which the rewarded ones are chosen.
values$mixedLogit <- by_hand(function(b, tau) sum(sapply(arms, function(d) averaged(rowSums(sapply(split(d, (d$trial - 1) %/% 5), function(set) {
  eta <- outer(b + tau * z, xor(set$right, set$trial > 15) * (set$subject %% 3 - 0.5))
  c(eta %*% set$reward) - sum(set$reward) * log(rowSums(exp(eta)))
}))))), c(b = 0.3, tau = 0.5))
save_values(values, "across")
