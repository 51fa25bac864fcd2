# Times a peer in R, from data in memory to a covariance: Rscript peers.R PEER FILE.csv
# The time is the median of up to 7 runs after the first, as many as start in 1.5 s. Compiling is left out.
args <- commandArgs(TRUE)
here <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))
threads <- parallel::detectCores()
d <- data.table::fread(args[2], data.table = FALSE)
xs <- grep("^x", names(d), value = TRUE)
on <- function(y, ...) reformulate(c(xs, ...), y, env = globalenv())

# `fit` is timed and `loglik` is not.
peer <- function(fit, loglik = logLik) list(fit = fit, loglik = loglik)
with_covariance <- function(call) {
  call <- substitute(call)
  peer(function() { result <- eval(call, globalenv()); vcov(result); result })
}

# Builds a source file of this folder beside the data, once, and loads it.
load_compiled <- function(file, build) {
  source <- file.path(dirname(args[2]), file)
  library <- paste0(tools::file_path_sans_ext(source), .Platform$dynlib.ext)
  if (!file.exists(library)) { file.copy(file.path(here, file), source); build(source) }
  dyn.load(library)
}

tmb <- function() {
  load_compiled("intercepts.cpp", function(source) TMB::compile(source, flags = "-O2", framework = "TMBad"))
  peer(function() {
    groups <- lapply(d[intersect(c("g", "h"), names(d))], function(v) as.integer(factor(v)) - 1L)
    sizes <- vapply(groups, max, 0L) + 1L
    level <- matrix(unlist(Map(`+`, groups, cumsum(sizes) - sizes)), nrow(d))
    X <- cbind(1, as.matrix(d[xs]))
    model <- TMB::MakeADFun(
      list(y = d$y, X = X, level = level, term = rep(seq_along(sizes) - 1L, sizes)),
      list(b = numeric(ncol(X)), log_sd = numeric(length(sizes)), u = numeric(sum(sizes))),
      random = "u", DLL = "intercepts", silent = TRUE)
    best <- nlminb(model$par, model$fn, model$gr)
    TMB::sdreport(model)
    -best$objective
  }, identity)
}

# All the subjects are one system, in C, which is quicker than a call for each.
desolve <- function() {
  load_compiled("oral.c", function(source) tools::Rcmd(c("SHLIB", shQuote(source))))
  times <- c(0, unique(d$time))
  doses <- d$dose[!duplicated(d$id)]
  objective <- function(t) {
    p <- exp(t)
    states <- deSolve::lsode(c(rbind(doses, 0)), times, "oral", p[1:4], mf = 10, dllname = "oral", initfunc = "setup",
      rtol = 1e-8, atol = 1e-8)
    body <- as.vector(states[-1, 1 + 2 * seq_along(doses)])
    -sum(dnorm(log(d$conc), log(pmax(body, 1e-12) / p[4]), p[5], log = TRUE))
  }
  peer(function() {
    # Unless it is told the solver's error, nlminb takes differences that are all noise, and stops early.
    best <- nlminb(log(c(1, 10, 2, 20, 0.3)), objective, control = list(diff.g = 1e-8))
    solve(optimHess(best$par, objective))
    -best$objective
  }, identity)
}

focei <- function() {
  suppressMessages({ library(rxode2); library(nlmixr2est) })
  setRxThreads(threads)
  first <- d[!duplicated(d$id), ]
  events <- rbind(data.frame(id = first$id, time = 0, amt = first$dose, evid = 1, dv = NA),
    data.frame(id = d$id, time = d$time, amt = 0, evid = 0, dv = log(d$conc)))
  events <- events[order(events$id, events$time), ]
  oral <- function() {
    ini({ lka <- log(1.1); lvmax <- log(10); lkm <- log(2); lv <- log(20); u ~ 0.1; w ~ 0.1; sigma <- 0.3 })
    model({
      ka <- exp(lka); vmax <- exp(lvmax + u); km <- exp(lkm); v <- exp(lv + w)
      d/dt(gut) <- -ka * gut
      d/dt(body) <- ka * gut - vmax * body / (km * v + body)
      logc <- log(body / v)
      logc ~ add(sigma)
    })
  }
  peer(function() suppressMessages(nlmixr2(oral, events, "focei", foceiControl(print = 0, calcTables = FALSE))))
}

chosen <- switch(args[1],
  feols = with_covariance(fixest::feols(on("y"), d, cluster = ~g, nthreads = threads)),
  fepois = with_covariance(
    fixest::fepois(y ~ x1 + x2 + x3 + x4 + x5 | g + h, d, vcov = "iid", nthreads = threads, notes = FALSE)),
  survreg = with_covariance(
    survival::survreg(on(quote(survival::Surv(lo, hi, type = "interval2"))), d, dist = "lognormal")),
  confint = peer(function() { result <- glm(on("y"), binomial, d); suppressMessages(confint(result)); result }),
  lmer = with_covariance(lme4::lmer(on("y", "t", "(t | g)"), d)),
  "lmer crossed" = with_covariance(lme4::lmer(y ~ service + (1 | s) + (1 | d) + (1 | dept), d, REML = FALSE)),
  # With fewer nodes it is quicker, but misses the maximum by more than 0.05.
  glmer = with_covariance(lme4::glmer(on("y", "(1 | g)"), d, binomial, nAGQ = 7)),
  TMB = tmb(),
  # `coxph` without its formula, concordance and residuals.
  coxph.fit = local({
    X <- as.matrix(d[xs])
    y <- survival::Surv(d$time, d$status)
    peer(function() survival::coxph.fit(X, y, NULL, NULL, NULL, survival::coxph.control(), NULL, "efron", NULL, FALSE),
      function(result) result$loglik[2])
  }),
  gls = with_covariance(nlme::gls(on("y", "visit * arm"), d, nlme::corAR1(form = ~ visit | id), method = "ML")),
  mmrm = {
    d <- transform(d, id = factor(id), slot = factor(visit))
    with_covariance(mmrm::mmrm(on("y", "visit * arm", "us(slot | id)"), d, reml = FALSE))
  },
  deSolve = desolve(),
  nlmixr2 = focei())

loglik <- as.numeric(chosen$loglik(chosen$fit()))
times <- c()
end <- Sys.time() + 1.5
while (length(times) < 7 && Sys.time() < end) times <- c(times, system.time(chosen$fit())[["elapsed"]])
cat(sprintf('\n{"seconds":%g,"logLik":%.4f}\n', sort(times)[(length(times) + 1) %/% 2], loglik))
