"""scale, dist, hclust and cutree against R, where many distances are equal."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage

from pyclustrd import RRandom, cutree, datasets, dist, hclust, scale
from pyclustrd.parity import Case, Mode, Verdict, check
from pyclustrd.parity.engine.audits import audit
from pyclustrd.parity.engine.checks import STRICT
from pyclustrd.parity.engine.declaration import function_named
from pyclustrd.parity.engine.recordings import RecordingError
from pyclustrd.rbase.agglomeration import METHODS
from pyclustrd.rbase.distances import METRICS


def answers(n_rows, n_items):
    return RRandom(1).sample(5, n_rows * n_items, replace=True).reshape(n_rows, n_items)


ANSWERS = pd.DataFrame(answers(30, 4), [f"person {row}" for row in range(30)], list("abcd"))
GAPS = (ANSWERS - 2).mask(np.arange(120).reshape(30, 4) ** 2 % 7 < 2)[:14]
TREE = hclust(dist(ANSWERS), "average")


@pytest.mark.parametrize("method", METRICS)
def test_dist_with_zeros_and_gaps(parity, assert_identical, method):
    assert_identical(parity.check(dist, GAPS, method, p=3))


@pytest.mark.parametrize("method", METHODS)
def test_hclust(parity, assert_identical, method):
    assert_identical(parity.check(hclust, dist(ANSWERS), method=method))


@pytest.mark.parametrize(
    "cut", [{"k": 4}, {"k": range(1, 31, 29)}, {"h": 2}, {"h": [-1, 1, 99]}], ids=["k", "ks", "h", "hs"]
)
def test_cutree(parity, assert_identical, cut):
    assert_identical(parity.check(cutree, TREE, **cut))


def test_the_smallest_and_the_barest_input(parity, assert_identical):
    assert_identical(
        parity.check(dist, [1.5, 4], "euclidian"),
        parity.check(dist, ANSWERS[:1]),
        parity.check(hclust, dist([1.5, 4]), "ward"),
        parity.check(hclust, np.array([3.0, 1, 2]), "av", [2, 1, 5]),
        parity.check(cutree, hclust(dist([1.5, 4])), 2),
        parity.check(cutree, hclust(dist(ANSWERS.reset_index(drop=True))), 3),
    )


@pytest.mark.parametrize("method", ["single", "ward.D"])
def test_negative_dissimilarities(parity, assert_identical, method):
    assert_identical(parity.check(hclust, -(dist(ANSWERS, "manhattan") - 4), method))


def test_a_choice_in_other_letters(parity):
    assert parity.check(hclust, dist(ANSWERS[:5]), "Ward.D2").verdict is Verdict.KNOWN
    assert parity.check(dist, ANSWERS[:5], "Manhattan").verdict is Verdict.KNOWN


@pytest.mark.parametrize("options", [{}, {"center": False}, {"center": [1, 2, 3, 4], "scale": [2, 2, 1, 3]}])
def test_scale_has_every_bit_of_rs(live_r, options):
    for table in (GAPS, answers(2000, 4), datasets.economies().iloc[:, :4]):
        outcome = check(Case("bits", "scale", table, options), mode=Mode.LIVE)
        assert outcome.passed, outcome.explain()
        np.testing.assert_array_equal(outcome.ours["x"], outcome.theirs.value["value"])


def test_every_linkage_on_2000_rows_of_answers(live_r):
    """R starts from the answers, so this holds `scale` and `dist` to R's rounding too."""
    table = answers(2000, 12)
    theirs = live_r.call(
        function_named("hclust").wrapper.with_name("every_tree.R"), {"data": table}, None
    ).unwrap()
    for form, d in {"raw": dist(table), "scaled": dist(scale(table))}.items():
        for method in METHODS:
            tree = hclust(d, method)
            for field, value in theirs[form][method].items():
                np.testing.assert_array_equal(getattr(tree, field), value, err_msg=f"{form} {method} {field}")


def faults(case, result):
    return [check.name for check in audit(case, result, STRICT) if not check.passed]


def test_another_choice_among_ties_is_sound_but_is_not_rs(parity):
    d = dist(ANSWERS)
    merges = linkage(d, "average")
    pairs = merges[:, :2].astype(int)
    leaves = [[row + 1] for row in range(30)]
    for left, right in pairs:
        leaves.append(leaves[left] + leaves[right])
    merge = np.where(pairs < 30, -pairs - 1, pairs - 29)
    other = replace(TREE, merge=merge, height=merges[:, 2], order=np.array(leaves[-1]))
    outcome = parity.check(hclust, d, "average")
    assert faults(outcome.case, other) == []
    assert not outcome.case.compare(other, outcome.theirs).passed


def test_the_audit_sees_a_merge_that_is_not_the_closest():
    d = dist([0, 1, 10, 13])
    hasty = replace(hclust(d), merge=np.array([[-3, -4], [-1, -2], [1, 2]]), height=np.array([3.0, 1, 13]))
    assert faults(Case("hasty", "hclust", d), replace(hasty, order=np.array([3, 4, 1, 2]))) == ["merge"]


def test_a_recording_knows_its_tree(live_r, tmp_path):
    check(Case("cut", "cutree", TREE, {"k": 3}), tmp_path / "cut.json", mode=Mode.RECORD)
    other = Case("cut", "cutree", hclust(dist(2 * ANSWERS), "average"), {"k": 3})
    with pytest.raises(RecordingError, match="stale"):
        check(other, tmp_path / "cut.json", mode=Mode.RECORDED)
