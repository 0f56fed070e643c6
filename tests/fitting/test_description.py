"""`describe`, and what a summary says of a fit's quality."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pyclustrd
from pyclustrd import ReducedKMeans, datasets
from pyclustrd.fitting.description import NO_ANSWER

CATDES = Path(__file__).with_name("catdes")
TABLE = pd.read_csv(CATDES / "table.csv")
ECONOMIES = datasets.economies()


def planted(data, labels, **options):
    """A fit whose clusters are these."""
    fit = ReducedKMeans(len(set(labels)), 2, init=labels, n_init=1, random_state=1, **options).fit(data)
    assert fit.labels_.tolist() == list(labels)
    return fit


@pytest.mark.parametrize(
    ("fitted", "options"),
    [(["price", "taste"], {}), (["taste", "price"], {"rotation": "promax"})],
)
def test_the_numbers_are_those_of_catdes(fitted, options):
    fit = planted(TABLE[fitted], TABLE.cluster - 1, **options)
    ours = fit.describe(passive=TABLE.drop(columns=["cluster", *fitted])).table
    spelling = {NO_ANSWER: "NA", "True": "TRUE", "False": "FALSE"}
    names = (ours.variable + "=" + ours.category.replace(spelling)).str.rstrip("=")
    theirs = pd.read_csv(CATDES / "catdes.csv", index_col=[0, 1])
    assert len(ours) == len(theirs)
    theirs = theirs.loc[list(zip(ours.cluster + 1, names, strict=True))]
    for column in ("in_cluster", "overall", "test_value"):
        np.testing.assert_allclose(ours[column], theirs[column], rtol=1e-10, atol=1e-12)
    np.testing.assert_allclose(ours.p_value, theirs.p_value.where(ours.passive.to_numpy()), rtol=1e-9)
    assert ours.groupby(["cluster", "passive"]).test_value.is_monotonic_decreasing.all()


@pytest.mark.parametrize(
    "fit",
    [
        lambda data: pyclustrd.cluspca(data, 3, 2, center=False, scale=False, nstart=2, seed=1),
        lambda data: pyclustrd.CDpca(data, P=3, Q=2, r=2, maxit=20, seed=1),
        lambda data: pyclustrd.kmeans(data, 3, seed=1),
        lambda data: pyclustrd.TandemHierarchical(3).fit(data),
    ],
)
def test_a_fitted_variable_is_described_as_its_passive_copy_is(fit):
    data = ECONOMIES.assign(rent=ECONOMIES.rent + 1e6)
    solution = (result := fit(data)).solution
    table = result.describe(data.add_suffix(" again")).table
    own, copies = (table[table.passive == kind].reset_index(drop=True) for kind in (False, True))
    numbers = ["cluster", "in_cluster", "overall", "sd", "test_value"]
    pd.testing.assert_frame_equal(own[numbers], copies[numbers], rtol=1e-7)
    assert sorted(set(own.cluster)) == solution.cluster_names.tolist()

    coded = pd.DataFrame(solution.encoder.encode(data.to_numpy()))
    within = ((coded - coded.groupby(solution.labels).transform("mean")) ** 2).sum().sum()
    share = 1 - within / (len(coded) * coded.var(ddof=0).sum())
    assert f"the clusters explain {share:.1%} of the data's variance" in repr(solution.summary())


@pytest.mark.parametrize("function", ["clusmca", "cluspcamix"])
def test_a_fitted_category_is_described_as_its_passive_copy_is(function):
    data = TABLE[["brand", "member", "region", *["price"] * (function == "cluspcamix")]].fillna("none")
    data = data.assign(member=data.member.map({True: "yes", False: "no"}))
    fit = getattr(pyclustrd, function)(data, 3, 2, nstart=2, seed=1)
    table = fit.describe(data.add_suffix("2")).table.sort_values(["cluster", "variable", "category"])
    own, copies = (table[table.passive == kind].reset_index(drop=True) for kind in (False, True))
    same = own.columns.drop(["variable", "passive", "p_value"])
    pd.testing.assert_frame_equal(own[same], copies[same], rtol=1e-9)
    coded = fit.solution.encoder.encode(fit.solution.encoder.read(data).values)
    np.testing.assert_allclose(fit.solution.variances, coded.var(axis=0))


def test_the_summary_has_p_values_only_for_passive_variables():
    fit = planted(TABLE[["price", "taste"]], TABLE.cluster - 1)
    assert "p-value" not in repr(fit.describe())
    tables = fit.describe(TABLE.brand).summary().tables
    assert ["p-value" in table for table in tables.values()] == [False, True] * 3
    assert tables["Cluster 1, by passive variables"].index[0] == "brand = Best"
    assert fit.describe().marks(2, most=1).variable.tolist() == ["taste"]


def test_categories_are_ranked_where_their_p_values_round_to_zero():
    random = np.random.default_rng(1)
    labels = np.repeat([0, 1], [12_000, 8_000])
    fit = planted(np.column_stack([50 * labels, 50 * labels]) + random.random((20_000, 2)), labels)
    agree = {str(share): (random.random(20_000) < share) == labels for share in (0.51, 0.9, 0.99)}
    table = fit.describe(agree).table.query("cluster == 1 and category == 'True'")
    assert table.variable.tolist() == ["0.99", "0.9", "0.51"]
    assert np.isfinite(table.test_value).all()
    law = stats.hypergeom(20_000, agree["0.51"].sum(), 8_000)
    count = agree["0.51"][labels == 1].sum()
    assert table.p_value.iloc[2] == pytest.approx(2 * law.sf(count) + law.pmf(count), rel=1e-8)


def test_a_gap_in_a_passive_number_leaves_out_that_row():
    fit = planted(TABLE[["price", "taste"]], TABLE.cluster - 1)
    age = TABLE.age.where((TABLE.index % 3 > 0) & (TABLE.cluster < 3)).astype("Int64")
    passive = {"age": age, "none": np.full(120, np.nan), "same": np.full(120, 0.1)}
    table = fit.describe(passive).table.query("passive").set_index(["variable", "cluster"])
    known, own = age.dropna().astype(float), age[TABLE.cluster == 1].dropna()
    error = np.sqrt(known.var() * (1 / len(own) - 1 / len(known)))
    assert table.test_value["age"].to_dict() == pytest.approx(
        {0: (own.mean() - known.mean()) / error, 1: (known.mean() - own.mean()) / error}
    )
    assert table.test_value["same"].tolist() == [0, 0, 0]


def test_passive_rows_are_matched_by_name_or_refused():
    fit = pyclustrd.cluspca(ECONOMIES.iloc[:60, :4], 3, 2, nstart=1, seed=1)
    right = fit.describe(ECONOMIES[["rent"]][:60]).table
    for passive in (ECONOMIES.rent[::-1], ECONOMIES[["rent"]][:60].reset_index(drop=True)):
        pd.testing.assert_frame_equal(fit.describe(passive).table, right)
    for passive, message in [
        (ECONOMIES.rent[1:61], f"no row '{ECONOMIES.index[0]}'"),
        ({"rent": range(59)}, "59 rows, but the fit has 60"),
        (ECONOMIES.crime, "'crime' was fitted"),
        (ECONOMIES.rent * np.inf, "infinite"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit.describe(passive)


def test_the_summary_warns_of_a_handful_and_of_a_single_hit():
    sound = planted(TABLE[["price", "taste"]], TABLE.cluster - 1).solution
    assert replace(sound, details={"n_best": 2}).cautions == []
    assert "best value only once" in repr(replace(sound, details={"n_best": 1}).summary())
    few = planted(TABLE[["price", "taste"]][:-5], TABLE.cluster[:-5] - 1)
    assert "handful of rows, which may be outliers and no group: cluster 2 has 3" in repr(few.summary())


def test_stability_is_said_in_words():
    model, noise = ReducedKMeans(n_init=1, random_state=1), np.random.default_rng(1).normal(size=(60, 6))
    clear = TABLE[["price", "taste"]]
    assert "3 clusters (mean 1.00), very stable" in repr(pyclustrd.global_stability(model, clear, 3, nboot=2))
    assert "cluster 2 (mean 1.00), very stable" in repr(pyclustrd.local_stability(model, clear, 3, nboot=2))
    assert "), unstable" in repr(pyclustrd.global_stability(model, noise, 4, nboot=2))


@pytest.mark.parametrize("first", [0, 1])
def test_row_numbers_do_not_pick_rows_from_a_longer_table(first):
    table = datasets.economies().set_axis(pd.RangeIndex(77) + first)
    fit = ReducedKMeans(3, n_init=1, random_state=0).fit(table.iloc[7:, :3].set_axis(table.index[:70]))
    with pytest.raises(ValueError, match="passive has 77 rows, but the fit has 70"):
        fit.describe(table[["rent"]])
