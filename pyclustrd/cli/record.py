"""The JSON record of a run: all that is needed to run it again, and the results to hold that run against."""

import hashlib
import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyclustrd import __version__
from pyclustrd.cli.choice import Choice
from pyclustrd.cli.options import Reading, is_bundled
from pyclustrd.cli.tasks import TASKS, Task

if TYPE_CHECKING:
    from pyclustrd.fitting.solution import Solution
    from pyclustrd.tables import Table

FORMAT = 1
NAME = "record.json"
_TOLERANCE = 1e-8  # another machine's BLAS rounds differently


@dataclass(frozen=True)
class Invocation:
    file: str
    reading: Reading
    choice: Choice
    task: Task


def dumps(run: Invocation, table: "Table", results: dict[str, Any]) -> str:
    """One key a line, so that a long list of labels does not bury the rest."""
    record = {
        "format": FORMAT,
        "pyclustrd": __version__,
        "command": run.task.command,
        "file": run.file if is_bundled(run.file) else str(Path(run.file).resolve()),
        "reading": asdict(run.reading),
        "model": run.choice.recorded(),
        "task": asdict(run.task),
        "rows": len(table.data),
        "dropped_rows": ((~table.kept).nonzero()[0] + 1).tolist(),
        "imputed_cells": table.n_filled,
        "variables": table.data.columns.tolist(),
        "notes": table.notes,
        "data_sha256": fingerprint(table),
        **_strict(results),
    }
    return "{\n" + ",\n".join(f"  {json.dumps(key)}: {json.dumps(record[key])}" for key in record) + "\n}\n"


def load(path: Path) -> tuple[Invocation, dict[str, Any]]:
    """The run that a record describes, and the whole record."""
    path = path / NAME if path.is_dir() else path
    try:
        record = json.loads(path.read_bytes())
        if record["format"] == FORMAT:
            task = TASKS[record["command"]](**record["task"])
            # A record from before there were codes took every value as real.
            reading = Reading(**{"missing_codes": ["none"]} | record["reading"])
            return Invocation(record["file"], reading, Choice.of(**record["model"]), task), record
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is not the record of a run ({type(error).__name__}: {error})") from None
    raise ValueError(f"{path} has format {record['format']!r}, and this version reads format {FORMAT}")


def fingerprint(table: "Table") -> str:
    """A hash of the numbers, not of the file, so that it survives saving the table in another form."""
    values = (table.data.to_numpy() + 0.0).astype("<f8", copy=False)  # adding zero makes -0.0 and 0.0 alike
    return hashlib.sha256(str(values.shape).encode() + values.tobytes()).hexdigest()


def differences(record: dict[str, Any], results: dict[str, Any]) -> list[str]:
    """The names of the results that are not as recorded."""
    return [name for name, value in _strict(results).items() if not _same(record.get(name), value)]


def improvement(record: dict[str, Any], fit: "Solution") -> str | None:
    """A sentence if `fit` has the recorded numbers of clusters and dimensions, and a better objective."""
    old, new = record.get("objective"), float(fit.objective)
    comparable = (record.get("clusters"), record.get("dimensions")) == fit.centroids.shape
    if not (comparable and isinstance(old, float)) or _same(old, new) or (new > old) != fit.higher_is_better:
        return None
    return (
        f"The new fit is better: its {fit.objective_name} is {new:.10g}, and the recorded one is {old:.10g}. "
        "To keep it, run this again with --out."
    )


def _strict(value: Any) -> Any:
    """JSON has no infinity, which the Calinski-Harabasz index of a perfect fit is."""
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_strict, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _same(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_same(old[key], new[key]) for key in new)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE**2)
    return old == new
