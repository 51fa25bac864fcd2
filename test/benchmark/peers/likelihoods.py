"""The workloads as JAX log-likelihoods in float64, and Newton's method with their exact Hessians.

Each function takes the table, and gives the log-likelihood, its start, and the arrays that follow its first argument.
"""
import jax
import jax.numpy as jnp
import numpy as np
from jax.nn import sigmoid, softplus
from jax.scipy.special import gammaln, ndtr
from jax.scipy.stats import norm

from design import covariates, with_intercept

jax.config.update("jax_enable_x64", True)


def regression(extra):
    """For a function of the coefficients and `extra` more parameters, the design and the response."""

    def of(f):
        return lambda d: (f, np.zeros(with_intercept(d).shape[1] + extra), with_intercept(d), d.iloc[:, 0].to_numpy(float))

    return of


@regression(0)
def logistic(t, X, y):
    eta = X @ t
    return jnp.sum(y * eta - softplus(eta))


small = logistic


@regression(0)
def probit(t, X, y):
    return jnp.sum(jnp.log(ndtr((2 * y - 1) * (X @ t))))


@regression(1)
def beta(t, X, y):
    phi = jnp.exp(t[-1])
    a = phi * sigmoid(X @ t[:-1])
    return jnp.sum(gammaln(phi) - gammaln(a) - gammaln(phi - a) + (a - 1) * jnp.log(y) + (phi - a - 1) * jnp.log1p(-y))


@regression(2)
def student(t, X, y):
    df, z = jnp.exp(2 + t[-1]), (y - X @ t[:-2]) / jnp.exp(t[-2])
    constant = gammaln((df + 1) / 2) - gammaln(df / 2) - jnp.log(df * jnp.pi) / 2 - t[-2]
    return len(y) * constant - (df + 1) / 2 * jnp.sum(jnp.log1p(z**2 / df))


def log_negbin(y, eta, log_size):
    size = jnp.exp(log_size)
    ways = gammaln(y + size) - gammaln(size) - gammaln(y + 1)
    return ways + size * log_size + y * eta - (y + size) * jnp.log(size + jnp.exp(eta))


@regression(1)
def negbin(t, X, y):
    return jnp.sum(log_negbin(y, X @ t[:-1], t[-1]))


@regression(4)
def zinb(t, X, y):
    counts, zero = log_negbin(y, X @ t[:-4], t[-1]), X[:, :3] @ t[-4:-1]
    return jnp.sum(jnp.where(y == 0, jnp.logaddexp(zero, counts), counts) - softplus(zero))


def ordinal(d):
    def f(t, X, y):
        eta, cuts = X @ t[:-4], jnp.concatenate([jnp.array([-700.0]), t[-4:], jnp.array([700.0])])
        return jnp.sum(jnp.log(sigmoid(cuts[y] - eta) - sigmoid(cuts[y - 1] - eta)))

    X = covariates(d)
    return f, np.r_[np.zeros(X.shape[1]), -1.5, -0.5, 0.5, 1.5], X, d.y.to_numpy(int)


def weibull(d):
    def f(t, X, time, status):
        z = jnp.exp(t[-1]) * (jnp.log(time) - X @ t[:-1])
        return jnp.sum(status * (t[-1] + z - jnp.log(time)) - jnp.exp(z))

    X = with_intercept(d)
    return f, np.zeros(X.shape[1] + 1), X, d.time.to_numpy(), d.status.to_numpy(float)


def interval(d):
    def f(t, X, lo, hi):
        eta, sd = X @ t[:-1], jnp.exp(t[-1])
        return jnp.sum(jnp.log(ndtr((hi - eta) / sd) - ndtr((lo - eta) / sd)))

    X = with_intercept(d)
    return f, np.zeros(X.shape[1] + 1), X, np.log(d.lo).fillna(-100).to_numpy(), np.log(d.hi).fillna(100).to_numpy()


def mixture(d):
    def f(t, y):
        weights = jax.nn.softmax(jnp.append(t[6:], 0))
        return jnp.sum(jnp.log(sum(weights[k] * norm.pdf(y, t[k], jnp.exp(t[3 + k])) for k in range(3))))

    y = d.y.to_numpy()
    return f, np.r_[np.quantile(y, [1 / 6, 1 / 2, 5 / 6]), [np.log(y.std() / 3)] * 3, 0, 0], y


def hill(d):
    def f(t, dose, y):
        mean = t[0] + t[1] * sigmoid(jnp.exp(t[3]) * (jnp.log(dose) - t[2]))
        return jnp.sum(norm.logpdf(y, mean, jnp.exp(t[4])))

    return f, np.array([0.0, 5, 0, 0, 0]), d.dose.to_numpy(), d.y.to_numpy()


def choice(d):
    def f(t, X, chosen):
        eta = X @ t
        return jnp.sum(chosen * eta) - jnp.sum(jnp.log(jnp.exp(eta).sum(1)))

    X = covariates(d)
    return f, np.zeros(X.shape[1]), X.reshape(-1, 5, X.shape[1]), d.chosen.to_numpy(float).reshape(-1, 5)


def ode(d):
    """Runge-Kutta 4 with 8 fixed steps from each time to the next, for all the subjects at once."""

    def f(t, y, doses, gaps):
        ka, vmax, km, v, sd = jnp.exp(t)
        rate = lambda s: jnp.stack([-ka * s[0], ka * s[0] - vmax * s[1] / (km * v + s[1])])

        def step(s, h):
            k1 = rate(s)
            k2 = rate(s + h / 2 * k1)
            k3 = rate(s + h / 2 * k2)
            s = s + h / 6 * (k1 + 2 * k2 + 2 * k3 + rate(s + h * k3))
            return s, s[1]

        body = jax.lax.scan(step, jnp.stack([doses, 0 * doses]), jnp.repeat(gaps / 8, 8))[1][7::8]
        return jnp.sum(norm.logpdf(y, jnp.log(body / v), sd))

    y, doses = np.log(d.conc.to_numpy()).reshape(-1, 12).T, d.dose.to_numpy(float)[::12]
    return f, np.log([1, 10, 2, 20, 0.3]), y, doses, np.diff(d.time[:12], prepend=0)


def newton(workload, d):
    """The fit to time, in the form that peers.py asks for."""
    f, start, *data = globals()[workload](d)
    data = tuple(map(jnp.asarray, data))
    # Forward mode twice keeps no tape of a scan.
    gradient = jax.jacfwd(f) if workload == "ode" else jax.grad(f)
    value = jax.jit(f)
    derivatives = jax.jit(jax.jacfwd(lambda *point: (gradient(*point),) * 2, has_aux=True))

    def fit():
        t, best = start, float(value(start, *data))
        while True:
            hessian, slope = map(np.asarray, derivatives(t, *data))
            curvature, axes = np.linalg.eigh(-hessian)
            step = (axes / np.abs(curvature)) @ axes.T @ slope
            if not slope @ step >= 1e-7:
                return lambda: best
            while not (trial := float(value(t + step, *data))) >= best:
                step /= 2
            t, best = t + step, trial

    return fit
