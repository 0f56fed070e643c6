"""Timing in Python and in R, and scoring any side's fit by the harness's own objectives."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.resources import R_SCRIPTS
from pyclustrd.parity.ported import scoring

R_LIMIT = 300  # seconds
ALPHAS = {"RKM": 0.5, "FKM": 0.0}


@dataclass(frozen=True)
class RFit:
    seconds: float
    labels: Ints
    loadings: Floats
    values: Floats


def run(command: list[str], limit: float = R_LIMIT, **environment: str) -> float:
    """The seconds that a command takes from start to end."""
    began = time.perf_counter()
    done = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, timeout=limit
    )
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {done.stderr[-2000:]}")
    return time.perf_counter() - began


def in_r(data: Floats, call: str, warm_up: str = "NULL", limit: float = R_LIMIT) -> RFit:
    """Evaluate `call` after `set.seed(1)`, with the data as the data frame `x` and the matrix `X`."""
    with tempfile.TemporaryDirectory() as name:
        folder, script = Path(name), Path(__file__).with_name("timed.R")
        data.T.tofile(folder / "data")
        run(
            ["Rscript", str(script), name, *map(str, data.shape), warm_up, call],
            limit,
            R_SCRIPTS=str(R_SCRIPTS),
        )
        seconds, labels, loadings, values = (
            np.fromfile(folder / field) for field in ("seconds", "labels", "loadings", "values")
        )
    return RFit(seconds[0], labels.astype(np.int64), loadings.reshape(-1, data.shape[1]).T, values)


def timed(call: Callable[[], Any], repeats: int = 5) -> tuple[float, Any]:
    """The median time of a warm call, and its result. A slow call is repeated less often."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < 2:
        began = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - began)
    return statistics.median(times), result


def loss(method: str, data: Floats, labels: Ints, loadings: Floats) -> float:
    """The criterion, or minus F: lower is better for every method."""
    if method == "CDPCA":
        return -scoring.between_ss(scoring.standardise(data, ddof=0), labels, loadings)
    return scoring.criterion(scoring.standardise(data), labels, loadings, ALPHAS[method])


def as_good(ours: float, target: float) -> bool:
    return ours <= target + 1e-9 * abs(target)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
