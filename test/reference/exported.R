# Runs the export of docs/api.md on each kind of fit, and stores its files beside what R's own summaries say.
source("test/reference/common.R")
library(survival)

page <- readLines("docs/api.md")
after <- tail(page, -match("```r", page))
export <- parse(text = head(after, match("```", after) - 1))

fits <- list(
  lm = lm(dist ~ speed, load_data("cars")),
  aliased = lm(dist ~ speed + I(2 * speed) + I(speed^2), load_data("cars")),
  glm = glm(cbind(dead, n - dead) ~ log(dose), binomial, load_data("budworm")),
  nls = nls(rate ~ top * conc / (K + conc), load_data("puromycin"), list(top = 200, K = 0.1)),
  survreg = survreg(Surv(time, cens) ~ treat, load_data("gehan")),
  exponential = survreg(Surv(time, cens) ~ treat, load_data("gehan"), dist = "exponential"),
  polr = MASS::polr(Sat ~ Infl, MASS::housing, Freq, Hess = TRUE),
  coxph = coxph(Surv(time, cens) ~ treat, load_data("gehan")),
  lmer = lme4::lmer(Reaction ~ Days + (Days | Subject), load_data("sleepstudy")),
  glmer = lme4::glmer(cbind(incidence, size - incidence) ~ factor(period) + (1 | herd), load_data("cbpp"), binomial)
)

summaries <- Map(function(m, name) {
  eval(export)
  file.rename("fit.json", file.path("test/cli/fixtures", paste0(name, ".json")))
  table <- if (inherits(m, "survreg")) summary(m)$table else coef(summary(m))
  rows(table[, 1], table[, if (inherits(m, "coxph")) "se(coef)" else 2], rownames(table))
}, fits, names(fits))

log_ld50 <- MASS::dose.p(fits$glm)
save_values(list(summaries = summaries, logLd50 = list(estimate = log_ld50[[1]], se = attr(log_ld50, "SE")[[1]])), "exported")
