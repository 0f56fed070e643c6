"""Drawn values survive Python, R, a recording and Python again, and no change to one leaf passes."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pyclustrd.parity import Mode, NamedArray, assert_same
from pyclustrd.parity.engine.code import Code, evaluate

TEXT = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=4) | st.just("NA")
INTEGERS = st.integers(-(2**31) + 1, 2**31 - 1)
TIMES = st.datetimes(dt.datetime(1800, 1, 1), dt.datetime(2200, 1, 1)).map(lambda time: time.replace(fold=0))
SPANS = st.timedeltas(dt.timedelta(days=-9999), dt.timedelta(days=9999))
NUMBERS = {
    "float64": st.floats(),
    "int64": INTEGERS,
    "bool": st.booleans(),
    "complex128": st.complex_numbers(),
}
SCALARS = st.one_of(*NUMBERS.values(), TEXT, st.dates(), TIMES, SPANS, st.just(pd.NA), st.binary(max_size=3))


def drawing(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=HealthCheck,
    )


def cells(elements, n):
    return st.lists(elements, min_size=n, max_size=n)


def names(n):
    return st.lists(TEXT.filter(bool), min_size=n, max_size=n, unique=True)


@st.composite
def arrays(draw, shape):
    kinds = NUMBERS | {"str": TEXT, "datetime64[D]": st.dates(), "datetime64[us]": TIMES}
    dtype = draw(st.sampled_from(list(kinds)))
    array = np.array(draw(cells(kinds[dtype], int(np.prod(shape)))), dtype).reshape(shape)
    if dtype in NUMBERS and array.size and draw(st.booleans()):
        return np.ma.MaskedArray(array, np.arange(array.size).reshape(shape) % 2 == 0)
    return array


@st.composite
def columns(draw, n):
    kind = draw(st.sampled_from(["number", "nullable", "text", "factor", "date", "time", "zoned"]))
    if kind in ("number", "nullable"):
        dtype = draw(st.sampled_from(["float64", "int64", "bool"]))
        values = np.array(draw(cells(NUMBERS[dtype], n)), dtype)
        holder = {"float64": pd.arrays.FloatingArray, "int64": pd.arrays.IntegerArray}.get(dtype)
        return values if kind == "number" else (holder or pd.arrays.BooleanArray)(values, np.arange(n) == 0)
    if kind == "factor":
        codes = draw(cells(st.integers(-1, 2), n))
        return pd.Categorical.from_codes(codes, draw(names(3)), ordered=draw(st.booleans()))
    if kind in ("text", "date"):
        elements = TEXT if kind == "text" else st.dates()
        return np.array([draw(elements), *draw(cells(elements | st.none(), n - 1))], object)
    times = pd.DatetimeIndex(np.array(draw(cells(TIMES | st.none(), n)), "datetime64[us]"))
    return (times if kind == "time" else times.tz_localize("UTC").tz_convert("Europe/Amsterdam")).array


@st.composite
def containers(draw):
    n, kind = draw(st.integers(2, 4)), draw(st.sampled_from(["array", "named", "series", "frame", "factor"]))
    if kind == "array":
        return draw(arrays(draw(st.sampled_from([(0,), (n,), (n, 1), (0, n), (n, 2), (2, n, 2)]))))
    if kind == "named":
        return NamedArray(draw(arrays((2, n, 1))), [draw(names(2)), draw(names(n)), None])
    if kind == "series":
        return pd.Series(draw(columns(n)), draw(names(n)))
    if kind == "factor":
        return pd.Categorical(draw(cells(TEXT, n)))
    return pd.DataFrame({name: draw(columns(n)) for name in draw(names(3))}, draw(st.none() | names(n)))


def nested(leaves, least=0):
    def holders(parts):
        # A list of nothing but scalars is R's vector, so each of these ends in NULL.
        lists = st.lists(parts, min_size=least, max_size=3).map(lambda items: [*items, None])
        return lists | st.dictionaries(TEXT.filter(bool), parts, min_size=least, max_size=3)

    return st.recursive(leaves, holders, max_leaves=6)


def assert_unchanged(back, sent):
    """By NumPy's and pandas' own tests, and not by those under test."""
    assert type(back) is type(sent)
    if isinstance(sent, dict):
        assert list(back) == list(sent)
        back, sent = list(back.values()), list(sent.values())
    if isinstance(sent, list):
        for pair in zip(back, sent, strict=True):
            assert_unchanged(*pair)
    elif isinstance(sent, NamedArray):
        assert back.names == sent.names
        assert_unchanged(back.values, sent.values)
    elif isinstance(sent, np.ndarray):
        assert (back.shape, back.dtype) == (sent.shape, sent.dtype)
        assert repr(back.tolist()) == repr(sent.tolist())  # a masked cell is None, and -0.0 is not 0.0
    elif isinstance(sent, pd.DataFrame | pd.Series | pd.Categorical):
        back, sent = pd.DataFrame(back), pd.DataFrame(sent)
        pd.testing.assert_frame_equal(back, sent, check_exact=True)
        assert [repr(list(back[name])) for name in back] == [repr(list(sent[name])) for name in sent]
    else:
        assert repr(back) == repr(sent)


def test_drawn_values_come_back_unchanged(live_r, tmp_path):
    @drawing(25)
    @given(st.lists(nested(SCALARS | containers() | st.none()), min_size=8, max_size=8))
    def survives(values):
        sent = [*values, None]
        code = Code.of("x", {"x": sent})
        for mode in (Mode.RECORD, Mode.RECORDED, Mode.LIVE):
            assert_unchanged(evaluate(code, tmp_path / "value.json", mode).result.unwrap(), sent)

    survives()


@st.composite
def sound_leaves(draw):
    """Leaves of which no `up_to` allows a change of one entry: tall, dense, and with no group of one row."""
    random, n = np.random.default_rng(draw(st.integers(0, 2**32))), draw(st.integers(2, 4))
    numbers = (
        random.uniform(1, 2, (2 * n, 2))
        * random.choice([-1, 1], (2 * n, 2))
        * 10.0 ** random.integers(-200, 200)
    )
    groups = random.permutation(np.arange(2 * n) // 2)
    words = np.array(list("abcd"))[groups]
    options = [
        numbers,
        numbers[:, 0] / np.abs(numbers).max(),
        pd.DataFrame(numbers).add_prefix("x"),
        groups,
        words,
        pd.Categorical(words),
        pd.DataFrame({"word": words, "group": groups, "share": random.uniform(size=2 * n)}),
        np.datetime64("2020-01-01") + groups,
    ]
    return draw(st.sampled_from(options) | SCALARS.filter(lambda value: value is not pd.NA and value != b""))


def changed(value, draw):
    """A copy in which one leaf is another."""
    if isinstance(value, dict | list | pd.DataFrame):
        key = draw(st.sampled_from(range(len(value)) if isinstance(value, list) else list(value)))
        copy = value.copy()
        copy[key] = changed(value[key].to_numpy() if isinstance(value, pd.DataFrame) else value[key], draw)
        return copy
    if isinstance(value, np.ndarray | pd.Categorical):
        at, copy = tuple(draw(st.integers(0, size - 1)) for size in value.shape), value.copy()
        if value.dtype.kind == "f":
            copy[at] = value[at] * draw(st.sampled_from([1 + 1e-4, -1, 0, np.nan]))
        else:
            copy[at] = draw(st.sampled_from([cell for cell in value if cell != value[at]]))
        return copy
    if isinstance(value, float | complex):
        return draw(st.sampled_from([pd.NA, value / 2 if 0 < abs(value.real) < np.inf else 1.0]))
    if isinstance(value, dt.date | dt.timedelta):
        step = dt.timedelta(days=1) if type(value) is dt.date else dt.timedelta(microseconds=1)
        return value - step if value == dt.date.max else value + step
    if isinstance(value, bool) or value is None:
        return not value
    return value - 1 if isinstance(value, int) else value + (b"x" if isinstance(value, bytes) else "x")


@drawing(150)
@given(nested(sound_leaves(), least=1), st.data())
def test_no_change_of_one_leaf_passes(value, data):
    free = {"axes": np.vander([1.0, 2.0, 4.0], 2), "groups": np.array([1, 1, 2])}
    theirs, ours = {"drawn": value, **free}, {"drawn": changed(value, data.draw), **free}
    for up_to in (None, "labels", "signs", "order", "rotation", "span"):
        assert_same(theirs, theirs, up_to=up_to)
        for pair in ((ours, theirs), (theirs, ours)):
            with pytest.raises(AssertionError, match=r"value\['drawn'\]"):
                assert_same(*pair, up_to=up_to)
