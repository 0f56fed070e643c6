"""pam, agnes and their relatives against R: options that the drawn calls leave out, and wrong ports."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from pyclustrd import (
    RRandom,
    agnes,
    cmdscale,
    cutree,
    daisy,
    diana,
    dist,
    fviz_nbclust,
    hclust,
    kmeans,
    pam,
    princomp,
    scale,
    silhouette,
    varimax,
)
from pyclustrd.parity import Case, Mode, Verdict, check
from pyclustrd.parity.engine.baselines import check_baseline
from pyclustrd.parity.engine.judging import judge
from pyclustrd.parity.r.values import fields_of
from pyclustrd.rbase.medoids import VARIANTS

from .examples import FEW, IDENTICAL, KNOWN, MIXED, SMALL
from .heavy import fall_back_on_recordings

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
RATINGS = RRandom(1).sample(5, 3000, replace=True).reshape(600, 5)
IRIS = scale(load_iris().data)


def live(function, *arguments, **keywords):
    return check(Case.of_call("live", function, arguments, keywords), mode=Mode.LIVE)


@pytest.mark.parametrize(
    ("table", "function", "options"),
    [
        pytest.param(IRIS, kmeans, {"method": "wss"}, id="help-page-wss"),
        pytest.param(IRIS, kmeans, {"method": "silhouette"}, id="help-page-silhouette"),
        pytest.param(RATINGS[:50], pam, {"k_max": 5, "metric": "manhattan"}, id="pam"),
        pytest.param(FEW, pam, {"method": "wss", "k_max": 4, "diss": dist(FEW, "manhattan")}, id="diss"),
        pytest.param(SMALL.mask(SMALL.max() == SMALL), pam, {"k_max": 4}, id="gaps"),
        pytest.param(SMALL, kmeans, {"method": "gap_stat", "nboot": 4, "spaceH0": "original"}, id="gap"),
        pytest.param(
            IRIS,
            kmeans,
            {"method": "gap", "nboot": 3, "spaceH0": "original", "nstart": 2, "maxSE": {"SE_factor": 2}},
            id="rule",
        ),
    ],
)
def test_fviz_nbclust(parity, assert_identical, monkeypatch, table, function, options):
    fall_back_on_recordings(parity, monkeypatch)
    assert_identical(parity.check(fviz_nbclust, table, function, seed=RRandom(123), **options))


def test_many_ratings_have_rs_medoids_and_trees(live_r, assert_identical):
    """More rows than a tile holds, or a window of candidates."""
    distinct = np.unique(RATINGS, axis=0)  # with repeats, two of R's variants need not end
    assert_identical(
        *(live(pam, distinct, 7, variant=variant, seed=1) for variant in VARIANTS),
        live(pam, RATINGS, 9, stand=True),
        live(agnes, RATINGS, method="ward"),
        live(diana, RATINGS, metric="manhattan"),
    )


def test_rarer_arguments(live_r, assert_identical):
    dependent = SMALL.assign(total=SMALL.sum(axis=1))
    assert_identical(
        live(pam, FEW, 1),
        live(pam, FEW, 2.5, cluster_only=True),
        live(pam, MIXED, 3, keep_diss=False, keep_data=False),
        live(pam, FEW.assign(same=2.0), 3, stand=True),
        live(pam, dist(FEW).as_matrix(), 3, diss=True, keep_diss=True),
        live(agnes, dist(FEW).values, diss=True),
        live(agnes, FEW[:2]),
        live(diana, np.ones((4, 2)), stop_at_k=2),
        live(daisy, FEW.assign(same=2.0), stand=True),
        live(daisy, MIXED.assign(name=list("abc") * 10, always=True), "manhattan"),
        live(daisy, np.array([[1, np.nan], [np.nan, 2], [3, 4]])),
        live(hclust, daisy(MIXED), "average"),
        live(cutree, diana(FEW), k=[2, 3]),
        live(silhouette, pam(FEW, 3), dist(FEW)),
        live(silhouette, pd.Series([5, 0, 5, 0, -1, 0, 5, 5], FEW.index), dmatrix=dist(FEW).as_matrix()),
        live(cmdscale, dist(FEW).as_matrix(), k=3, list=True),
        live(princomp, scale(SMALL), subset=np.arange(30) != 2, scores=False, fix_sign=False),
        live(princomp, scale(SMALL)),
        live(princomp, dependent, cor=True),
        live(princomp, covmat=SMALL.cov()),
        live(varimax, FEW, eps=1e-10),
        live(varimax, FEW.iloc[:, :1]),
    )


@pytest.mark.parametrize(
    ("name", "like_r"),
    [
        ("daisy-types", lambda data, **_: replace(daisy(pooled(data), "gower"), Types=["I", "T", "T"])),
        (
            "ignored-metric",
            lambda data, **_: replace(tree := agnes(data), diss=replace(tree.diss, Metric="manh")),
        ),
        ("ignored-distances", lambda data, **_: {"value": silhouette(data)}),
    ],
)
def test_a_port_that_repeats_rs_fault_fails(live_r, name, like_r):
    case = replace(KNOWN[name], function=replace(KNOWN[name].definition, port=like_r))
    outcome = judge(case, case.run_r(), live=True)
    assert outcome.comparison.passed and outcome.verdict is Verdict.MISMATCH


def pooled(data):
    """The last two columns, ranked among each other."""
    return data.iloc[:, :1].join(data.iloc[:, 1:].stack().rank(method="dense").unstack()[data.columns[1:]])


def test_a_refusal_needs_its_evidence(live_r):
    def refusing(data, **arguments):
        raise ValueError("no")

    assert live(agnes, FEW, metric="gower").difference == "ignored-metric"
    assert live(cmdscale, FEW[:3]).difference == "improper-distances"
    for name in ("pam", "agnes", "diana", "silhouette", "cmdscale"):
        case = replace(IDENTICAL[name], function=replace(IDENTICAL[name].definition, port=refusing))
        assert judge(case, case.run_r(), live=True).verdict is Verdict.MISMATCH


@pytest.mark.parametrize(("name", "field"), [("scale", "x"), ("cutree", "cluster"), ("pam", "clustering")])
def test_lost_or_changed_names_fail(name, field):
    case = IDENTICAL[name]
    right = fields_of(case.run_port())
    assert case.compare(right, right).passed
    for wrong in right[field].to_numpy(), right[field].reset_index(drop=True), right[field].rename(str.lower):
        assert [check.name for check in case.compare({**right, field: wrong}, right).failures] == [field]


def test_only_a_call_that_draws_needs_a_seed():
    Case.of_call("fine", pam, [FEW, 3], {"variant": "faster", "medoids": [1, 2, 3]})
    for options in {"variant": "faster"}, {"nstart": 2}, {"medoids": "random"}:
        with pytest.raises(ValueError, match="pass seed="):
            Case.of_call("unseeded", pam, [FEW, 3], options)


def test_r_cannot_be_handed_a_python_function():
    with pytest.raises(TypeError, match="R cannot run"):
        replace(IDENTICAL["clusGap"], arguments={"FUNcluster": lambda x, k: kmeans(x, k)}).run_r()


def test_a_baseline_keeps_the_table_of_fviz_nbclust(tmp_path):
    case = IDENTICAL["fviz_nbclust"]
    assert check_baseline(case, tmp_path / "base.json", update=True).passed
    assert "clusters" in (tmp_path / "base.json").read_text(encoding="utf-8")
    assert check_baseline(IDENTICAL["pam"], tmp_path / "pam.json", update=True).passed
