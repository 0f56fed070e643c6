"""Strategies for calls of the ported functions. A table is drawn as a short recipe, which shrinks well."""

from dataclasses import dataclass

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from pyclustrd import RRandom, scale
from pyclustrd.parity import Case

KINDS = (
    *("planted", "structureless", "correlated", "badly scaled", "standardised"),
    *("integer", "likert", "duplicated", "wide"),
)


def is_long():
    return settings.get_current_profile_name() == "long"


def drawing(quick, long):
    """`quick` fixed examples or, under --hypothesis-profile=long, `long` ones by --hypothesis-seed."""
    return settings(
        max_examples=long if is_long() else quick,
        derandomize=not is_long(),
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


@dataclass(frozen=True)
class Table:
    kind: str
    n_rows: int
    n_columns: int
    seed: int

    def values(self):
        random, shape = np.random.default_rng(self.seed), (self.n_rows, self.n_columns)
        values = random.normal(size=shape)
        if self.kind != "structureless":
            centres = 2 * random.normal(size=(random.integers(2, 6), self.n_columns))
            centres[:, 1 + self.n_columns // 2 :] = 0
            values += centres[random.integers(len(centres), size=self.n_rows)]
        if self.kind == "correlated":
            values = 0.3 * values + random.normal(size=(self.n_rows, 1)) * random.normal(size=self.n_columns)
        elif self.kind == "badly scaled":
            values = (values + random.uniform(-20, 20, self.n_columns)) * 10 ** random.uniform(
                -2, 3, shape[1]
            )
        elif self.kind in ("integer", "likert"):
            values = np.round(10 * values + 50) if self.kind == "integer" else np.round(values + 3).clip(1, 5)
            values[0, np.ptp(values, axis=0) == 0] -= 1
        elif self.kind == "standardised":
            values = scale(values)
        elif self.kind == "duplicated":
            values[self.n_rows * 2 // 3 :] = values[: self.n_rows - self.n_rows * 2 // 3]
        return values


@dataclass(frozen=True)
class Call:
    function: str
    table: Table
    arguments: dict
    seed: int | None
    as_stream: bool = False

    def case(self):
        seed = RRandom(self.seed) if self.as_stream else self.seed
        return Case(self.table.kind, self.function, self.table.values(), self.arguments, seed)


def mostly(usual, *others):
    """`usual` three times in four."""
    return st.sampled_from([usual] * 3 * len(others) + list(others))


@st.composite
def tables(draw, rows, fewest_columns):
    kind = draw(st.sampled_from(KINDS if rows[0] < 20 else KINDS[:-1]))
    n_rows = draw(st.integers(rows[0], 20) if kind == "wide" else st.integers(*rows))
    n_columns = draw(st.integers(n_rows, 24) if kind == "wide" else st.integers(fewest_columns, 9))
    return Table(kind, n_rows, n_columns, draw(st.integers(0, 2**31)))


SEEDS = st.integers(-(2**31) + 1, 2**31 - 1)


@st.composite
def models(draw):
    return {
        **draw(
            st.sampled_from(
                [{"method": "RKM"}, {"method": "FKM"}] * 3 + [{"alpha": a} for a in (0.2, 0.45, 0.75, 1)]
            )
        ),
        "center": draw(mostly(True, False)),
        "scale": draw(mostly(True, False)),
        "nstart": draw(st.integers(1, 3)),
    }


@st.composite
def cluspca_calls(draw, rows=(10, 80)):
    table, nclus = draw(tables(rows, 2)), draw(st.integers(2, 7))
    arguments = {
        "nclus": nclus,
        "ndim": draw(st.integers(1, min(table.n_columns, nclus - 1))),
        **draw(models()),
    }
    if arguments["ndim"] > 1:
        arguments["rotation"] = draw(st.sampled_from(["none", "none", "varimax", "promax"]))
    if draw(mostly(False, True)):
        arguments["smartStart"] = [1 + row % nclus for row in range(table.n_rows)]
    return Call("cluspca", table, arguments, draw(SEEDS))


@st.composite
def cdpca_calls(draw, rows=(10, 80)):
    table = draw(tables(rows, 3))
    arguments = {
        "P": draw(st.sampled_from([3, 4, 5, 6, 7] * 2 + [2])),  # with two, every move of a variable is a tie
        "Q": draw(st.integers(2, min(table.n_columns - 1, 5))),
        "SDPinitial": draw(mostly(False, True)),
        "tol": draw(mostly(1e-5, 0.1)),
        "maxit": draw(mostly(100, 2)),
        "r": draw(st.integers(1, 3)),
    }
    if draw(mostly(False, True)):
        arguments["class_"] = [1 + row % 3 for row in range(table.n_rows)]
    return Call("CDpca", table, arguments, draw(SEEDS))


def distinct(low, high):
    return st.lists(st.integers(low, high), min_size=1, max_size=2, unique=True)


@st.composite
def tuneclus_calls(draw, rows=(10, 80)):
    table, clusters = draw(tables(rows, 2)), draw(distinct(2, 6))
    arguments = {
        "nclusrange": clusters,
        "ndimrange": draw(distinct(1, min(table.n_columns, max(clusters) - 1))),
        "criterion": draw(st.sampled_from(["asw", "ch", "crit"])),
        "dst": draw(st.sampled_from(["full", "low"])),
        "rotation": draw(mostly("none", "varimax", "promax")),
        **draw(models()),
    }
    return Call("tuneclus", table, arguments, draw(SEEDS), draw(mostly(False, True)))


@st.composite
def bootstrap_calls(draw, function, rows):
    table, clusters = draw(tables(rows, 2)), draw(distinct(2, 5))
    arguments = {
        **({"nclusrange": clusters} if function == "global_bootclus" else {"nclus": clusters[0]}),
        "ndim": draw(st.none() | st.integers(1, min(table.n_columns, min(clusters) - 1))),
        "nboot": draw(st.integers(1, 2)),
        **draw(models()),
    }
    return Call(function, table, arguments, draw(SEEDS), draw(mostly(False, True)))


def global_calls(rows):
    return bootstrap_calls("global_bootclus", rows)


def local_calls(rows):
    return bootstrap_calls("local_bootclus", rows)


@st.composite
def kmeans_calls(draw, rows):
    arguments = {
        "centers": draw(st.integers(1, 10)),
        "iter_max": draw(mostly(10, 1, 100)),
        "nstart": draw(st.integers(1, 4)),
        "algorithm": draw(mostly("Hartigan-Wong", "Lloyd", "MacQueen")),
    }
    return Call("kmeans", draw(tables(rows, 1)), arguments, draw(SEEDS), draw(mostly(False, True)))


@st.composite
def prcomp_calls(draw, rows):
    arguments = {
        **{name: draw(st.booleans()) for name in ("center", "scale")},
        "retx": draw(mostly(True, False)),
        "tol": draw(mostly(None, 0.01, 0.5)),
        "rank": draw(mostly(None, 1, 3, 30)),
    }
    return Call("prcomp", draw(tables(rows, 1)), arguments, None)
