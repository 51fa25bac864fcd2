# A whole analysis in R: Rscript command.R PEER FILE.csv
args <- commandArgs(TRUE)
threads <- parallel::detectCores()
d <- data.table::fread(args[2], nThread = threads)
on <- function(...) reformulate(c(grep("^x", names(d), value = TRUE), ...), "y")
fit <- switch(args[1],
  "fread + feglm" = fixest::feglm(on(), d, "logit", nthreads = threads),
  "fread + feols" = fixest::feols(on(), d, cluster = ~g, nthreads = threads),
  "fread + lmer" = lme4::lmer(on("t", "(t | g)"), d))
print(coef(summary(fit)))
cat(sprintf('"logLik": %.4f\n', logLik(fit)))
