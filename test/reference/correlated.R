# Expected values for test/inference/correlated, from nlme. Rscript test/reference/correlated.R
source("test/reference/common.R")
library(nlme)
jaw <- transform(load_data("orthodont"), visit = (age - 6) / 2, male = as.numeric(Sex == "Male"))
# The tests leave out the same rows, by `where`.
missed <- subset(jaw, floor(distance * 2 + age) %% 7 != 0)
sleep <- load_data("sleepstudy")
theoph <- subset(load_data("theoph"), Time > 0)
topo <- load_data("topo")
oats <- transform(load_data("oats"), plot = (seq_along(yield) - 1) %/% 4)
lake <- load_data("lakehuron")
changes <- data.frame(year = lake$year[-(1:2)], y = diff(lake$level, differences = 2))

natural <- function(part) unname(coef(part, unconstrained = FALSE))
correlation <- function(m) natural(m$modelStruct$corStruct)
# The log-likelihood, the coefficients and then the `others`, by ML and by REML.
both <- function(fit, others) lapply(c(ml = "ML", reml = "REML"), function(method) {
  m <- fit(method)
  list(logLik = c(logLik(m)), estimates = unname(c(if (inherits(m, "lme")) fixef(m) else coef(m), others(m))))
})
by_gls <- function(formula, data, correlation, weights = NULL) function(method)
  gls(formula, data, correlation, weights, method = method, control = list(tolerance = 1e-12, msMaxIter = 500))
plainly <- function(m) c(m$sigma, correlation(m))
by_level <- function(m, levels) m$sigma * coef(m$modelStruct$varStruct, FALSE, allCoef = TRUE)[levels]

fits <- list(
  gaps = both(by_gls(distance ~ age + male, missed, corAR1(form = ~ visit | Subject)), plainly),
  negative = both(by_gls(y ~ 1, changes, corAR1(form = ~year)), plainly),
  continuous = both(by_gls(log(conc) ~ Time + log(Time), theoph, corCAR1(form = ~ Time | Subject)), plainly),
  exchangeable = both(by_gls(distance ~ age + male, missed, corCompSymm(form = ~ 1 | Subject)), plainly),
  unstructured = both(
    by_gls(distance ~ age + male, missed, corSymm(form = ~ visit | Subject), varIdent(form = ~ 1 | age)),
    function(m) c(by_level(m, c("8", "10", "12", "14")), correlation(m))
  ),
  # On four visits, an AR(3) can have any Toeplitz matrix.
  toeplitz = both(
    by_gls(distance ~ age + male, jaw, corARMA(form = ~ visit | Subject, p = 3)),
    function(m) c(m$sigma, corMatrix(m$modelStruct$corStruct)[[1]][1, -1])
  ),
  spatial = both(by_gls(z ~ x + y, topo, corGaus(c(1, 0.1), form = ~ x + y, nugget = TRUE)), plainly),
  heteroscedastic = both(
    by_gls(Reaction ~ Days, sleep, corAR1(form = ~ Days | Subject), varExp(form = ~Days)),
    function(m) c(m$sigma, natural(m$modelStruct$varStruct), correlation(m))
  ),
  slopes = both(
    function(method) lme(distance ~ age, jaw, ~ age | Subject, corAR1(form = ~visit), method = method),
    function(m) c(plainly(m), sqrt(diag(getVarCov(m))), cov2cor(getVarCov(m))[1, 2])
  ),
  nested = both(
    function(method) lme(yield ~ nitro, oats, ~ 1 | Block, corExp(0.3, form = ~ nitro | Block / plot), method = method),
    function(m) c(plainly(m), sqrt(getVarCov(m)[1]))
  ),
  independent = both(by_gls(distance ~ age + male, jaw, NULL, varIdent(form = ~ 1 | Sex)), function(m) by_level(m, c("Female", "Male")))
)
# Given the rate, this model is linear. gnls has no REML, and stops short of the maximum.
fits$nonlinear <- lapply(c(ml = "ML", reml = "REML"), function(method) {
  given <- function(k) by_gls(conc ~ 0 + shape, transform(theoph, shape = Time * exp(-k * sqrt(Time))), corCAR1(form = ~ Time | Subject))(method)
  k <- optimize(function(k) logLik(given(k)), c(0.5, 2), maximum = TRUE, tol = 1e-10)$maximum
  list(logLik = c(logLik(given(k))), estimates = unname(c(coef(given(k)), k, plainly(given(k)))))
})

# gls normalises its residuals rightly only if the rows are in the order of the groups.
in_order <- transform(missed, Subject = factor(Subject, unique(Subject)))
ar1 <- by_gls(distance ~ age + male, in_order, corAR1(form = ~ visit | Subject))("ML")
intercept <- lme(Reaction ~ Days, sleep, ~ 1 | Subject, corAR1(form = ~Days))
ratio <- function(small, large) anova(small, large)$L.Ratio[2]
of_jaw <- function(...) by_gls(distance ~ age + male, jaw, ...)("REML")

# Universal kriging at the REML estimates of the covariance.
field <- by_gls(z ~ x + y, topo, corGaus(c(1, 0.1), form = ~ x + y, nugget = TRUE))("REML")
places <- data.frame(x = c(1, 3.2, 9), y = c(2, 3.3, 9))
covariance <- function(a, b) {
  d2 <- outer(a$x, b$x, "-")^2 + outer(a$y, b$y, "-")^2
  field$sigma^2 * ifelse(d2 == 0, 1, (1 - correlation(field)[2]) * exp(-d2 / correlation(field)[1]^2))
}
weights <- covariance(places, topo) %*% solve(covariance(topo, topo))
left <- cbind(1, places$x, places$y) - weights %*% cbind(1, topo$x, topo$y)

save_values(list(
  fits = fits,
  normalised = unname(c(residuals(ar1, type = "normalized"))),
  effects = list(modes = ranef(intercept)[[1]], normalised = unname(c(residuals(intercept, type = "normalized")))),
  ratios = list(
    ar1 = ratio(of_jaw(NULL), of_jaw(corAR1(form = ~ visit | Subject))),
    unstructured = ratio(of_jaw(corAR1(form = ~ visit | Subject)), of_jaw(corSymm(form = ~ visit | Subject)))
  ),
  kriging = list(
    estimate = unname(c(predict(field, places) + weights %*% residuals(field))),
    knownSe = unname(sqrt(field$sigma^2 - rowSums(weights * covariance(places, topo)) + rowSums((left %*% vcov(field)) * left)))
  )
), "correlated")
