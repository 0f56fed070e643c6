import numpy as np
import pandas as pd
import pytest

from pyclustrd import dist, hclust

TREE = hclust(dist(pd.Series([0.0, 10, 1, 13], ["a", "$b$", "c", "d"])))


def feet(ax):
    return {text.get_text(): text.xy for text in ax.texts}


def test_leaves_stand_in_rs_order_and_hang_below_their_merges():
    assert feet(TREE.plot(hang=0.25)) == {"a": (0, -2), "c": (1, -2), "$b$": (2, 0), "d": (3, 0)}
    assert feet(TREE.plot(list("wxyz"), -1)) == {"w": (0, 0), "y": (1, 0), "x": (2, 0), "z": (3, 0)}
    assert feet(TREE.plot(labels=False)) == {}


def test_branches_reach_the_heights_and_a_cut_colours_them():
    [branches] = TREE.plot(k=2).collections
    assert [segment[-1, 1] for segment in branches.get_segments()] == [1, 1, 3, 3, 13, 13]
    assert len(np.unique(branches.get_colors(), axis=0)) == 2


def test_a_large_tree_is_folded():
    names = feet(hclust(dist(np.arange(4000) ** 1.1)).plot(leaves=2))
    assert sum(int(name.strip("()").replace(",", "")) for name in names) == 4000


def test_too_few_labels():
    with pytest.raises(ValueError, match="a name for each of the 4 rows"):
        TREE.plot(["a"])
