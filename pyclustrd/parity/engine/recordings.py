"""Recordings: what R (or, for a baseline, the port) answered to a case, as a diffable JSON file."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.files import atomic
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.r.conversion import to_r
from pyclustrd.parity.r.session import RResult
from pyclustrd.parity.r.values import Fields, decode, diffable, digest, encode

FORMAT = 2  # format 1 is the same, but holds no evidence


class RecordingError(Exception):
    """A recording that is missing, damaged, stale or too new."""


class DamagedRecording(RecordingError):
    """A file that can no longer be read by any version, so that replacing it loses nothing."""


def write(path: Path, cases: Sequence[Case], results: Sequence[RResult], brief: Collection[int] = ()) -> None:
    """Record one case, or several that differ only in their seeds.

    The results at the positions in `brief` keep only the function's essential fields.
    """
    case = cases[0]
    runs = [
        stored_run(result, case, case.definition.essentials if at in brief else ())
        for at, result in enumerate(results)
    ]
    save(path, {**_identity(cases), "versions": results[0].versions, "runs": runs})


def read(path: Path, cases: Sequence[Case], remedy: str) -> list[RResult]:
    """The results recorded for these very cases. `remedy` says how to record them again."""
    stored = load(path, remedy)
    if change := change_from(stored, cases):
        raise RecordingError(f"{path} is stale: {change}. {remedy}")
    return [read_run(run, cases[0], stored) for run in stored["runs"]]


def stored_input(path: Path, generate: Callable[[], Any] | None, remedy: str) -> Any:
    """Data that are drawn once and then read, since a new platform or NumPy could draw other last digits."""
    if generate is not None and not path.exists():
        save(path, {"data": encode(generate())})
    return decode(load(path, remedy)["data"])


def _identity(cases: Sequence[Case]) -> Fields:
    case = cases[0]
    arguments = {name: value for name, value in sorted(case.r_arguments.items()) if name != "data"}
    return {
        "function": case.function_name,
        "arguments": encode(arguments)["fields"],
        "seeds": [stored_seed(each.seed) for each in cases],
        "input": _fingerprint(case.r_data, case.definition.takes_categories(case)),
    }


def stored_seed(seed: Any) -> Any:
    return digest(seed.state.tolist()) if hasattr(seed, "state") else encode(seed)


def _fingerprint(data: Any, has_factors: bool) -> Fields | None:
    if data is None:
        return None
    if isinstance(data, dict):  # another function's result, such as a tree
        return {"shape": [], "sha256": digest(encode(data)), "names": None}
    levels = {}
    if has_factors and isinstance(data, pd.DataFrame):
        columns = to_r(data).cells
        levels = {"levels": digest([[each.attribute("levels"), each.attribute("class")] for each in columns])}
        values = np.transpose([each.cells for each in columns])
    else:
        values = np.asarray(data)
    content = (
        values.astype("<f8").tobytes() if values.dtype.kind in "biuf" else repr(values.tolist()).encode()
    )
    names = [[str(name) for name in axis] for axis in data.axes] if isinstance(data, pd.DataFrame) else None
    return {
        "shape": list(values.shape),
        "sha256": hashlib.sha256(content).hexdigest(),
        "names": digest(names),
        **levels,
    }


def change_from(stored: Fields, cases: Sequence[Case]) -> str | None:
    """How the call differs from the one that was recorded, if it does."""
    identity, defaults = _identity(cases), cases[0].definition.defaults
    implied = {
        name: encode(defaults[name]) for name in identity["arguments"] if defaults.get(name) is not None
    }
    stored = {**stored, "arguments": dict(sorted({**implied, **stored.get("arguments", {})}.items()))}
    key = next((key for key in identity if json.dumps(stored.get(key)) != json.dumps(identity[key])), None)
    if key is None:
        return None
    then: Any = stored.get(key)
    now = identity[key]
    if key == "input" and then and now:
        if then["shape"] != now["shape"]:
            return f"the data were of shape {tuple(then['shape'])} and are now {tuple(now['shape'])}"
        parts = {"levels": "categories", "sha256": "values", "names": "row or column names"}
        what = next(words for part, words in parts.items() if then.get(part) != now.get(part))
        return f"the {what} of the data have changed since it was recorded"
    if key == "arguments":
        key = next(
            name for name in {**then, **now} if json.dumps(then.get(name)) != json.dumps(now.get(name))
        )
        then, now = then.get(key), now.get(key)
    return f"it was recorded with {key} {then!r:.80}, and the call now has {now!r:.80}"


def stored_run(result: RResult, case: Case, keep: Sequence[str] = ()) -> Fields:
    """A result as a file holds it, with only the fields in `keep` if there are any."""
    value, echoes = untimed(result.value), []
    if isinstance(value, dict):
        if keep:  # row names would repeat with every seed
            value = {name: _unnamed(value[name]) for name in keep}
        data = case.r_data
        echoes = [name for name, item in value.items() if np.ndim(data) == 2 and _same_table(item, data)]
        value = {name: item for name, item in value.items() if name not in echoes}
    run = {
        "error": result.error,
        "warnings": list(result.warnings),
        "next_draw": result.next_draw if case.continues_stream else None,
        "equal_to_input": echoes,
        "faults": list(result.faults),
        "evidence": {
            question: stored_run(answer, case) for question, answer in (result.evidence or {}).items()
        },
    }
    return {**{name: item for name, item in run.items() if item}, "value": encode(value)}


def untimed(value: Any) -> Any:
    """A result without the fields that say how long it took."""
    if not isinstance(value, dict):
        return value
    return {name: item for name, item in value.items() if not name.startswith("time")}


def _unnamed(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return value.reset_index(drop=True)
    return value.to_numpy() if isinstance(value, pd.Series) else value


def _same_table(value: Any, data: Any) -> bool:
    if not (isinstance(value, pd.DataFrame | np.ndarray) and np.array_equal(value, data)):
        return False
    return np.asarray(data).dtype.kind in "biuf" or encode(value) == encode(data)  # the levels too


def read_run(run: Fields, case: Case, stored: Fields) -> RResult:
    value = decode(run["value"])
    for name in run.get("equal_to_input", ()):
        value[name] = case.r_data
    evidence = {
        question: read_run(answer, case, stored) for question, answer in run.get("evidence", {}).items()
    }
    return RResult(
        value,
        run.get("error"),
        run.get("next_draw"),
        tuple(run.get("warnings", ())),
        stored["versions"],
        faults=tuple(run.get("faults", ())),
        evidence=None if stored["format"] == 1 else evidence,
    )


def save(path: Path, content: Fields) -> None:
    with atomic(path) as draft:
        text = diffable({"format": FORMAT, "checksum": digest(content), **content})
        draft.write_text(text + "\n", encoding="utf-8", newline="\n")


def load(path: Path, remedy: str) -> Fields:
    if not path.exists():
        raise RecordingError(f"{path} is missing. {remedy}")
    try:
        content = json.loads(path.read_text(encoding="utf-8"))
        version, checksum = content.pop("format"), content.pop("checksum", None)
    except (ValueError, KeyError, TypeError, AttributeError) as fault:
        raise DamagedRecording(f"{path} is damaged ({fault}). {remedy}") from None
    if version not in (1, FORMAT):
        raise RecordingError(
            f"{path} has format {version}, and this pyclustrd reads up to format {FORMAT}. {remedy}"
        )
    if checksum != digest(content):
        raise DamagedRecording(f"{path} is damaged (its content does not match its checksum). {remedy}")
    return {**content, "format": version}
