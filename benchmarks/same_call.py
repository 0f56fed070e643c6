"""The R-named functions against the same call in R."""

import compileall
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import pyclustrd
from benchmarks import data as tables
from benchmarks.measure import as_good, duration, in_r, loss, run, timed
from pyclustrd.core.arrays import Floats
from pyclustrd.core.resources import FIXTURES, R_SCRIPTS

Row = dict[str, Any]
_WARM_CLUSPCA = (
    "for (n in c(60, 700)) clustrd::cluspca(data.frame(matrix(rnorm(3 * n), n)), 3, 2, nstart = 1)"
)
_WARM_CDPCA = "for (i in 1:2) CDpca(iris[1:4], P = 3, Q = 2, maxit = 5, r = 2)"
# Starts for cluspca and runs for CDpca, by number of rows: fewer where R is slow.
_EFFORT = {77: (100, 30), 600: (20, 4), 5000: (2, 2), 100: (2, 0)}
_FIRST_CALLS = 7


def r_fit(method: str, data: Floats, n_clusters: int, n_axes: int, starts: int) -> Any:
    if method == "CDPCA":
        return in_r(data, f"CDpca(x, P = {n_clusters}, Q = {n_axes}, maxit = 100, r = {starts})", _WARM_CDPCA)
    call = f"clustrd::cluspca(x, {n_clusters}, {n_axes}, method = '{method}', nstart = {starts})"
    return in_r(data, call, _WARM_CLUSPCA)


def _row(data: str, call: str, theirs: float, ours: float, answer: str) -> Row:
    times = {"R": duration(theirs), "pyclustrd": duration(ours), "times faster": round(theirs / ours)}
    return {"data": data, "call": call, **times, "answer": answer}


def fits() -> Iterator[Row]:
    """`cluspca` and `CDpca` against R: the same call, warm"""
    for name, (data, k) in tables.grid((600, 20), (5000, 30), (100, 2000)).items():
        frame, (starts, runs) = pd.DataFrame(data), _EFFORT[len(data)]
        calls = {
            "RKM": (starts, partial(pyclustrd.cluspca, frame, k, 4, nstart=starts, seed=1)),
            "FKM": (starts, partial(pyclustrd.cluspca, frame, k, 4, method="FKM", nstart=starts, seed=1)),
            "CDPCA": (runs, partial(pyclustrd.CDpca, frame, P=k, Q=4, r=runs, seed=1)),
        }
        for method, (count, call) in calls.items():
            if data.shape[1] > len(data) and method != "RKM":
                continue  # FKM has no solution there, and one run of R's CDpca takes many minutes
            call()
            seconds, ours = timed(call, repeats=15)
            theirs = r_fit(method, data, k, 4, count)
            fit = ours.solution
            our_loss, their_loss = (loss(method, data, side.labels, side.loadings) for side in (fit, theirs))
            answer = "better than R's" if as_good(our_loss, their_loss) else "worse than R's"
            if adjusted_rand_score(fit.labels, theirs.labels) == 1 and np.isclose(
                our_loss, their_loss, 1e-9, 0
            ):
                answer = "same"
            yield _row(name, f"{method}, {count} starts", theirs.seconds, seconds, answer)


def analyses() -> Iterator[Row]:
    """`tuneclus` and the bootstraps against R: the same call, warm"""
    data = tables.grid((600, 20), (5000, 30))
    for name, nstart, nboot, most in (
        ("economies 77 x 12", 100, 2, 7),
        ("planted 600 x 20", 4, 2, 5),
        ("planted 5,000 x 30", 1, 1, 4),
    ):
        values = data[name][0]
        frame, common = pd.DataFrame(values), f"nstart = {nstart}, seed = 1"
        options: dict[str, Any] = {"nstart": nstart, "seed": 1}
        calls = {
            f"tuneclus(x, 3:{most}, 2:4, {common})": partial(
                pyclustrd.tuneclus, frame, range(3, most + 1), range(2, 5), **options
            ),
            f"global_bootclus(x, 3:4, 2, nboot = {nboot}, {common})": partial(
                pyclustrd.global_bootclus, frame, (3, 4), 2, nboot=nboot, **options
            ),
            f"local_bootclus(x, 4, 2, nboot = {nboot}, {common})": partial(
                pyclustrd.local_bootclus, frame, 4, 2, nboot=nboot, **options
            ),
        }
        for text, call in calls.items():
            call()
            seconds, ours = timed(call)
            if text.startswith("tuneclus"):
                grid = f"list(values = as.numeric(as.matrix(clustrd::{text}$critgrid)))"
                theirs = in_r(values, grid, _WARM_CLUSPCA)
                same = np.allclose(
                    theirs.values, np.ravel(ours.critgrid, order="F"), 0, 1e-12, equal_nan=True
                )
                answer = "same grid" if same else "another grid"
            else:
                theirs = in_r(values, f"list(values = unlist(clustrd::{text}$index1))", _WARM_CLUSPCA)
                same = np.array_equal(np.sort(theirs.values), np.sort(np.ravel(ours.index1)))
                answer = "same resamples" if same else "other resamples"
            yield _row(name, f"`{text}`", theirs.seconds, seconds, answer)


def fortran() -> Iterator[Row]:
    """The whole of `cluspca` against the time that R spends in its Fortran k-means alone"""
    data = tables.generated(100_000, 50, planted=True)
    theirs = in_r(data, "in_fortran(clustrd::cluspca(x, 8, 4, nstart = 2))", _WARM_CLUSPCA)
    seconds, ours = timed(partial(pyclustrd.cluspca, data, 8, 4, nstart=2, seed=1))
    yield {
        "data": "planted 100,000 x 50",
        "call": "RKM, 2 starts",
        "R's Fortran": duration(theirs.seconds),
        "pyclustrd in all": duration(seconds),
        "ratio": round(theirs.seconds / seconds, 1),
        "adjusted Rand": round(adjusted_rand_score(ours.cluster, theirs.labels), 6),
    }


def _script(call: str) -> list[str]:
    return [sys.executable, "-c", f"import pyclustrd as p; x = p.datasets.economies(); p.{call}"]


def _rscript(call: str) -> float:
    """The seconds that Rscript takes to read the economies and make the call."""
    code = f"a <- commandArgs(TRUE); source(a[1]); x <- read.csv(a[2])[-(1:2)]; set.seed(1); f <- {call}"
    return run(
        ["Rscript", "-e", code, str(R_SCRIPTS / "originals.R"), str(FIXTURES / "thesis" / "economies.csv")]
    )


def _uncached(process: list[str]) -> float:
    with tempfile.TemporaryDirectory() as cache:
        return run(process, NUMBA_CACHE_DIR=cache)


def first_calls() -> Iterator[Row]:
    """The very first fit of the economies, which compiles, against Rscript: from start to exit"""
    compileall.compile_dir(Path(pyclustrd.__file__).parent, quiet=1)  # bytecode, as an installer leaves it
    for method, in_rscript, function, estimator in (
        ("RKM", "clustrd::cluspca(x, 7, 4)", "cluspca(x, 7, 4, seed=1)", "ReducedKMeans"),
        (
            "FKM",
            "clustrd::cluspca(x, 7, 4, method = 'FKM')",
            "cluspca(x, 7, 4, method='FKM', seed=1)",
            "FactorialKMeans",
        ),
        (
            "CDPCA",
            "load_cdpca()(x, P = 7, Q = 4, maxit = 100, r = 30, cdpcaplot = FALSE)",
            "CDpca(x, P=7, Q=4, seed=1)",
            "CDPCA",
        ),
    ):
        command = [
            sys.executable,
            *f"-m pyclustrd fit economies -m {method.lower()} -k 7 -d 4 --seed 1".split(),
        ]
        processes = {
            "function": _script(function),
            "estimator": _script(f"{estimator}(7, 4, random_state=1).fit(x)"),
            "command": command,
            "command with `--like-r`": [*command, "--like-r"],
        }
        # By turns, so that a slow spell of the machine meets every side.
        turns = [[_rscript(in_rscript), *map(_uncached, processes.values())] for _ in range(_FIRST_CALLS)]
        theirs, *ours = np.median(turns, axis=0)
        row = {"method": method, "Rscript": duration(theirs)}
        for interface, seconds in zip(processes, ours, strict=True):
            row[interface] = f"{duration(seconds)} ({seconds / theirs:.2f} times)"
        yield row


def new_processes() -> Iterator[Row]:
    """New processes once the code is compiled, from start to exit"""
    script = _script("cluspca(x, 7, 4, seed=1)")
    run(script)
    ours, theirs = timed(partial(run, script))[0], _rscript("clustrd::cluspca(x, 7, 4)")
    yield {"process": "import, load the economies, `cluspca`", "time": duration(ours), "": ""}
    yield {
        "process": "the same with Rscript",
        "time": duration(theirs),
        "": f"{theirs / ours:.1f} times as long",
    }
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder) / "planted.csv"
        pd.DataFrame(tables.generated(100_000, 50, True)).add_prefix("v").round(4).to_csv(large, index=False)
        for shown, arguments in {
            "--help": ["--help"],
            "fit economies": ["fit", "economies", "-k", "7", "-d", "4"],
            "fit economies --like-r": ["fit", "economies", "-k", "7", "-d", "4", "--like-r"],
            "fit planted-100000x50.csv": ["fit", str(large), "-k", "8", "-d", "4"],
        }.items():
            command = [sys.executable, "-m", "pyclustrd", *arguments]
            run(command)
            seconds = timed(partial(run, command), repeats=3)[0]
            yield {"process": f"`pyclustrd {shown}`", "time": duration(seconds), "": ""}
