"""A whole logistic regression by polars and glum: python command.py PEER FILE.csv"""
import sys

import glum
import numpy as np
import polars

d = polars.read_csv(sys.argv[2])
X, y = d.drop("y").to_numpy(), d["y"].to_numpy()
fit = glum.GeneralizedLinearRegressor(family="binomial", alpha=0).fit(X, y)
print(fit.coef_, fit.std_errors(X, y, robust=False))
print('"logLik":', np.log(abs(1 - y - fit.predict(X))).sum())
