"""The functions of R's cluster package and their relatives, against R, scikit-learn and kmedoids."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances, silhouette_samples

import pyclustrd as port
from benchmarks.data import generated, with_labels
from benchmarks.measure import duration, in_r, run, timed
from pyclustrd.core.arrays import Floats

Row = dict[str, Any]


class Call(NamedTuple):
    """A call on each side, and the numbers of its result that are compared."""

    in_r: str
    r_values: str
    ours: Callable[[Any], Any]
    values: Callable[[Any], Any]


def _tree(tree: Any) -> Floats:
    return np.concatenate([tree.merge.T.ravel(), tree.height, tree.order])


def _medoids(fit: Any) -> Floats:
    return np.concatenate([fit.id_med, fit.clustering, fit.objective, fit.silinfo.widths["sil_width"]])


def _mixed(table: Floats) -> pd.DataFrame:
    """The first two columns become factors."""
    return pd.DataFrame(table).assign(a=pd.Categorical(table[:, 0] > 2), b=pd.Categorical(table[:, 1] > 3))


_TREE, _MEDOIDS = "c(merge, height, order)", "c(id.med, clustering, objective, silinfo$widths[, 3])"
_MIXED = (
    "M <- cbind(x, a = factor(X[, 1] > 2), b = factor(X[, 2] > 3)); D <- dist(X); L <- seq_len(nrow(X)) %% 5"
)
_CALLS = {
    "pam": Call("pam(X, 8)", f"with(r, {_MEDOIDS})", lambda on: port.pam(on.X, 8), _medoids),
    "faster": Call(
        'pam(D, 8, variant = "faster")',
        f"with(r, {_MEDOIDS})",
        lambda on: port.pam(on.D, 8, variant="faster", seed=1),
        _medoids,
    ),
    "agnes": Call("agnes(X)", f"with(r, {_TREE})", lambda on: port.agnes(on.X), _tree),
    "ward": Call(
        'agnes(D, method = "ward")', f"with(r, {_TREE})", lambda on: port.agnes(on.D, method="ward"), _tree
    ),
    "diana": Call("diana(X)", f"with(r, {_TREE})", lambda on: port.diana(on.X), _tree),
    "daisy": Call("daisy(M)", "r", lambda on: port.daisy(on.M), np.asarray),
    "silhouette": Call(
        "silhouette(L, D)", "r", lambda on: port.silhouette(on.L, on.D), lambda r: r.to_numpy().T
    ),
    "gap": Call(
        "clusGap(X, kmeans, 8, B = 50, nstart = 10, iter.max = 30)",
        "r$Tab",
        lambda on: port.clusGap(on.X, port.kmeans, 8, B=50, nstart=10, iter_max=30, seed=1),
        lambda r: r.Tab.to_numpy().T,
    ),
    "gap of pam": Call(
        "clusGap(X, pam, 6, B = 20)",
        "r$Tab",
        lambda on: port.clusGap(on.X, port.pam, 6, B=20, seed=1),
        lambda r: r.Tab.to_numpy().T,
    ),
    **{
        method: Call(
            f'fviz_nbclust(X, kmeans, "{method}", iter.max = 30)',
            "r$data$y",
            lambda on, method=method: port.fviz_nbclust(on.X, port.kmeans, method, iter_max=30, seed=1),
            lambda r: r.data["y"],
        )
        for method in ("wss", "silh")
    },
    "cmdscale": Call("cmdscale(D)", "abs(r)", lambda on: port.cmdscale(on.D), lambda r: np.abs(r.T)),
    "princomp": Call(
        "princomp(X, cor = TRUE)", "r$scores", lambda on: port.princomp(on.X, True), lambda r: r.scores.T
    ),
    "varimax": Call("varimax(X - 3)", "r$rotmat", lambda on: port.varimax(on.X - 3), lambda r: r.rotmat.T),
    "promax": Call("promax(X - 3)", "r$rotmat", lambda on: port.promax(on.X - 3), lambda r: r.rotmat.T),
}
_TABLES = {
    ("ratings", 60, 6): list(_CALLS),
    ("planted", 500, 6): ["gap", "gap of pam"],
    ("ratings", 1500, 9): ["agnes", "ward", "diana", "wss", "silh", "cmdscale", "varimax", "promax"],
    ("planted", 1500, 7): ["agnes", "diana"],
    ("planted", 3000, 7): ["pam", "faster", "wss", "silh"],
    ("ratings", 3000, 9): ["pam", "faster", "daisy", "silhouette", "princomp"],
}
# R's clock counts milliseconds, so a quick call is repeated. Its first run is not timed unless it is slow.
_TIMED = """{{
  once <- function() {{ set.seed(1); {call} }}
  seconds <- system.time(r <- once())[["elapsed"]]
  if (seconds < 0.5) {{
    repeats <- 0
    began <- Sys.time()
    while ((seconds <- as.numeric(Sys.time() - began)) < 0.2) {{ once(); repeats <- repeats + 1 }}
    seconds <- seconds / repeats
  }}
  c(seconds, length({values}), {values})
}}"""


class _Inputs(NamedTuple):
    X: Floats
    M: pd.DataFrame
    D: Any
    L: Any


def _table(kind: str, n_rows: int, n_columns: int) -> Floats:
    table = generated(n_rows, n_columns, planted=True)
    return np.round(table + 3).clip(1, 5) if kind == "ratings" else table


def _agreement(ours: Any, theirs: Floats) -> str:
    ours = np.ravel(ours)
    if np.array_equal(ours, theirs):
        return "the same bits"
    if ours.shape != theirs.shape:
        return "DIFFERS"
    gap = np.abs(ours - theirs).max() / np.abs(theirs).max()
    return f"within {gap:.0e}" if gap < 1e-9 else f"DIFFERS by {gap:.0e}"


def cluster_in_r() -> Iterator[Row]:
    """`pam`, `agnes`, `clusGap` and their relatives: the same call in R"""
    for (kind, *shape), names in _TABLES.items():
        table = _table(kind, *shape)
        inputs = _Inputs(table, _mixed(table), port.dist(table), np.arange(1, len(table) + 1) % 5)
        calls = [_CALLS[name] for name in names]
        timings = ", ".join(_TIMED.format(call=call.in_r, values=call.r_values) for call in calls)
        packages = "library(cluster)" + ("; library(factoextra)" if "wss" in names else "")
        warm_up = "; fviz_nbclust(X[1:30, ], kmeans, k.max = 3)" if "wss" in names else ""
        found = in_r(table, f"list(values = c({timings}))", f"{{ {packages}; {_MIXED}{warm_up} }}").values
        for call in calls:
            (theirs, count), found = found[:2], found[2:]
            expected, found = np.split(found, [int(count)])
            call.ours(inputs)
            ours, result = timed(partial(call.ours, inputs), 25 if len(table) < 100 else 3)
            yield {
                "data": "{} {:,} x {}".format(kind, *shape),
                "call": f"`{call.in_r}`",
                "pyclustrd": duration(ours),
                "R": duration(theirs),
                "times faster": round(theirs / ours, 1),
                "against R's answer": _agreement(call.values(result), expected),
            }


def cluster_in_python() -> Iterator[Row]:
    """`silhouette` and `pam` from data, against scikit-learn and kmedoids"""
    import kmedoids

    for shape in (300, 6), (5000, 12), (5000, 100), (20_000, 8):
        table, labels = with_labels(*shape, planted=True)
        port.silhouette(labels[:50], data=table[:50])
        ours, widths = timed(partial(port.silhouette, labels, data=table), 3)
        theirs, expected = timed(partial(silhouette_samples, table, labels), 3)
        quality = f"widths {_agreement(widths['sil_width'], expected)}"
        yield _against(shape, "`silhouette`", "`silhouette_samples`", ours, theirs, quality)

    def peer(name: str, table: Floats) -> float:
        options = {"random_state": 1} if name == "fasterpam" else {"init": "build"}
        return getattr(kmedoids, name)(pairwise_distances(table), 8, **options).loss

    for shape in (300, 6), (3000, 7):
        table = generated(*shape, planted=True)
        for name, variant in ("pam", "original"), ("fastpam1", "original"), ("fasterpam", "faster"):
            fit = partial(port.pam, table, 8, variant=variant, seed=1)
            total = fit().objective["swap"] * len(table)
            ours, (theirs, loss) = (
                timed(partial(fit, cluster_only=True), 3)[0],
                timed(partial(peer, name, table), 3),
            )
            quality = f"total distance {total:.6g}, and theirs {loss:.6g}"
            yield _against(shape, f'`pam`, "{variant}"', f"`kmedoids.{name}`", ours, theirs, quality)


def _against(shape: tuple[int, int], call: str, peer: str, ours: float, theirs: float, quality: str) -> Row:
    times = {"pyclustrd": duration(ours), "times faster": round(theirs / ours, 1)}
    return {"data": "{:,} x {}".format(*shape), "call": call, "peer": peer, **times, "answer": quality}


_START = "import numpy as np; from pyclustrd import {}; x = np.random.default_rng(0).normal(size=({}, 8))"
_MANY_ROWS = f"""{_START.format("silhouette", 100_000)}
import pathlib, re, time
labels = (x[:, :3] > 0) @ [1, 2, 4]
silhouette(labels[:50], data=x[:50])
began = time.perf_counter()
widths = silhouette(labels, data=x)["sil_width"]
seconds, errors = time.perf_counter() - began, []
for row in range(0, len(x), 5000):
    means = np.bincount(labels, np.linalg.norm(x - x[row], axis=1)) / np.bincount(np.delete(labels, row))
    a, b = means[labels[row]], np.delete(means, labels[row]).min()
    errors.append(abs(widths[row] - (b - a) / max(a, b)))
print(seconds, re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1], max(errors))
"""


def cluster_processes() -> Iterator[Row]:
    """`pam` and its relatives in a new process, from start to exit, and a silhouette of 100,000 rows"""
    for names, call, in_rscript in (
        ("pam", "pam(x, 4)", "pam(x, 4)"),
        ("agnes", "agnes(x)", "agnes(x)"),
        ("diana", "diana(x)", "diana(x)"),
        ("daisy", 'daisy(x, "gower")', 'daisy(x, "gower")'),
        ("clusGap, kmeans", "clusGap(x, kmeans, 8, seed=1)", "clusGap(x, kmeans, 8)"),
    ):
        script = [sys.executable, "-c", f"{_START.format(names, 200)}; {call}"]
        with tempfile.TemporaryDirectory() as cache:
            first, later = (run(script, NUMBA_CACHE_DIR=cache) for _ in range(2))
        theirs = run(["Rscript", "-e", f"x <- matrix(rnorm(1600), 200); r <- cluster::{in_rscript}"])
        times = {"first, which compiles": first, "later": later, "Rscript": theirs}
        yield {"call": f"`{call}`, 200 x 8"} | {name: duration(seconds) for name, seconds in times.items()}
    done = subprocess.run([sys.executable, "-c", _MANY_ROWS], capture_output=True, check=True, timeout=120)
    seconds, kilobytes, error = map(float, done.stdout.split())
    yield {
        "call": "`silhouette(labels, data=x)`, 100,000 x 8, the call alone",
        "later": duration(seconds),
        "most memory of the process": f"{kilobytes / 1000:.0f} MB",
        "answer": f"20 rows within {error:.0e} of the definition",
    }
