import numpy as np
import pytest

from pyclustrd import CDPCA, CDpca, FactorialKMeans, ReducedKMeans, TandemKMeans, cluspca, datasets
from pyclustrd.parity.ported import scoring

ECONOMIES = datasets.economies()
each_model = pytest.mark.parametrize("model", [ReducedKMeans, FactorialKMeans, CDPCA])


def loss(fit):
    return -fit.objective_ if isinstance(fit, CDPCA) else fit.objective_


@pytest.mark.parametrize(
    ("model", "best_known", "digits"),
    [(ReducedKMeans, 133.273032, 6), (FactorialKMeans, 3.863957, 6), (CDPCA, -632.5264, 4)],
)
def test_the_default_search_reaches_the_best_known_optimum(model, best_known, digits):
    fits = [model(7, 4, random_state=seed).fit(ECONOMIES) for seed in range(20)]
    assert sum(round(loss(fit), digits) <= best_known for fit in fits) >= 19
    assert all(1 <= fit.n_best_ <= fit.n_rounds_ <= fit.n_descents_ for fit in fits)


@pytest.mark.parametrize("seed", range(10))
def test_a_warm_start_never_ends_worse_than_rs_fit(seed):
    for model, method in ((ReducedKMeans, "RKM"), (FactorialKMeans, "FKM")):
        start = cluspca(ECONOMIES, 7, 4, method=method, nstart=1, seed=seed)
        fit = model(7, 4, init=start.cluster, n_init=1, random_state=seed).fit(ECONOMIES)
        assert fit.objective_ <= start.criterion * (1 + 1e-12)
    start = CDpca(ECONOMIES, P=7, Q=4, r=1, seed=seed)
    fit = CDPCA(7, 4, init=start.tableclass, n_init=1, random_state=seed).fit(ECONOMIES)
    assert fit.objective_ >= start.F * (1 - 1e-12)


@pytest.mark.parametrize(("init", "n_components"), [("tandem", 3), ("k-means", None)])
def test_named_warm_starts_improve_on_their_partition(init, n_components):
    labels = TandemKMeans(5, n_components, random_state=0).fit_predict(ECONOMIES)
    scaled = scoring.standardise(ECONOMIES.to_numpy())
    began = scoring.criterion(scaled, labels, scoring.best_loadings(scaled, labels, 3, 0.0), 0.0)
    named, given = (FactorialKMeans(5, 3, init=start, n_init=1).fit(ECONOMIES) for start in (init, labels))
    assert named.objective_ <= began
    np.testing.assert_array_equal(named.labels_, given.labels_)


@each_model
def test_n_jobs_does_not_change_the_fit(model):
    one, many = (model(7, 4, n_init=300, random_state=5, n_jobs=jobs).fit(ECONOMIES) for jobs in (1, 3))
    np.testing.assert_array_equal(one.components_, many.components_)
    np.testing.assert_array_equal(one.labels_, many.labels_)
