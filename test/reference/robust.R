# Writes robust.json: CR2 with Bell and McCaffrey's degrees of freedom, from the n by n matrices of their paper.
source("test/reference/common.R")

inverse_root <- function(m) with(eigen(m, symmetric = TRUE), vectors %*% (ifelse(values > 1e-9, abs(values)^-0.5, 0) * t(vectors)))

# A generalised linear model is its last weighted least-squares problem.
cr2 <- function(model, cluster, names) {
  root <- sqrt(if (is.null(model$weights)) 1 else model$weights)
  x <- root * model.matrix(model)
  e <- root * model$residuals
  bread <- solve(crossprod(x))
  annihilator <- diag(nrow(x)) - x %*% bread %*% t(x)
  lapply(names, function(name) {
    g <- sapply(split(seq_along(e), cluster), function(i)
      annihilator[, i, drop = FALSE] %*% inverse_root(annihilator[i, i, drop = FALSE]) %*% x[i, , drop = FALSE] %*% bread[, name])
    se <- sqrt(sum(crossprod(g, e)^2))
    df <- sum(g^2)^2 / sum(crossprod(g)^2)
    estimate <- coef(model)[[name]]
    list(se = se, df = df, lower = estimate - qt(0.975, df) * se, upper = estimate + qt(0.975, df) * se, p = 2 * pt(-abs(estimate) / se, df))
  })
}

cars <- load_data("mtcars")
breaks <- load_data("warpbreaks")
sleep <- subset(load_data("sleepstudy"), Days <= Subject %% 7 + 2)
slopes <- c(b = "wt", c = "hp")
save_values(list(
  rows = cr2(lm(mpg ~ wt + hp, cars), 1:32, slopes),
  clusters = cr2(lm(mpg ~ wt + hp, cars), cars$gear, slopes),
  nested = cr2(lm(Reaction ~ 0 + factor(Subject) + Days, sleep), sleep$Subject, c(b = "Days")),
  crossed = cr2(lm(Reaction ~ 0 + factor(Subject) + Days, sleep), sleep$Days, c(b = "Days", "a[308]" = "factor(Subject)308")),
  logistic = cr2(glm(am ~ wt + hp, binomial, cars, control = tight), 1:32, slopes),
  poisson = cr2(glm(breaks ~ wool, poisson, breaks, control = tight), breaks$tension, c(b = "woolB"))
), "robust")
