"""Times a peer in Python, from data in memory to a covariance: python peers.py PEER FILE.csv WORKLOAD REFITS

The time is the median of up to 7 runs after the first, as many as start in 1.5 s. So JAX's compiling is left out.
A peer gives the fit to time. That gives a function for the log-likelihood, which is not timed.
"""
import json
import statistics
import sys
import time
import warnings

import numpy as np
import pandas as pd

from design import covariates, with_intercept


def with_jax(workload, d):
    from likelihoods import newton

    return newton(workload, d)


def with_statsmodels(workload, d):
    import statsmodels.api as sm
    from statsmodels.othermod.betareg import BetaModel

    model = {"probit": sm.Probit, "multinomial": sm.MNLogit, "beta": BetaModel}.get(workload, sm.Logit)
    X, y = with_intercept(d), d.y.to_numpy(float)

    def fit():
        result = model(y, X).fit(disp=0)
        result.cov_params()
        return lambda: result.llf

    return fit


def with_glum(workload, d):
    from glum import GeneralizedLinearRegressor
    from scipy import optimize, stats

    X, y = covariates(d), d.y.to_numpy(float)
    family, link = ("gamma", "log") if workload == "gamma" else ("binomial", "logit")

    def loglik(mean):
        if family == "binomial":
            return stats.bernoulli.logpmf(y, mean).sum()
        # glum estimates no shape.
        return -optimize.minimize_scalar(lambda k: -stats.gamma.logpdf(y, k, scale=mean / k).sum(), bounds=(2, 3)).fun

    def fit():
        result = GeneralizedLinearRegressor(family=family, link=link, alpha=0).fit(X, y)
        result.covariance_matrix(X, y, robust=False)
        return lambda: loglik(result.predict(X))

    return fit


def with_curve_fit(_, d):
    from scipy.optimize import curve_fit

    parts = [(part.logdose.to_numpy(), part.y.to_numpy()) for _, part in d.groupby("curve")]
    curve = lambda x, bottom, top, mid, hill: bottom + (top - bottom) / (1 + np.exp(hill * (mid - x)))
    loglik = lambda x, y, t: -len(y) / 2 * (np.log(2 * np.pi * np.mean((y - curve(x, *t)) ** 2)) + 1)

    def fit():
        estimates = [curve_fit(curve, x, y, [y.min(), y.max(), 0, 1])[0] for x, y in parts]
        return lambda: sum(loglik(x, y, t) for (x, y), t in zip(parts, estimates))

    return fit


def with_arch(_, d):
    from arch import arch_model

    y = d.y.to_numpy()

    def fit():
        model = arch_model(y, mean="Constant", p=1, q=1, rescale=False)
        result = model.fit(disp="off", cov_type="classic", backcast=y.var())
        result.param_cov
        return lambda: result.loglikelihood

    return fit


def with_hmmlearn(_, d):
    """hmmlearn gives no covariance, so that is by differences of its log-likelihood."""
    from hmmlearn.hmm import GaussianHMM

    y, step = d[["y"]].to_numpy(), 1e-5

    def at(t):
        model = GaussianHMM(2, n_iter=500, tol=1e-3, params="tmc", init_params="", implementation="scaling")
        model.startprob_, model.transmat_ = np.array([0.5, 0.5]), np.array([[t[4], 1 - t[4]], [1 - t[5], t[5]]])
        model.means_, model.covars_, model.n_features = t[:2, None].copy(), t[2:4, None].copy(), 1
        return model

    def fit():
        result = at(np.r_[np.quantile(y, [0.25, 0.75]), y.var(), y.var(), 0.88, 0.88]).fit(y)
        t, moves = np.r_[result.means_.ravel(), result.covars_.ravel(), np.diag(result.transmat_)], step * np.eye(6)
        best, moved, hessian = at(t).score(y), [at(t + move).score(y) for move in moves], np.zeros((6, 6))
        for i, j in zip(*np.triu_indices(6)):
            hessian[i, j] = hessian[j, i] = (at(t + moves[i] + moves[j]).score(y) - moved[i] - moved[j] + best) / step**2
        np.linalg.inv(-hessian)
        return lambda: best

    return fit


def main(peer, file, workload, refits):
    warnings.simplefilter("ignore")
    fit = globals()[f"with_{peer.lower()}"](workload, pd.read_csv(file))
    loglik, times = float(fit()()), []
    end = time.perf_counter() + 1.5
    while len(times) < 7 and time.perf_counter() < end:
        start = time.perf_counter()
        for _ in range(int(refits)):
            fit()
        times.append((time.perf_counter() - start) / int(refits))
    print(json.dumps({"seconds": statistics.median_low(times), "logLik": loglik}))


main(*sys.argv[1:])
