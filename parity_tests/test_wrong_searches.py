"""Ports whose search is wrong, and whose result is then fitted properly, so that it passes its audit.

The tables are ratings, factors and repeated rows, on which R's own answer often hangs on rounding.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pyclustrd import kmeans
from pyclustrd.parity import Mode, check

from .examples import ALL_THIRDS, ECO, call

RATINGS = (ECO.iloc[:40, :4].rank() // 9 + 1).reset_index(drop=True)
COARSE = (ECO.iloc[:, :3].rank() // 26).reset_index(drop=True)
REPEATED = ECO.iloc[np.arange(42) % 17, 4:9].reset_index(drop=True)
FACTORS = ALL_THIRDS.iloc[:30, 2:5].reset_index(drop=True)
MODEL = {"nclus": 5, "ndim": 2, "nstart": 1}
CALLS = {
    "rkm-beside-a-tie": call("cluspca", COARSE, 37, **MODEL | {"nclus": 7}),
    "fkm-ratings": call("cluspca", RATINGS, **MODEL, method="FKM"),
    "rkm-repeated": call("cluspca", REPEATED, **MODEL),
    "clusca": call("clusmca", FACTORS, **MODEL),
    "ifcb": call("clusmca", FACTORS, **MODEL, method="iFCB"),
    "mcak": call("clusmca", FACTORS, **MODEL, method="MCAk"),
    "kmeans-ratings": call("kmeans", RATINGS, centers=5, nstart=2),
    "kmeans-repeated": call("kmeans", REPEATED, centers=5, nstart=2),
    "cdpca-ratings": call("CDpca", RATINGS, 3, P=5, Q=2, r=2),
    "cdpca-repeated": call("CDpca", REPEATED, P=4, Q=2, r=2),
}


def codes(data):
    return data.apply(lambda column: column.cat.codes if column.dtype == "category" else column).astype(float)


def in_order(order):
    return lambda fit, data: np.asarray(fit(data.iloc[order(data)]))[np.argsort(order(data))]


def by_distinct_rows(fit, data):
    rows = codes(data).groupby(list(data), sort=False).ngroup()
    return np.asarray(fit(data[~rows.duplicated()]))[rows]


# Each gives clusters, from `fit`, which runs the right port on any data and with any change of the call.
SEARCHES = {
    "without-the-last-column": lambda fit, data: fit(data.iloc[:, :-1]),
    "with-a-column-twice": lambda fit, data: fit(data.assign(again=data.iloc[:, 0])),
    "rows-reversed": in_order(lambda data: np.arange(len(data))[::-1]),
    "rows-sorted": in_order(lambda data: np.lexsort(codes(data).to_numpy().T)),
    "distinct-rows-only": by_distinct_rows,
    "the-next-seed": lambda fit, data: fit(data, seed=2),
    "more-starts": lambda fit, data: fit(data, nstart=20),
    "kmeans-of-the-codes": lambda fit, data: kmeans(codes(data), np.max(fit(data)), seed=5).cluster,
}
# Where no clusters can be handed to the port, the search is changed through its own arguments.
CHANGES = {
    "kmeans": {name: {"algorithm": name} for name in ("Lloyd", "MacQueen")},
    "CDpca": {
        "the-next-seed": {"seed": 2},
        "one-run": {"r": 1},
        "one-step": {"maxit": 1},
        "stops-early": {"tol": 20},
        "spectral-start": {"SDPinitial": True},
    },
}


def refitted(port, search):
    def wrong(data, **arguments):
        labels = np.asarray(search(lambda table, **changes: port(table, **arguments | changes).cluster, data))
        if "centers" in arguments:
            return port(data, **arguments | {"centers": pd.DataFrame(data).groupby(labels).mean()})
        fit = port(data, **arguments | {"nstart": 1, "smartStart": labels})
        return replace(fit, nstart=arguments["nstart"])

    return wrong


def changed(port, changes):
    return lambda data, **arguments: replace(port(data, **arguments | changes), seed=arguments["seed"])


def wrong_ports(case):
    port, name = case.definition.port, case.function_name
    searches = {} if name == "CDpca" else {how: refitted(port, search) for how, search in SEARCHES.items()}
    return searches | {how: changed(port, changes) for how, changes in CHANGES.get(name, {}).items()}


@pytest.mark.parametrize("name", CALLS)
def test_no_wrong_search_passes(name, live_r, remembering_r, tmp_path, record_property):
    case, recording, found, reached_by_r = CALLS[name], tmp_path / "call.json", [], []
    right = check(case, mode=Mode.LIVE)
    assert right.passed, right.explain()
    for how, port in wrong_ports(case).items():
        wrong = replace(case, function=replace(case.definition, port=port))
        live, recorded = (check(wrong, recording, mode=mode) for mode in (Mode.RECORD, Mode.RECORDED))
        assert live.our_error is None and all(each.passed for each in live.audit), live.explain()
        assert recorded.verdict is live.verdict
        if case.compare(live.ours, right.ours).rand == 1:
            continue
        if any(case.compare(live.ours, answer).rand == 1 for answer in remembering_r.values()):
            reached_by_r.append(how)  # on nudged data, so these clusters are as much R's as any
        else:
            found.append(live.verdict.value)
            assert not live.passed, f"{how}: {live.explain()}"
    assert len(found) >= 4  # and so 40 or more in all
    assert len(reached_by_r) <= 1
    record_property("verdicts", (found, reached_by_r))
