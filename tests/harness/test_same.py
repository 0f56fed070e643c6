"""`assert_same`: what it lets pass, what it fails, and the cause that it names."""

import datetime as dt
import itertools
import math
from collections import namedtuple
from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from pyclustrd.parity import NamedArray, Unconverted, assert_same
from pyclustrd.parity.same.walk import differences

M = np.random.default_rng(0).normal(size=(6, 3))
TURN = np.linalg.qr(np.random.default_rng(1).normal(size=(3, 3)))[0]
TABLE = pd.DataFrame(M, list("abcdef"), ["x", "y", "z"])
MIXED = pd.DataFrame({"word": ["a", "b", "a"], "group": [1, 2, 1], "size": [0.5, 1.5, 2.5]})
LABELS = np.array([1, 1, 2, 3, 3, 3])
AGES = np.array([1, 2, 2, 3, 4, 5])
GAPPED = np.vstack([M, np.full(3, np.nan)])
BY_TWO = MIXED.groupby(["word", "group"])["size"].sum()
NA = np.ma.masked_invalid([1, np.nan])


@dataclass
class Fit:
    data: float


@pytest.mark.parametrize(
    ("ours", "theirs", "options"),
    [
        (M * (1 + 5e-9), M, {}),
        ([1.0, 0.0], np.array([1, 2e-16]), {}),
        (np.array([3.0]), 3, {}),
        (M[:, :1], M[:, 0], {}),
        (M, TABLE, {}),
        (M.tolist(), TABLE, {}),
        (M[None], NamedArray(M[None], [["only"], None, None]), {}),
        ({"x": M[:, 0], "y": M[:, 1], "z": M[:, 2]}, TABLE, {}),
        (MIXED.to_numpy(), MIXED, {}),
        ({"b": 2, "a": 1}, pd.Series([1.0, 2.0], ["a", "b"]), {}),
        (namedtuple("Test", "p_value")(0.5), {"p.value": 0.5}, {}),
        ([np.nan, np.inf], np.array([np.nan, np.inf]), {}),
        ([1, None], NA, {}),
        (pd.Categorical([2, 1]), pd.Categorical(["2", "1"]), {}),
        ([2, 1], pd.Categorical(["2", "1"]), {}),
        (pd.Timestamp("2020-02-29"), dt.date(2020, 2, 29), {}),
        ({"a": 1, "b": None}, {"a": 1, "b": None}, {}),
        ({"a": 1}, {"a": 1, "call": Unconverted("call")}, {"ignore": "call"}),
        ({"a": {"b": 1, "c": 2}, "b": 3}, {"a": {"c": 2}, "b": 3}, {"ignore": ["a$b"]}),
        (MIXED.drop(columns="word"), MIXED, {"ignore": ["word"]}),
        (1.01, 1, {"rtol": 0.02}),
        (1e-20, 0, {"atol": 1e-12}),
        (list("xxyzzz"), LABELS, {"up_to": "labels"}),
        (MIXED.assign(group=[0, 7, 0]), MIXED, {"up_to": {"group": "labels"}}),
        (M * [1, -1, -1], TABLE, {"up_to": "signs"}),
        (-TABLE[["z", "x", "y"]], TABLE, {"up_to": "order"}),
        (M @ TURN * [1, 2, 3], TABLE, {"up_to": "span"}),
        (M @ TURN, TABLE, {"up_to": "rotation"}),
        (M * [1, 1e-6, 1e-7] @ TURN, M * [1, 1e-6, 1e-7], {"up_to": "rotation"}),
        (GAPPED @ TURN, GAPPED, {"up_to": "rotation"}),
        (M[:3] @ TURN, M[:3], {"up_to": "span"}),
        ({"a": M @ TURN, "b": 1e9 * M[:2] @ TURN}, {"a": M, "b": 1e9 * M[:2]}, {"up_to": "rotation"}),
        ({"a": M * [-1, 1, 1], "b": M[:, :2] * [-1, 1]}, {"a": M, "b": M[:, :2]}, {"up_to": "signs"}),
        (TABLE.assign(y=-TABLE.y, word="a"), TABLE.assign(word="a"), {"up_to": "signs"}),
        (TABLE.assign(y=-TABLE.y), TABLE, {"up_to": {"x": "signs", "y": "signs"}}),
        ({"k": 3 - LABELS, "c": -M[2::-1]}, {"k": LABELS, "c": M[:3]}, {"up_to": ("labels", "signs")}),
        (np.c_[LABELS - 1, 4 - LABELS], np.c_[LABELS, LABELS], {"up_to": "labels"}),
        ([1, np.nan], NA, {}),
        (np.nan, pd.NA, {}),
        (np.array([1e9 + 1, 0.5]), np.array([1e9, 0.5]), {}),
        (1e13 + 1, 1e13, {}),
        (math.factorial(25), 1.5511210043330986e25, {}),
        (pd.Series([1, 2]), pd.Series([1, 2], ["a", "b"]), {}),
        (pd.Series([1, 2], [1e5, 0.1 + 0.2]), pd.Series([1, 2], ["1e+05", "0.3"]), {}),
        ({4.0: 1, True: 2}, {"4": 1, "TRUE": 2}, {}),
        (pd.Categorical([4.0, 6.0]), pd.Categorical(["4", "6"]), {}),
        (pl.DataFrame({"x": [1, None]}), pd.DataFrame({"x": pd.array([1, None])}, ["4", "6"]), {}),
        (pa.array([1, None]), NA, {}),
        ({}, {}, {}),
        ([0, np.nan, 0, 1], [2, np.nan, 2, 1], {"up_to": "labels"}),
        ([0, np.nan, 0, 1], np.ma.masked_invalid([2, np.nan, 2, 1]), {"up_to": "labels"}),
        (BY_TWO, np.array([3, 1.5]), {}),
        ([], None, {}),
        (np.empty(0), np.empty(0, str), {"up_to": "signs"}),
        (MIXED[:0], MIXED[:0].astype(object), {}),
        (M[:3] @ TURN, M[:3], {"up_to": "rotation"}),
        ({"v": -M, "k": LABELS - 1}, {"v": M, "k": LABELS}, {"up_to": {"v": "signs", "k": "labels"}}),
    ],
)
def test_these_pass(ours, theirs, options):
    assert_same(ours, theirs, **options)


@pytest.mark.parametrize(
    ("ours", "theirs", "options", "message"),
    [
        ([0.9, 2e-12], np.array([0.9, 1e-12]), {}, r"at \[1\], ours is 2e-12 and theirs is 1e-12"),
        (2e-300, 1e-300, {}, "a relative error of 1"),
        (1e-20, 0, {}, "ours is 1e-20 and theirs is 0"),
        ([1, 10**12 + 1], np.array([1, 10**12]), {}, "ours is 1000000000001"),
        (10**9 + 1, 10**9, {}, "ours is 1000000001"),
        (pd.DataFrame({"n": [1e12], "p": [2e-9]}), pd.DataFrame({"n": [1e12], "p": [1e-9]}), {}, "'p'"),
        ({"a": [{"b": 1}]}, {"a": [{"b": 2}]}, {}, r"value\['a'\]\[0\]\['b'\]: ours is 1 and theirs is 2"),
        ({"a": 1}, {"a": 1, "b": None}, {}, r"\['b'\]: only theirs has this field"),
        ({"a": 1, "b": 2}, {"a": 1}, {}, "only ours has this field"),
        (Fit(1), {"data": 2}, {}, "ours is 1 and theirs is 2"),
        ({"f": Unconverted("function")}, {"f": Unconverted("function")}, {}, "function cannot be compared"),
        (True, 1, {}, "ours is True, theirs 1"),
        ("1", 1, {}, "ours is '1', theirs 1"),
        (None, 1, {}, "ours is None"),
        ([], [1], {}, "ours is a list of 0"),
        (np.ones(3), 1, {}, "ours is 3 numbers, theirs 1"),
        (np.inf, 1e308, {}, "ours is inf"),
        (1e308, np.inf, {}, "theirs is inf"),
        (TABLE.rename(index={"f": "g"}), TABLE, {}, "the rows of ours are named"),
        (MIXED[["size", "word", "group"]], MIXED, {}, "the columns are the same, in another order"),
        (MIXED.set_axis(list("abc")), MIXED.set_axis(list("abd")), {}, "the rows of ours are named"),
        (pd.Categorical(["a"], ordered=True), pd.Categorical(["a"]), {}, "only ours has ordered levels"),
        ([1, 1, 1, 3, 3, 3], LABELS, {"up_to": "labels"}, r"the partitions differ: at \[2\]"),
        ([1, 4, 2, 3, 3, 3], LABELS, {"up_to": "labels"}, "the partitions differ"),
        ({"k": LABELS, "n": [2, 1, 3]}, {"k": LABELS, "n": [2, 1, 4]}, {"up_to": "labels"}, r"\['n'\]"),
        ({"k": LABELS, "n": [2, 2]}, {"k": LABELS, "n": [3, 3]}, {"up_to": "labels"}, r"\['n'\]"),
        (np.abs(M), M, {"up_to": "signs"}, "with the best signs"),
        (M[:, ::-1], M, {"up_to": "signs"}, "the columns are in another order"),
        (M[:, [0, 0, 1]], M, {"up_to": "order"}, "with the best order"),
        (M[:, [0, 0, 1]], M, {"up_to": "rotation"}, "with the best rotation"),
        (M, M[:, [0, 0, 1]], {"up_to": "rotation"}, "with the best rotation"),
        (M[3:], M[:3], {"up_to": "rotation"}, "with the best rotation"),
        ({"v": M, "d": -2.0}, {"v": M, "d": 2.0}, {"up_to": "signs"}, "the sign is flipped"),
        (M[3:], M[:3], {"up_to": "span"}, "with the best span"),
        (M[:, [0, 0, 1]], M, {"up_to": "span"}, "with the best span"),
        ({"a": M @ TURN, "b": M}, {"a": M, "b": M}, {"up_to": "span"}, "with the best span"),
        ({"a": -M, "b": M[:, :2]}, {"a": M, "b": M[:, :2]}, {"up_to": "signs"}, "one alignment"),
        ({"a": M, "b": -M[:, 0]}, {"a": M, "b": M[:, 0]}, {"up_to": "signs"}, r"\['b'\]"),
        ([5, 6, 7], np.array([50, 62, 38]), {"up_to": "labels"}, "ours is 5 and theirs is 50"),
        (np.array([123456790.0]), 123456789, {}, "ours is 123456790"),
        (pd.Series([1, 2]), pd.Series([1, 2], ["4", "6"]), {}, "the rows of ours are named"),
        (pd.Series([1, 2], [0, 1]), pd.Series([1, 2], ["a", "b"]), {}, "the rows of ours are named"),
        (
            pd.Series([1, 2]).rename_axis("am"),
            pd.Series([1, 2], ["1", "2"]),
            {},
            "the rows of ours are named",
        ),
        (pd.Series([1], ["01"]), pd.Series([1], ["1"]), {}, "the rows of ours are named"),
        (pd.Categorical([0, 1]), pd.Categorical(["1", "2"]), {}, "the levels of ours are named"),
        ([1.0, 2.0], NA, {}, "ours is 2 and theirs is NA"),
        (np.empty((0, 2)), np.empty((0, 3)), {}, "ours is 0 x 2"),
        (MIXED[:0].drop(columns="word"), MIXED[:0], {}, "only theirs has this field"),
        (None, np.empty(0), {}, "ours is None"),
        ({1, 2}, np.array([1, 2]), {}, "cannot be compared"),
        (np.c_[LABELS, 10 * AGES + 1], np.c_[LABELS, 10 * AGES], {"up_to": "labels"}, "differ"),
        (pd.DataFrame({"n": 6.0 - AGES}), pd.DataFrame({"n": 1.0 * AGES}), {"up_to": "labels"}, "differ"),
        (MIXED.assign(group=[2, 1, 2]), MIXED, {"up_to": {"word": "labels"}}, "group"),
        ({"k": LABELS, "n": 6 - AGES}, {"k": 1.0 * LABELS, "n": AGES}, {"up_to": "labels"}, "'n'"),
        (np.array([["a", "b"], ["a", "c"]]), np.array([[1, 0.5], [1, 0.7]]), {"up_to": "labels"}, "differ"),
        ([0, np.nan, 0, 1], [2, 3, 2, 1], {"up_to": "labels"}, "the partitions differ"),
        # The usual causes.
        (LABELS - 1, LABELS, {}, "ours is off by one"),
        (4 - LABELS, LABELS, {}, 'Pass up_to="labels"'),
        (M * [1, -1, 1], M, {}, "signs of whole columns are flipped"),
        (M.T, M, {}, "ours is the transpose"),
        (M[:3].T, M[:3], {}, "ours is the transpose"),
        (M.ravel("F").reshape(6, 3), M, {}, "column by column"),
        (M.var(axis=0), M.var(axis=0, ddof=1), {}, "n against n - 1, with n = 6"),
        (np.arange(5000).std(), np.arange(5000).std(ddof=1), {}, "n against n - 1, with n = 5000"),
        (M[::-1], M, {}, "the rows are the same, in another order"),
        (pd.Categorical(["a"], ["a", "b"]), pd.Categorical(["a"], ["b", "a"]), {}, "levels are the same, in"),
        (NA, [1, np.nan], {}, "ours has NA where R has NaN"),
        (M @ TURN * [1, 2, 3], M, {"up_to": "rotation"}, 'See up_to="span"'),
        ({"a": -M, "b": M}, {"a": M, "b": M}, {"up_to": "signs"}, "one alignment holds for all fields"),
        ({"a": 4 - LABELS, "b": AGES}, {"a": LABELS, "b": AGES}, {"up_to": "labels"}, "name it in up_to"),
        (M.astype(np.float32), M, {}, "agree to four digits"),
        (100 * M, M, {}, "is 100 times theirs"),
    ],
)
def test_these_fail_and_say_why(ours, theirs, options, message):
    with pytest.raises(AssertionError, match=message):
        assert_same(ours, theirs, **options)


def test_the_differences_come_as_a_list_whatever_the_values():
    ours = {"fit": {"a": 1, "b": len, "c": M}, "d": "x"}
    found = differences(ours, {"fit": {"a": 2, "b": 1, "c": -M}}, up_to={"c": "signs", "absent": "labels"})
    assert {difference.route for difference in found} == {("fit", "a"), ("fit", "b"), ("d",)}
    assert str(found[-1]).startswith("value['fit']['a']: ours is 1 and theirs is 2")
    odd = [None, len, Fit, Fit(1), {1}, b"", "a\0", 10**400, [[1], [[2]]], M, MIXED, TABLE.x, NA, dt.time(1)]
    odd += [BY_TWO, pd.Series([5, 6]), pl.LazyFrame({"a": [1]}), NamedArray(M[None], [["a"], None, None])]
    for a, b in itertools.permutations(odd, 2):
        assert differences(a, b, up_to=("labels", "order")) or (a == b"" and b is None)
    assert differences(None, None) == []


def test_no_cause_is_made_up():
    for ours, theirs in [(M + np.eye(6, 3), M), (0.123, 0.456), (9, 12), ("a", "b")]:
        with pytest.raises(AssertionError) as failure:
            assert_same(ours, theirs)
        assert "cause" not in str(failure.value)


@pytest.mark.parametrize(
    ("value", "options", "message"),
    [
        ({"a": M}, {"up_to": {"b": "signs"}}, "up_to names 'b', which matches no field"),
        ({"a": M}, {"ignore": ["b"]}, "ignore names 'b', which matches no field"),
        (M, {"up_to": "sign"}, "up_to takes 'labels'"),
        (M, {"up_to": "labels"}, "applies to nothing"),
        ({"a": M}, {"ignore": ["a"]}, "nothing was compared"),
        (None, {}, "nothing was compared"),
        (M, {"rtol": np.nan}, "rtol must be"),
    ],
)
def test_a_check_that_would_mislead_is_an_error(value, options, message):
    with pytest.raises(ValueError, match=message):
        assert_same(value, value, **options)
