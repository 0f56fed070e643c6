"""The JSON record of a run: all that is needed to run it again, and the results to hold that run against."""

import hashlib
import json
import math
import shlex
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from types import UnionType
from typing import TYPE_CHECKING, Any, Union, get_args, get_origin, get_type_hints

from pyclustrd import __version__
from pyclustrd.cli.choice import Choice
from pyclustrd.cli.options import Reading, flag_of, is_bundled
from pyclustrd.cli.output import RECORD
from pyclustrd.cli.tasks import TASKS, PredictTask, Task, TuneTask, counts

if TYPE_CHECKING:
    from pyclustrd.fitting.solution import Solution
    from pyclustrd.tables import Table

FORMAT = 1
# What a run could write before records listed their files.
_UNLISTED = [
    "summary.txt",
    *map("{}.csv".format, ["clusters", "loadings", "centroids", "means", "merges", "tuning"]),
    *map("{}.csv".format, ["adjusted_rand", "concordance", "jaccard"]),
    *map("{}.png".format, ["rows", "biplot", "loadings", "profiles", "scree", "dendrogram"]),
    *map("{}.png".format, ["tuning", "stability"]),
]
_TOLERANCE = 1e-8  # another machine's BLAS rounds differently


@dataclass(frozen=True)
class Invocation:
    file: str
    reading: Reading
    choice: Choice  # `predict` chooses nothing
    task: Task

    def read(self) -> "Table":
        if isinstance(self.task, PredictTask):
            return self.task.saved.read(self.file, self.reading)
        return self.reading.load(self.file, **self.choice.column_kinds)

    def command_line(self) -> str:
        """What to type for this run, with the options that are not at their defaults."""
        options = _changed(self.reading, Reading())
        if isinstance(self.task, PredictTask):
            words = [self.task.folder, self.file]
        else:
            choice = _changed(self.choice, Choice(method=""))
            choice |= choice.pop("options", {})
            words, options = [self.file], _changed(self.task, type(self.task)()) | choice | options
        for name, value in options.items():
            for one in value if isinstance(value, list) else [value]:
                text = str(one).removesuffix(".0") if isinstance(one, float) else str(one)
                words += [flag_of(name, one), text][: 1 if isinstance(one, bool) else 2]
        return shlex.join(["pyclustrd", self.task.command, *words])


def _changed(options: Any, defaults: Any) -> dict[str, Any]:
    return {name: value for name, value in asdict(options).items() if value != getattr(defaults, name)}


def dumps(run: Invocation, table: "Table", results: dict[str, Any], files: list[str]) -> str:
    """One key a line, so that a long list of labels does not bury the rest."""
    task, model, questions = asdict(run.task), run.choice.recorded(), table.questions
    if isinstance(run.task, PredictTask):
        task["folder"], model = str(Path(run.task.folder).resolve()), {}
    present = set(table.sheet.places[table.kept].tolist())
    record = {
        "format": FORMAT,
        "pyclustrd": __version__,
        "command": run.task.command,
        "file": run.file if is_bundled(run.file) else str(Path(run.file).resolve()),
        "reading": asdict(run.reading),
        "model": model,
        "task": task,
        "files": files,
        "rows": len(table.data),
        "dropped_rows": [place for place in range(1, table.sheet.places[-1] + 1) if place not in present],
        "imputed_cells": table.n_filled,
        "variables": table.data.columns.tolist(),
        "levels": {name: question.levels for name, question in questions.items() if question.levels},
        "ranges": {name: question.bounds for name, question in questions.items() if question.bounds},
        "codes": [
            f"{name}={','.join(question.codes)}" for name, question in questions.items() if question.codes
        ],
        "row_names": table.data.index.name,
        "notes": table.notes,
        "data_sha256": fingerprint(table),
        **_strict(results),
    }
    return "{\n" + ",\n".join(f"  {json.dumps(key)}: {json.dumps(record[key])}" for key in record) + "\n}\n"


def load(path: Path) -> tuple[Invocation, dict[str, Any]]:
    """The run that a record describes, and the whole record."""
    path = path / RECORD if path.is_dir() else path
    try:
        record = json.loads(path.read_bytes())
        if record["format"] == FORMAT:
            task, reading = TASKS[record["command"]](**record["task"]), Reading(**record["reading"])
            run = Invocation(record["file"], reading, Choice.of(**record["model"]), task)
            for part in (task, reading, run.choice, run):
                _check_types(part)
            if not _is_a(record.get("files", []), list[str]):
                raise TypeError("files")
            return run if "skip_constant" in record["reading"] else _as_then(run, record), record
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise ValueError(f"{path} is not the record of a run ({type(error).__name__}: {error})") from None
    raise ValueError(f"{path} has format {record['format']!r}, and this version reads format {FORMAT}")


def _as_then(run: Invocation, record: dict[str, Any]) -> Invocation:
    """The options that ask today for what those of a record meant up to version 0.3.1."""
    codes, task = run.reading.missing_codes, run.task
    if "missing_codes" not in record["reading"]:  # before there were codes, every value was real
        codes = ["none"]
    if isinstance(task, PredictTask):  # it repeated the fit's codes, also of columns that its file lacked
        codes = [code for code in codes or () if code.rpartition("=")[0] in ("", *record["variables"])]
    if isinstance(task, TuneTask) and task.dimensions:  # it passed over numbers of clusters that had no cell
        fewest = min(counts("--dimensions", task.dimensions))
        task = replace(
            task, clusters=",".join(str(k) for k in counts("--clusters", task.clusters) if k > fewest)
        )
    encoding = None if run.reading.encoding == "utf-8" else run.reading.encoding  # SPSS files ignored it
    return replace(run, task=task, reading=replace(run.reading, missing_codes=codes, encoding=encoding))


def _check_types(options: Any) -> None:
    hints = get_type_hints(type(options))
    for field in fields(options):
        if not _is_a(value := getattr(options, field.name), hints[field.name]):
            raise TypeError(f"{field.name} cannot be {value!r}")


def _is_a(value: Any, hint: Any) -> bool:
    if get_origin(hint) is list:
        return isinstance(value, list) and all(_is_a(item, *get_args(hint)) for item in value)
    if get_origin(hint) in (Union, UnionType):
        return any(_is_a(value, choice) for choice in get_args(hint))
    return isinstance(value, int | float if hint is float else get_origin(hint) or hint)


def files_in(folder: Path) -> list[str] | None:
    """The files of the run that is recorded in `folder`, or None if none is."""
    try:
        files = load(folder / RECORD)[1].get("files", _UNLISTED)
        # A record may come from someone else, and has no say outside its folder.
        return [RECORD, *(name for name in files if Path(name).name == name)]
    except (OSError, ValueError, TypeError):
        return None


def fingerprint(table: "Table") -> str:
    """A hash of the numbers, not of the file, so that it survives saving the table in another form."""
    numbers = table.data.select_dtypes("number").to_numpy(dtype=float)
    values = (numbers + 0.0).astype("<f8", copy=False)  # adding zero makes -0.0 and 0.0 alike
    digest = hashlib.sha256(str(values.shape).encode() + values.tobytes())
    for _, cells in table.data.select_dtypes("category").items():
        digest.update(json.dumps(cells.cat.categories.tolist()).encode())
        digest.update(cells.cat.codes.to_numpy(dtype="<i4").tobytes())
    return digest.hexdigest()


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
