# Expected values for what follows a Cox fit.
source("test/reference/common.R")
library(survival)
control <- coxph.control(eps = 1e-12, toler.chol = 1e-13)
lung <- load_data("lung")
lung$month <- ceiling(lung$time / 30)
lung$w <- 1 + lung$time %% 3
cgd <- load_data("cgd")
cgd$month <- ceiling(cgd$day / 30)

curve <- function(fit, at, times) {
  s <- summary(survfit(fit, at, conf.type = "log-log"), times = times)
  list(estimate = c(s$surv), se = c(s$std.err), lower = c(s$lower), upper = c(s$upper))
}
errors <- function(fit, factor = 1) unname(sqrt(factor * diag(vcov(fit))))

# The sandwich of a survival probability, from its numerical slope in each unit's weight.
jackknife <- function(survival, weights, unit) {
  slopes <- sapply(unique(unit), function(u) {
    (survival(weights * (1 + 1e-5 * (unit == u))) - survival(weights * (1 - 1e-5 * (unit == u)))) / 2e-5
  })
  sqrt(rowSums(slopes^2))
}

on_lung <- function(data = lung, ...) coxph(Surv(month, status) ~ sex + wt.loss, data, control = control, model = TRUE, ...)
patient <- data.frame(sex = 2, wt.loss = 10)
months <- c(1, 6.5, 12, 24)
tied <- on_lung()
small <- coxph(Surv(month, status) ~ sex, lung[!is.na(lung$wt.loss), ], control = control)
weighted <- function(v) coxph(Surv(month, status) ~ sex + wt.loss, cbind(lung, v), weights = v, control = control, model = TRUE, robust = TRUE)

recurrent <- function(v) {
  coxph(Surv(entry, day, status) ~ treat + age + strata(hospital), cbind(cgd, v), weights = v, cluster = id, control = control, model = TRUE)
}
child <- data.frame(treat = "placebo", age = 10, hospital = "US-NIH")
days <- c(100, 300)
late <- coxph(Surv(entry, day, status) ~ treat + age + strata(hospital), cgd, control = control)
clusters <- length(unique(cgd$id))
clustered <- recurrent(rep(1, nrow(cgd)))

save_values(list(
  tied = curve(tied, patient, months),
  baseline = curve(tied, data.frame(sex = 0, wt.loss = 0), months),
  expanded = curve(on_lung(lung[rep(seq_len(nrow(lung)), lung$w), ]), patient, months),
  sampled = curve(weighted(lung$w), patient, months),
  sampledJackknife = jackknife(function(v) curve(weighted(v), patient, months)$estimate, lung$w, seq_len(nrow(lung))),
  late = curve(late, child, days),
  clusteredJackknife = sqrt(clusters / (clusters - 1)) * jackknife(function(v) curve(recurrent(v), child, days)$estimate, rep(1, nrow(cgd)), cgd$id),
  errors = list(robust = errors(on_lung(robust = TRUE)), sampled = errors(weighted(lung$w)), clustered = errors(clustered, clusters / (clusters - 1))),
  residuals = lapply(list(tied = tied, late = late), function(fit) {
    list(martingale = unname(head(residuals(fit), 12)), deviance = unname(head(residuals(fit, "deviance"), 12)))
  }),
  comparison = list(aic = AIC(tied), bic = BIC(tied), statistic = 2 * (tied$loglik[2] - small$loglik[2]))
), "cox")
