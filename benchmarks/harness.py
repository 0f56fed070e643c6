"""What a check of any R code costs."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measure import duration, timed
from pyclustrd.parity import Mode, assert_same
from pyclustrd.parity.engine.code import Code, evaluate


def _check(source: str, x: Any, ours: Any, path: Path, mode: Mode) -> None:
    assert_same(ours, evaluate(Code.of(source, {"x": x}), path, mode).result.unwrap())


def any_code() -> Iterator[dict[str, Any]]:
    """`parity.r` and then `assert_same`, which must pass, in an R that has started"""
    random = np.random.default_rng(0)
    small, large = (
        pd.DataFrame(random.normal(size=shape)).add_prefix("x") for shape in ((50, 4), (50_000, 20))
    )
    checks = {
        "`cor(x)` of 50 x 4": ("cor(x)", small, small.corr()),
        "a table of 50,000 x 20, to R and back": ("x", large, large),
    }
    for name, check in checks.items():
        with tempfile.TemporaryDirectory() as folder:
            run = partial(_check, *check, Path(folder, "recording.json"))
            run(Mode.LIVE)
            modes = {"live": Mode.LIVE, "recording it": Mode.RECORD, "from the recording": Mode.RECORDED}
            yield {"value": name} | {
                how: duration(timed(partial(run, mode), 3)[0]) for how, mode in modes.items()
            }
