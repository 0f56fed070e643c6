"""Tuning, stability and grid search, with estimators and the pipelines that end in them."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer
from sklearn.random_projection import GaussianRandomProjection

from pyclustrd import (
    ReducedKMeans,
    RRandom,
    calinski_harabasz_scorer,
    global_stability,
    local_stability,
    silhouette_scorer,
    tune,
)


@pytest.fixture
def messy(economies):
    """With a gap and a column of text, which only a pipeline can take."""
    data = economies.reset_index()
    data.loc[3, "rent"] = np.nan
    return data


@pytest.fixture
def pipeline(economies):
    impute = make_column_transformer((SimpleImputer(), list(economies)))
    return make_pipeline(impute, QuantileTransformer(n_quantiles=20), ReducedKMeans(3, 2, n_init=4))


def test_the_best_fit_of_a_pipeline_is_a_pipeline(messy, pipeline):
    tuned = tune(pipeline, messy, [3, 4], [2], seed=1)
    best = tuned.clusobjbest
    np.testing.assert_array_equal(best.predict(messy), tuned.solution.labels)
    points = best[:-1].transform(messy)
    expected = metrics.silhouette_score(points / points.std(axis=0), tuned.solution.labels)
    assert tuned.grid.max().max() == pytest.approx(expected)
    assert not hasattr(pipeline[0], "transformers_")


def test_every_step_is_fitted_again_on_each_resample(messy, pipeline):
    result = global_stability(pipeline, messy, 4, nboot=2, seed=9)
    seed = int(RRandom(9).draw_seeds(1)[0]) % 2**32
    model = clone(pipeline).set_params(reducedkmeans__n_clusters=4, reducedkmeans__random_state=seed)
    for replicate in range(2):
        model.fit(messy.iloc[result.index2[:, replicate] - 1])
        np.testing.assert_array_equal(result.clust2[:, 0, replicate], model.predict(messy) + 1)
    polars = global_stability(pipeline, pl.from_pandas(messy), 4, nboot=2, seed=9)
    np.testing.assert_array_equal(polars.clust2, result.clust2)
    local = local_stability(pipeline, messy, 4, nboot=2, seed=9)
    np.testing.assert_array_equal(local.reference.predict(messy), local.solution.labels)


def test_the_estimators_own_seed_reaches_the_other_random_steps(economies):
    pipeline = make_pipeline(GaussianRandomProjection(5), ReducedKMeans(n_init=1, random_state=3))
    one, two = (global_stability(pipeline, economies, 4, nboot=3, n_jobs=n_jobs) for n_jobs in (1, 2))
    pd.testing.assert_frame_equal(one.rand, two.rand)
    assert one.seed == 3


@pytest.mark.parametrize("other", [KMeans(), make_pipeline(ReducedKMeans(), KMeans()), ReducedKMeans, "RKM"])
def test_anything_else_is_refused(economies, other):
    with pytest.raises(TypeError, match="one of pyclustrd's estimators"):
        tune(other, economies, [3], [2])


@pytest.mark.parametrize(
    ("scorer", "index"),
    [
        (silhouette_scorer, metrics.silhouette_score),
        (calinski_harabasz_scorer, metrics.calinski_harabasz_score),
    ],
)
def test_a_scorer_lets_a_grid_search_find_the_planted_clusters(scorer, index):
    random = np.random.default_rng(0)
    data = 12 * np.eye(4)[random.integers(4, size=240)] + random.normal(size=(240, 4))
    pipeline = make_pipeline(SimpleImputer(), ReducedKMeans(n_init=8, random_state=0))
    grid = {"reducedkmeans__n_clusters": [1, 2, 3, 4, 5, 7]}
    best = GridSearchCV(pipeline, grid, scoring=scorer, cv=KFold(2)).fit(data).best_estimator_
    assert best[-1].n_clusters == 4
    assert scorer(best, data) == pytest.approx(index(data / data.std(axis=0), best.predict(data)))
