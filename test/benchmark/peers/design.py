"""Design matrices from the columns x1, x2, ... of a table."""
import numpy as np


def covariates(d):
    return d.filter(regex="^x").to_numpy()


def with_intercept(d):
    return np.column_stack([np.ones(len(d)), covariates(d)])
