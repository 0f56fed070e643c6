"""Categorical and mixed data: what is taken, what is refused, and what is found."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

import pyclustrd
from pyclustrd import CDPCA, FactorialKMeans, ReducedKMeans, TandemKMeans, clusmca, cluspcamix

LEVELS = ["never", "often", "rarely"]
METHODS = ("clusCA", "iFCB", "MCAk", "mixedRKM", "mixedFKM")


def planted(n_rows=150, n_factors=8, seed=0):
    """Three clusters, in every other factor and in two of three numbers."""
    random = np.random.default_rng(seed)
    truth = np.arange(n_rows) % 3
    codes = np.where(
        (random.random((n_rows, n_factors)) < 0.8) & (np.arange(n_factors) % 2 == 0),
        truth[:, None],
        random.integers(3, size=(n_rows, n_factors)),
    )
    factors = pd.DataFrame(
        {f"q{at}": pd.Categorical.from_codes(codes[:, at], LEVELS) for at in range(n_factors)}
    )
    numbers = 12 * np.eye(3)[truth] * [1, 1, 0] + random.normal(size=(n_rows, 3))
    return factors, factors.join(pd.DataFrame(numbers, columns=list("xyz"))), truth


FACTORS, MIXED, TRUTH = planted()


def fit(method, table, **arguments):
    function = cluspcamix if method.startswith("mixed") else clusmca
    return function(table, 3, 2, method, **{"nstart": 3, "seed": 1} | arguments)


def table_for(method):
    return MIXED if method.startswith("mixed") else FACTORS


@pytest.mark.parametrize("method", METHODS)
def test_planted_clusters_are_recovered(method):
    # With three levels, a factor alone would be a perfect fit of mixedFKM.
    halves = MIXED[list("xyz")].join(FACTORS[["q1", "q3"]] == "never")
    found = fit(method, halves if method == "mixedFKM" else table_for(method), nstart=100)
    assert adjusted_rand_score(TRUTH, found.cluster) > 0.85
    assert np.isfinite(getattr(found, "attcatcoord", found.attcoord)).all(axis=None)
    np.testing.assert_array_equal(found.fitted(), found.centroid.loc[found.fitted("classes")])


@pytest.mark.parametrize("kind", [ReducedKMeans, FactorialKMeans, TandemKMeans])
def test_the_estimators_recover_them_too(kind):
    assert adjusted_rand_score(TRUTH, kind(3, 2, random_state=0).fit_predict(MIXED)) > 0.9


@pytest.mark.parametrize("n_init", [1, 4])
@pytest.mark.parametrize("noise", [0, 6])
def test_a_short_search_is_not_led_to_single_factors(n_init, noise):
    factors, _, truth = planted(n_rows=600, n_factors=12, seed=1)
    numbers = pd.DataFrame(np.random.default_rng(0).normal(size=(600, noise))).add_prefix("x")
    labels = ReducedKMeans(3, 2, n_init=n_init, random_state=0).fit_predict(factors.join(numbers))
    assert adjusted_rand_score(truth, labels) > 0.9


def test_the_estimator_has_the_models_of_r():
    mixed, model = fit("mixedRKM", MIXED, nstart=20), ReducedKMeans(3, 2, random_state=0)
    assert model.fit(MIXED).objective_ == pytest.approx(mixed.criterion)
    assert model.score(MIXED) == pytest.approx(-mixed.criterion)
    np.testing.assert_allclose(model.category_coordinates_, mixed.attcatcoord, atol=1e-9)
    assert adjusted_rand_score(model.fit_predict(FACTORS), fit("clusCA", FACTORS, nstart=20).cluster) == 1


def test_a_fit_that_merely_repeats_a_factor_is_named():
    with pytest.warns(UserWarning, match="merely repeat the levels of column 'q1'"):
        fit("mixedFKM", MIXED[["q1", "z"]], nstart=20)


@pytest.mark.parametrize("method", ["clusCA", "mixedRKM"])
def test_every_form_of_a_factor_gives_the_same_fit(method):
    table = table_for(method)
    text = table.astype(dict.fromkeys(FACTORS, str))
    other = pl.DataFrame(text.to_dict("list"))
    unused = table.assign(q0=table.q0.cat.add_categories("always").cat.as_ordered())
    forms = [text, text.astype(object), text.to_numpy(), text.to_numpy().tolist(), unused, other]
    forms += [other.cast({"q0": pl.Categorical, "q1": pl.Enum(LEVELS)})]
    expected = fit(method, table)
    for form in forms:
        np.testing.assert_allclose(fit(method, form).obscoord, expected.obscoord, atol=1e-12)
    for form in (text, unused):
        pd.testing.assert_frame_equal(fit(method, form).odata, form)


def test_levels_have_the_documented_order_and_names():
    words = ["_", "10", "9", "a", "A", "a b", "ab", "Ab", "éa", "eb", "Z"]
    table = pd.DataFrame(
        {"word": words[::-1] * 4, "flag": [True, False] * 22, "score": [10.0, 9, 9.5, 9] * 11}
    )
    names = [f"word.{word}" for word in words] + [
        "flag.FALSE",
        "flag.TRUE",
        "score.9",
        "score.9.5",
        "score.10",
    ]
    assert fit("clusCA", table).attcoord.index.tolist() == names
    assert fit("mixedRKM", table).attcatcoord.index.tolist() == names[:-3]


@pytest.mark.parametrize("call", [clusmca, cluspcamix, lambda table, k: ReducedKMeans(k).fit(table)])
@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["a", "b", None] * 50, "column 'odd' has a missing category in row 2"),
        (["a"] * 150, "column 'odd' has only the level 'a'"),
        (
            [f"id{row // 140 or row}" for row in range(150)],
            "column 'odd' has a level for nearly every row.*'id0'",
        ),
    ],
)
def test_a_bad_factor_is_named(call, cells, message):
    with pytest.raises(ValueError, match=message):
        call(FACTORS.assign(odd=pd.Categorical(cells)), 3)


def test_what_cannot_take_a_column_says_what_to_do():
    with pytest.raises(ValueError, match=r"column 'q0' is not numeric.*astype\(\"category\"\)"):
        ReducedKMeans().fit(MIXED.astype({"q0": str}))
    for call in (CDPCA().fit, lambda table: pyclustrd.cluspca(table, 3, 2)):
        with pytest.raises(ValueError, match=r"column 'q0' is categorical.*cluspcamix"):
            call(MIXED)
    with pytest.raises(ValueError, match=r"5,001 levels.*column 0 has the most"):
        clusmca(pd.DataFrame(np.arange(10_002) // 2), 3)


@pytest.mark.parametrize("method", METHODS)
def test_new_rows_are_matched_by_the_names_of_their_levels(method):
    table = table_for(method)
    found, new = fit(method, table), table[:20]
    turned = new.assign(q0=new.q0.cat.set_categories(["always", *LEVELS[::-1]]), q1=new.q1.astype(str))
    pd.testing.assert_frame_equal(found.transform(turned), found.transform(new))
    assert found.predict(new.iloc[4].to_dict()).item() == found.predict(new)[4]
    turned.loc[7, "q0"] = "always"
    with pytest.raises(
        ValueError, match="column 'q0' has the level 'always' in row 7, which the fit never saw"
    ):
        found.predict(turned)


def test_a_new_process_loads_a_fit_whose_rule_is_its_own(tmp_path):
    found = fit("iFCB", FACTORS)
    found.save(tmp_path / "fit.json")
    code = f"import pyclustrd; print(pyclustrd.load('fit.json').predict({FACTORS.iloc[1].to_dict()}).item())"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert (done.stderr, int(done.stdout or 0)) == ("", found.cluster[1])


@pytest.mark.parametrize("method", METHODS)
def test_a_rare_level_stops_no_bootstrap(method):
    rows = np.arange(150)
    table = table_for(method).assign(
        rare=np.where(rows == 0, "c", np.where(rows % 2, "a", "b")), once=rows == 1
    )
    result = pyclustrd.local_bootclus(table, 3, 2, method, nstart=3, nboot=4, seed=1)
    assert all(not (result.index1 == row).any(axis=1).all() for row in (1, 2))
    assert np.isfinite(result.Jaccard).all(axis=None)


def test_the_full_space_of_mixed_data_is_gowers():
    table = MIXED[["q0", "q2", "x"]].assign(q2=MIXED.q2.cat.as_ordered())
    q0, q2, x = (
        np.abs(np.subtract.outer(*[np.asarray(cells)] * 2))
        for cells in (table.q0.cat.codes, table.q2.cat.codes, table.x)
    )
    distances = ((q0 > 0) + q2 / 2 + x / x.max()) / 3
    tuned = pyclustrd.tune(ReducedKMeans(random_state=0), table, 3, 2)
    expected = silhouette_score(distances, tuned.solution.labels, metric="precomputed")
    assert tuned.grid[2][3] == pytest.approx(expected)
    assert pyclustrd.silhouette_scorer(tuned.clusobjbest, table) == pytest.approx(expected)


@pytest.mark.parametrize("method", METHODS)
def test_memory_does_not_grow_with_rows_times_levels(method):
    codes = np.random.default_rng(0).integers(50, size=(20_000, 4))
    table = pd.DataFrame(codes).astype("category")
    fit(method, table[:2000], nstart=1)
    tracemalloc.start()
    fit(method, table, nstart=1).predict(table[1:])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000 * 200 * 8 / 3
