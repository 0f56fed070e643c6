import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PowerTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

from pyclustrd import CDPCA, FactorialKMeans, ReducedKMeans, datasets
from pyclustrd.parity import scoring

ECONOMIES = datasets.economies()
each_model = pytest.mark.parametrize("model", [ReducedKMeans, FactorialKMeans, CDPCA])


def loss(fit):
    return -fit.objective_ if isinstance(fit, CDPCA) else fit.objective_


@parametrize_with_checks([ReducedKMeans(n_init=20), FactorialKMeans(n_init=20), CDPCA(n_init=20)])
def test_scikit_learn_protocol(estimator, check):
    check(estimator)


@each_model
@pytest.mark.parametrize("n_init", [1, 50])
def test_a_fit_is_consistent(model, n_init):
    fit = model(6, 3, n_init=n_init, random_state=3).fit(ECONOMIES)
    loadings, scaled = (
        fit.components_.T,
        scoring.standardise(ECONOMIES.to_numpy(), ddof=int(model is not CDPCA)),
    )
    if model is CDPCA:
        assert fit.objective_ == pytest.approx(scoring.between_ss(scaled, fit.labels_, loadings), rel=1e-12)
    else:
        assert fit.objective_ == pytest.approx(
            scoring.criterion(scaled, fit.labels_, loadings, fit.alpha), rel=1e-12
        )
    assert fit.score(ECONOMIES) == pytest.approx(-loss(fit), rel=1e-12)
    assert fit.n_descents_ == n_init
    np.testing.assert_array_equal(fit.predict(ECONOMIES), fit.labels_)
    np.testing.assert_allclose(fit.transform(ECONOMIES), scaled @ loadings, atol=1e-12)
    np.testing.assert_allclose(
        fit.transform(ECONOMIES * 0 + fit.inverse_transform(scaled[:, :3])), scaled[:, :3]
    )
    assert (np.diff(np.bincount(fit.labels_)) <= 0).all()
    assert (loadings.max(axis=0) == np.abs(loadings).max(axis=0)).all()


def test_cdpca_loadings_are_exact_for_the_partition():
    fit = CDPCA(7, 4, n_init=1, random_state=0).fit(ECONOMIES)
    centres = scoring.fitted(scoring.standardise(ECONOMIES.to_numpy(), ddof=0), fit.labels_)
    blocks = [centres[:, fit.variable_labels_ == component] for component in range(4)]
    assert fit.objective_ == pytest.approx(sum(np.linalg.norm(block, 2) ** 2 for block in blocks), rel=1e-12)
    np.testing.assert_array_equal(np.abs(fit.components_).argmax(axis=0), fit.variable_labels_)


@each_model
def test_pipelines_grid_search_and_pickling(model):
    pipeline = make_pipeline(PowerTransformer(), model(3, 2, n_init=8, random_state=0))
    fit = clone(pipeline).set_output(transform="pandas").fit(ECONOMIES)
    scores = pickle.loads(pickle.dumps(fit)).transform(ECONOMIES)
    name = model.__name__.lower()
    assert scores.columns.tolist() == [f"{name}0", f"{name}1"]
    assert scores.index.equals(ECONOMIES.index)
    assert "best value reached in" in repr(fit[-1].summary())
    assert GridSearchCV(pipeline, {f"{name}__n_clusters": [2, 6]}, cv=3).fit(ECONOMIES).best_index_ == 1


def test_columns_in_another_order_are_refused():
    fit = ReducedKMeans(n_init=1).fit(ECONOMIES)
    with pytest.raises(ValueError, match="same order"):
        fit.predict(ECONOMIES[ECONOMIES.columns[::-1]])
