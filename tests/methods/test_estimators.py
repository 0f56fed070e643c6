import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PowerTransformer

from pyclustrd import CDPCA, FactorialKMeans, ReducedKMeans, datasets
from pyclustrd.parity.ported import scoring
from pyclustrd.rbase.rotation import promax, varimax

ECONOMIES = datasets.economies()
each_model = pytest.mark.parametrize("model", [ReducedKMeans, FactorialKMeans, CDPCA])


def loss(fit):
    return -fit.objective_ if isinstance(fit, CDPCA) else fit.objective_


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
def test_pipelines_and_pickling(model):
    pipeline = make_pipeline(PowerTransformer(), model(3, 2, n_init=8, random_state=0))
    fit = clone(pipeline).set_output(transform="pandas").fit(ECONOMIES)
    scores = pickle.loads(pickle.dumps(fit)).transform(ECONOMIES)
    name = model.__name__.lower()
    assert scores.columns.tolist() == [f"{name}0", f"{name}1"]
    assert scores.index.equals(ECONOMIES.index)
    assert "best value reached in" in repr(fit[-1].summary())


@each_model
def test_a_pipeline_scores_with_metadata_routing_and_a_weight_repeats_its_row(model):
    pipeline = make_pipeline(PowerTransformer(), model(3, 2, n_init=2, random_state=0)).fit(ECONOMIES)
    weights = np.arange(len(ECONOMIES)) % 3
    plain, repeated = (
        pipeline.score(ECONOMIES),
        pipeline.score(ECONOMIES.loc[ECONOMIES.index.repeat(weights)]),
    )
    with config_context(enable_metadata_routing=True):
        assert pipeline.score(ECONOMIES) == plain
        pipeline[-1].set_score_request(sample_weight=True)
        assert pipeline.score(ECONOMIES, sample_weight=weights) == pytest.approx(repeated, rel=1e-12)


@pytest.mark.parametrize("weights", [[1, 1], [1, -1, 1], [1, np.nan, 1], [[1], [1], [1]]])
def test_bad_weights_are_named(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        ReducedKMeans(n_init=1).fit(ECONOMIES).score(ECONOMIES[:3], sample_weight=weights)


@pytest.mark.parametrize("data", [ECONOMIES, ECONOMIES.set_axis(range(2001, 2013), axis=1)])
def test_columns_in_another_order_are_refused(data):
    fit = ReducedKMeans(n_init=1).fit(data)
    with pytest.raises(ValueError, match="same order"):
        fit.predict(data.iloc[:, ::-1])


def test_a_failed_fit_leaves_the_last_one_whole():
    fit = ReducedKMeans(n_init=1).fit(ECONOMIES)
    with pytest.raises(ValueError, match="constant"):
        fit.fit(ECONOMIES.assign(flat=1))
    np.testing.assert_array_equal(fit.predict(ECONOMIES), fit.labels_)


@pytest.mark.parametrize("model", [ReducedKMeans, FactorialKMeans])
@pytest.mark.parametrize("rotation", ["varimax", "promax"])
def test_a_rotation_turns_the_axes_and_changes_nothing_else(model, rotation):
    known, new = ECONOMIES[:60], np.random.default_rng(0).permuted(np.tile(ECONOMIES, (9, 1)), axis=0)
    new = pd.DataFrame(new, columns=known.columns)
    plain, turned = (model(6, 3, rotation=to, n_init=9, random_state=1).fit(known) for to in (None, rotation))
    expected = {"varimax": varimax, "promax": promax}[rotation](plain.components_.T)
    np.testing.assert_allclose(np.abs(turned.components_.T), np.abs(expected), atol=1e-9)
    np.testing.assert_allclose(turned.transform(known), turned.solution_.scores, atol=1e-12)
    np.testing.assert_array_equal(turned.labels_, plain.labels_)
    np.testing.assert_array_equal(turned.predict(new), plain.predict(new))
    assert (turned.objective_, turned.score(new)) == pytest.approx((plain.objective_, plain.score(new)))
    np.testing.assert_allclose(*(fit.inverse_transform(fit.transform(new)) for fit in (plain, turned)))
