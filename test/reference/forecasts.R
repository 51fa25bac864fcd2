# Writes forecasts.json: forecasts of an ARMA(1, 1), choice probabilities and prediction intervals.
source("test/reference/common.R")
library(survival)

level <- load_data("lakehuron")$level
arma <- arima(level, c(1, 0, 1), method = "CSS", optim.control = list(reltol = 1e-15, ndeps = rep(1e-5, 3)))
ahead <- predict(arma, 6)

infert <- load_data("infert")
infert$kind <- letters[infert$induced + 1]
choice <- clogit(case ~ spontaneous + kind + strata(stratum), infert, control = coxph.control(eps = 1e-11))
x <- rbind(c(0, 0, 1), c(1, 1, 0), c(2, 0, 0))
p <- drop(exp(x %*% coef(choice)))
p <- p / sum(p)
slopes <- p * sweep(x, 2, colSums(p * x))

cars <- load_data("cars")[seq(1, 50, 4), ]
line <- predict(lm(dist ~ speed, cars), data.frame(speed = c(15, 35)), interval = "prediction")

save_values(list(
  arma = list(
    set = list(phi = coef(arma)[[1]], theta = coef(arma)[[2]], sigma = sqrt(arma$sigma2)), mu = coef(arma)[[3]],
    errors = as.vector(residuals(arma)), estimate = as.vector(ahead$pred), se = as.vector(ahead$se)
  ),
  choice = list(estimate = p, se = sqrt(rowSums((slopes %*% vcov(choice)) * slopes)), bic = BIC(choice)),
  line = c(as.list(cars), list(estimate = unname(line[, 1]), lower = unname(line[, 2]), upper = unname(line[, 3])))
), "forecasts")
