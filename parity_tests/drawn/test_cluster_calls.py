"""Drawn calls of pam, agnes and their relatives against live R, on ratings, repeated rows, factors and gaps.

PYCLUSTRD_CLUSTER_SEEDS=1000:3000 draws those tables in place of the first few.
"""

import os

import numpy as np
import pandas as pd
import pytest

from pyclustrd import (
    RRandom,
    agnes,
    clusGap,
    cmdscale,
    cutree,
    daisy,
    diana,
    kmeans,
    pam,
    princomp,
    promax,
    silhouette,
    varimax,
)
from pyclustrd.parity import Case, Mode, Verdict, check
from pyclustrd.rbase.medoids import VARIANTS
from pyclustrd.rbase.twins import METHODS

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SEEDS = range(*map(int, os.environ.get("PYCLUSTRD_CLUSTER_SEEDS", "0:12").split(":")))


def numbers(random):
    """Ratings in whole numbers or tenths, copies of a few rows, or plain noise, perhaps with names."""
    shape, kind = (random.integers(8, 70), random.integers(2, 7)), random.integers(4)
    values = random.integers(1, random.choice([4, 6, 8]), shape) / (10 if kind == 1 else 1)
    if kind >= 2:
        values = random.normal(size=shape)[
            random.integers(shape[0] // 2, size=shape[0]) if kind == 2 else ...
        ]
    if random.random() < 0.3:
        return values
    rows = [f"r{row}" for row in range(shape[0])] if random.random() < 0.5 else None
    return pd.DataFrame(values, rows, [f"v{column}" for column in range(shape[1])])


def with_gaps(table, random):
    """The first column stays whole, so that every pair of rows can be measured."""
    gaps = (random.random(table.shape) < random.choice([0, 0.15])) & (np.arange(table.shape[1]) > 0)
    return table.mask(gaps) if isinstance(table, pd.DataFrame) else np.where(gaps, np.nan, table)


def mixed(table, random):
    """A table with every kind of column, and a `type` for it."""
    draw = lambda count: random.integers(count, size=len(table))  # noqa: E731
    frame = pd.DataFrame(table).rename(columns=str)
    frame = frame.assign(
        kind=pd.Categorical(np.array(list("abc"))[draw(3)]),
        grade=pd.Categorical.from_codes(draw(4), list("wxyzq"), ordered=True),
        flag=pd.array(draw(3) == 0, "boolean"),
        bit=1.0 * draw(2),
        size=1.5 ** draw(9),
    )
    types = {
        str(random.choice(["asymm", "symm"])): "bit",
        str(random.choice(["ordratio", "logratio"])): "size",
    }
    return with_gaps(frame, random), types if random.random() < 0.7 else None


def dissimilarity_calls(random):
    table = numbers(random)
    measured = {"metric": str(random.choice(["euclidean", "manhattan"])), "stand": bool(random.integers(2))}
    frame, types = mixed(table, random)
    weights = random.integers(1, 4, frame.shape[1]) / random.choice([1, 3]) if random.integers(2) else None
    yield daisy, [table := with_gaps(table, random)], measured
    yield daisy, [frame], {"type": types, "weights": weights}
    for x, options in (table, measured), (daisy(frame, type=types, weights=weights), {}):
        count, method = int(random.integers(1, 7)), str(random.choice(METHODS))
        # R can go round for ever with the other two, which test_cluster.py has on a table without repeats.
        variant = str(random.choice([each for each in VARIANTS if not each.startswith("o_")]))
        starts = {"nstart": int(random.integers(1, 4))} if random.random() < 0.3 else {}
        yield pam, [x, count], {"variant": variant, "seed": int(random.integers(1000)), **starts, **options}
        flexible = {"par_method": 0.625} if method == "flexible" else {}
        yield agnes, [x], {"method": method, **flexible, **options}
        yield diana, [x], options
    labels = cutree(tree := diana(x), k=(count := int(random.integers(2, 6))))
    yield cutree, [tree], {"k": count}
    yield silhouette, [labels, x], {}
    yield silhouette, [3 * labels], {"data": frame}


def other_calls(random):
    table = numbers(random)
    gap = {"d_power": int(random.integers(1, 3)), "spaceH0": str(random.choice(["scaledPCA", "original"]))}
    function, options = (kmeans, {"nstart": 2, "iter_max": 30}) if random.integers(2) else (pam, {})
    yield clusGap, [table, function, 3, 3], {"seed": RRandom(int(random.integers(1000))), **gap, **options}
    flags = {name: bool(random.integers(2)) for name in ("eig", "add", "x_ret")}
    yield cmdscale, [daisy(mixed(table, random)[0])], flags
    noisy = table + random.normal(size=table.shape)  # equal eigenvalues would leave the axes to rounding
    yield princomp, [noisy], {"cor": bool(random.integers(2))}
    yield varimax, [noisy], {"normalize": bool(random.integers(2))}
    yield promax, [noisy], {"m": int(random.integers(2, 5))}


@pytest.mark.parametrize("calls", [dissimilarity_calls, other_calls])
def test_drawn_calls_give_rs_very_answer(live_r, calls):
    failures = []
    for seed in SEEDS:
        for function, arguments, keywords in calls(np.random.default_rng(seed)):
            outcome = check(Case.of_call("drawn", function, arguments, keywords), mode=Mode.LIVE)
            if outcome.verdict is not Verdict.IDENTICAL:
                failures.append(f"seed {seed}: {outcome.explain()}")
    assert not failures, f"{len(failures)} differ:\n" + "\n\n".join(failures[:8])
