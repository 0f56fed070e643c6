"""Scoring new rows, against scikit-learn."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pyclustrd
from benchmarks.data import AXES, CLUSTERS, generated
from benchmarks.measure import duration, timed
from pyclustrd.core.arrays import Floats, Ints

_FITTED_ROWS = 5_000


def _plainly(fit: Any, values: Floats) -> Ints:
    """The nearest centroid by the textbook formula, counted from 0."""
    known, solution = values[:_FITTED_ROWS], fit.solution
    scores = (values - known.mean(axis=0)) / known.std(axis=0, ddof=1) @ solution.loadings
    return np.argmin([((scores - centroid) ** 2).sum(axis=1) for centroid in solution.centroids], axis=0)


def new_rows() -> Iterator[dict[str, Any]]:
    """`predict` on 1,000,000 x 50, against the `predict` of StandardScaler + PCA + KMeans"""
    values = generated(1_000_000, 50, planted=True)
    for form, rows in {"array": values, "DataFrame": pd.DataFrame(values).add_prefix("x")}.items():
        known = rows[:_FITTED_ROWS]
        peer = make_pipeline(StandardScaler(), PCA(AXES), KMeans(CLUSTERS, random_state=0)).fit(known)
        theirs = timed(partial(peer.predict, rows))[0]
        fits = {
            "ReducedKMeans": pyclustrd.ReducedKMeans(CLUSTERS, AXES, random_state=0).fit(known),
            "cluspca": pyclustrd.cluspca(known, CLUSTERS, AXES, nstart=5, seed=1),
        }
        for name, fit in fits.items():
            ours, labels = timed(partial(fit.predict, rows))
            yield {
                "rows": form,
                "fit": f"`{name}`",
                "scikit-learn": duration(theirs),
                "pyclustrd": duration(ours),
                "times faster": round(theirs / ours, 1),
                "wrong labels": np.count_nonzero(labels - fit.solution.first_label != _plainly(fit, values)),
            }
