# Writes design.json, the expected values of the tests of splines, crossed factors and simultaneous limits.
source("test/reference/common.R")
library(splines)
library(survival)
values <- list()
coefficients <- function(model) list(logLik = as.numeric(logLik(model)), coefficients = unname(coef(model)))
limits <- function(model, new) unname(predict(model, new, interval = "confidence"))

cars <- load_data("cars")
values$sizes <- lapply(1:6, function(df) coefficients(lm(dist ~ ns(speed, df), cars)))
values$predicted <- limits(lm(dist ~ ns(speed, 4), cars), data.frame(speed = c(-3, 4, 12.5, 25, 40)))
values$where <- coefficients(lm(dist ~ ns(speed, 3), subset(cars, speed > 10)))
values$nested <- pchisq(2 * c(logLik(lm(dist ~ ns(speed, 3), cars)) - logLik(lm(dist ~ speed, cars))), 2, lower.tail = FALSE)
values$gaps <- coefficients(lm(dist ~ ns(speed, 3), within(cars, { dist[1:9] <- NA; speed[c(20, 50)] <- NA })))
values$weighted <- coefficients(lm(dist ~ ns(speed, 3), cars[rep(1:50, 1 + (cars$speed > 18) * 2), ]))
values$tiedAtEnds <- coefficients(suppressWarnings(lm(dist ~ ns(pmin(pmax(speed, 12), 19), 5), cars)))
values$tiedInside <- coefficients(lm(dist ~ ns(ifelse(abs(speed - 15) <= 3, 15, speed), 5), cars))

births <- load_data("birth-weights")
by_race <- glm(low ~ race * ns(lwt, 2), binomial, births, control = tight)
values$splineByFactor <- as.list(coef(by_race))
values$surface <- as.numeric(logLik(lm(bwt ~ ns(age, 2) * ns(lwt, 2), births)))
lung <- load_data("lung")
values$cox <- coefficients(coxph(Surv(time, status) ~ ns(wt.loss, 3), lung, eps = 1e-11))

quine <- load_data("quine")
values$threeWay <- as.list(coef(glm(Days ~ Eth * Sex * Age, poisson, quine, control = tight)))
empty <- lm(Days ~ Age * Lrn, quine)
values$emptyCell <- list(logLik = as.numeric(logLik(empty)), limits = unname(confint(empty)["AgeF1:LrnSL", ]))
breaks <- load_data("warpbreaks")
values$rebased <- as.list(coef(lm(breaks ~ wool * relevel(tension, "M"), breaks)))
values$interaction <- anova(lm(breaks ~ wool * tension, breaks))["wool:tension", "Pr(>F)"]
values$additive <- as.numeric(logLik(lm(breaks ~ wool + tension, breaks)))
values$coxCrossed <- coefficients(coxph(Surv(breaks) ~ wool * tension, breaks))

library(multcomp)
exactly <- GenzBretz(abseps = 1e-5, maxpts = 3e5)
# The same integral as in confint, whose own search for the quantile is too coarse.
joint <- function(tests) {
  set.seed(1)
  se <- sqrt(diag(vcov(tests)))
  covered <- function(c) {
    lower <- if (tests$alternative == "two.sided") -c else -Inf
    pmvt(rep(lower, length(se)), rep(c, length(se)), df = tests$df, corr = cov2cor(vcov(tests)), algorithm = exactly, seed = 1)
  }
  critical <- uniroot(function(c) covered(c) - 0.95, c(1.5, 3), tol = 1e-6)$root
  list(halfWidth = unname(critical * se), p = c(summary(tests, test = adjusted(algorithm = exactly))$test$pvalues))
}
plants <- aov(weight ~ group, load_data("plantgrowth"))
values$dunnett <- joint(glht(plants, mcp(group = "Dunnett")))
values$dunnettAbove <- joint(glht(plants, mcp(group = "Dunnett"), alternative = "greater"))
values$unbalanced <- joint(glht(lm(Days ~ Age, quine), mcp(Age = "Tukey")))
values$logistic <- joint(glht(glm(low ~ race + lwt, binomial, births, control = tight), mcp(race = "Tukey")))
balanced <- TukeyHSD(aov(breaks ~ wool * tension, breaks))$`wool:tension`
values$tukey <- list(halfWidth = balanced[1, "upr"] - balanced[1, "diff"], p = sort(unname(balanced[, "p adj"])))

save_values(values, "design")
