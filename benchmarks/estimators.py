"""Fitting and scoring the estimators, for the sections that measure the search."""

from functools import partial
from typing import Any, NamedTuple

from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks import data as tables
from benchmarks.measure import loss, timed
from pyclustrd import CDPCA, FactorialKMeans, ReducedKMeans
from pyclustrd.core.arrays import Floats, Ints

ESTIMATORS: dict[str, Any] = {"RKM": ReducedKMeans, "FKM": FactorialKMeans, "CDPCA": CDPCA}


class Fit(NamedTuple):
    seconds: float
    loss: float  # by the harness's own objective; lower is better
    model: Any


def fit(method: str, data: Floats, k: int, d: int, **options: Any) -> Fit:
    seconds, model = timed(partial(ESTIMATORS[method](k, d, **options).fit, data), repeats=1)
    return Fit(seconds, loss(method, data, model.labels_, model.components_.T), model)


def planted_loss(method: str, data: Floats, labels: Ints, d: int) -> float:
    """That of one descent from the planted partition."""
    return fit(method, data, labels.max() + 1, d, init=labels, n_init=1, random_state=0).loss


def excess(ours: float, theirs: float) -> float:
    """The share by which one loss is worse than another."""
    return (ours - theirs) / abs(theirs)


def tandem(data: Floats, k: int) -> Any:
    steps = StandardScaler(), PCA(tables.AXES), KMeans(k, n_init=10, random_state=0)
    return make_pipeline(*steps).fit(data)


def warm_up() -> None:
    """Compile, or load, all that small and large fits use."""
    for method in ESTIMATORS:
        fit(method, tables.generated(10_000, 8, planted=True), 3, 2, n_init=8)
