"""The command line's whole job as the rows grow: a fit with its report, and the next wave."""

import contextlib
import io
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from benchmarks.measure import duration
from pyclustrd.cli import main

ROWS, ITEMS, CLUSTERS = (10_000, 100_000), 30, 4


def _survey(n_rows: int, seed: int, path: Path) -> Any:
    """Write ratings with gaps and codes, a category and two passive columns. Returns the true clusters."""
    typical, random = (
        np.random.default_rng(0).uniform(1.5, 4.5, (CLUSTERS, ITEMS)),
        np.random.default_rng(seed),
    )
    truth = random.integers(CLUSTERS, size=n_rows)
    ratings = random.normal(typical[truth], 1.2).round().clip(1, 5)
    ratings[random.random(ratings.shape) < 0.01] = 99
    ratings[random.random(ratings.shape) < 0.01] = np.nan
    table = pd.DataFrame(ratings).astype("Int64").add_prefix("q").rename(index="R{}".format).rename_axis("id")
    table["brand"] = np.array(list("ABCDE"))[truth + random.integers(2, size=n_rows)]
    table["age"] = random.integers(18, 80, n_rows) + 3 * truth
    table["region"] = random.choice(["North", "South", "East", "West"], n_rows)
    table.to_csv(path)
    return truth


def _seconds(*arguments: Any) -> float:
    began = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as errors:
        if main(list(map(str, arguments))):
            raise RuntimeError(errors.getvalue())
    return time.perf_counter() - began


def waves() -> Iterator[dict[str, Any]]:
    """`fit --out` and `predict --out` on ten times the rows of a survey, in a process that has started"""
    options = f"-k {CLUSTERS} --seed 1 --missing impute --missing-codes q0:q{ITEMS - 1}=99"
    options += " --categorical brand --exclude age"
    with tempfile.TemporaryDirectory() as name:
        folder, seconds, found = Path(name), {}, {}
        for n_rows in ROWS:
            for seed, (command, arguments) in enumerate(
                {"fit": options.split(), "predict": [folder / "fit"]}.items(), 1
            ):
                truth, out = _survey(n_rows, seed, folder / "wave.csv"), folder / command
                line = [command, *arguments, folder / "wave.csv", "--out", out, "--overwrite"]
                seconds[command, n_rows] = min(_seconds(*line) for _ in range(3))
                agreement = adjusted_rand_score(truth, pd.read_csv(out / "clusters.csv")["cluster"])
                found[command] = agreement, (out / "report.html").stat().st_size
        for command, (agreement, size) in found.items():
            few, many = (seconds[command, n_rows] for n_rows in ROWS)
            yield {
                "command": f"`{command} --out`",
                f"{ROWS[0]:,} rows": duration(few),
                f"{ROWS[1]:,} rows": duration(many),
                "ratio": round(many / few, 1),
                "adjusted Rand with the truth": round(agreement, 3),
                "report": f"{size / 1000:,.0f} kB",
            }
