"""Any R code, run live or answered from its recording."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pyclustrd.core.inputs import check_count
from pyclustrd.core.resources import R_SCRIPTS
from pyclustrd.parity.engine import recordings
from pyclustrd.parity.engine.judging import RECORD_AGAIN, Mode
from pyclustrd.parity.engine.recordings import RecordingError
from pyclustrd.parity.r.conversion import to_r
from pyclustrd.parity.r.files_read import changed_files, checksums
from pyclustrd.parity.r.locate import RUnavailable
from pyclustrd.parity.r.session import WRAPPERS, RResult, shared_session
from pyclustrd.parity.r.values import Fields, decode, encode
from pyclustrd.parity.r.vectors import Vector
from pyclustrd.parity.same.walk import changes

_OLD_RECORDING = (
    "The recording is from pyclustrd 0.3 or before, which ran R as if interactive, noted no files, and lost "
    "fixed offsets and the nulls, levels, dates and zones of polars and Arrow on their way to R. "
)


@dataclass(frozen=True, eq=False)
class Code:
    """R source with its inputs. `seed` is an int, or an RRandom, which is not advanced."""

    text: str
    is_script: bool
    inputs: dict[str, Vector]
    seed: Any = None
    given: Mapping[str, Any] = field(default_factory=dict, repr=False)  # the inputs as Python holds them

    @classmethod
    def of(cls, source: str | Path, inputs: Mapping[str, Any], seed: Any = None) -> Code:
        if not isinstance(source, str | Path):
            raise TypeError(f"expected R code as text, or the Path of a script, not {source!r:.80}")
        if seed is not None and not hasattr(seed, "state"):
            seed = check_count("seed", seed, -(2**31) + 1, 2**31 - 1)
        vectors = {}
        for name, value in inputs.items():
            try:
                vectors[name] = to_r(value)
            except (TypeError, ValueError) as fault:
                raise type(fault)(f"input {name}: {fault}") from None
        text = source if isinstance(source, str) else source.read_text(encoding="utf-8-sig")
        return cls(text, isinstance(source, Path), vectors, seed, inputs)

    @cached_property
    def identity(self) -> Fields:
        """What a recording must hold to be one of this code, beside the files that it read."""
        return {
            "code": {"sha256": hashlib.sha256(self.text.encode()).hexdigest()}
            if self.is_script
            else self.text,
            "inputs": {name: vector.digest() for name, vector in sorted(self.inputs.items())},
            "seed": recordings.stored_seed(self.seed),
        }

    def as_recorded(self, stored: Fields) -> Code:
        """An old recording is checked as it was made, with time series going to R as plain numbers."""
        return self._untimed if _is_old(stored) else self

    @cached_property
    def _untimed(self) -> Code:
        return replace(self, inputs={name: to_r(value, timed=False) for name, value in self.given.items()})

    def change_from(self, stored: Fields) -> str | None:
        """How this differs from what was recorded, if it does."""
        if "code" not in stored:
            return "it is a recording of a ported function"
        now, found = self.as_recorded(stored).identity, []
        if stored["code"] != now["code"]:
            found.append("the script's text has changed" if self.is_script else "the code has changed")
        for name in {**stored["inputs"], **now["inputs"]}:
            if name not in stored["inputs"]:
                found.append(f"the input {name} is new")
            elif stored["inputs"][name] != now["inputs"].get(name):
                found.append(f"the input {name} {'has changed' if name in self.inputs else 'is gone'}")
        if stored["seed"] != now["seed"]:
            found.append(f"the seed was {stored['seed']} and is now {now['seed']}")
        return ", and ".join(found or changed_files(stored.get("files", {}))) or None

    def run(self, wanted: list[str]) -> Run:
        """`wanted` are packages to look for, beside those that the code asks for."""
        arguments = {
            "code": self.text,
            "inputs": self.inputs,
            "folder": Path.cwd(),
            "wanted": wanted,
            "tools": R_SCRIPTS,
        }
        result = shared_session(isolated=True).call(WRAPPERS / "code.R", arguments, self.seed)
        if result.error is not None:
            return Run(result, [], [])
        answer = result.value
        versions = {**result.versions, **dict(answer["versions"])}
        result = replace(result, value=answer.get("value"), error=answer.get("error"), versions=versions)
        return Run(result, answer["lacking"], answer["files"])


class Run(NamedTuple):
    result: RResult
    lacking: list[str]  # the packages that R does not have
    files: list[Fields]  # those that the code read, as r_scripts/reads.R lists them


@dataclass(frozen=True)
class Evaluation:
    result: RResult
    live: bool
    lacking: tuple[str, ...] = ()  # the packages for want of which the recording stood in
    could_check_more: bool = False  # it rests on a recording that does not know which files the code read


def evaluate(code: Code, path: Path, mode: Mode, stored: Fields | None = None) -> Evaluation:
    """Raises RFailure or RecordingError if there is no answer. `stored` spares reading `path` again."""
    problem = shared_session(isolated=True).problem(()) if mode is Mode.AUTO else None
    if problem and not path.exists():
        raise RUnavailable(f"{problem}, and there is no recording at {path}. {RECORD_AGAIN}")
    if mode is Mode.RECORDED or problem:
        stored = stored or _load(code, path)
        return Evaluation(_result(stored), live=False, could_check_more=_is_old(stored))

    if mode is not Mode.RECORD and path.exists():
        stored = stored or _load(code, path)
        code = code.as_recorded(stored)
    recorded = _result(stored) if stored else None
    result, lacking, files = code.run([name for name in recorded.versions if name != "R"] if recorded else [])
    change = _change(result, recorded) if recorded else None
    if lacking and (change or not recorded):
        if recorded and mode is Mode.AUTO:
            return Evaluation(recorded, False, tuple(lacking), _is_old(stored or {}))
        unrecorded = f", and there is no recording at {path}" if mode is Mode.AUTO else ""
        raise RUnavailable(f"R lacks the package {', '.join(lacking)}{unrecorded}")
    if mode is Mode.RECORD:
        answer = {"error": result.error, "warnings": list(result.warnings), "value": encode(result.value)}
        recordings.save(
            path, {**code.identity, "files": checksums(files), "versions": result.versions, **answer}
        )
    elif stored and change:
        versions = ", ".join(f"{name} {version}" for name, version in stored["versions"].items())
        unknown = [name for name in checksums(files) if name not in stored.get("files", {})]
        read = (
            f"The code read {', '.join(unknown[:5])}, of which the recording knows nothing. "
            if unknown
            else ""
        )
        raise RecordingError(
            f"R has changed: it no longer gives the value recorded in {path} with {versions}.\n{change}\n"
            f"Code that draws random numbers needs seed=. {read}{_remedy(stored)}"
        )
    return Evaluation(result, live=True)


def _is_old(stored: Fields) -> bool:
    return "code" in stored and "files" not in stored


def _remedy(stored: Fields) -> str:
    return _OLD_RECORDING + RECORD_AGAIN if _is_old(stored) else RECORD_AGAIN


def _load(code: Code, path: Path) -> Fields:
    stored = recordings.load(path, RECORD_AGAIN)
    if change := code.change_from(stored):
        raise RecordingError(f"{path} is stale: {change}. {_remedy(stored)}")
    return stored


def _result(stored: Fields) -> RResult:
    value = decode(stored["value"])
    return RResult(value, stored["error"], warnings=tuple(stored["warnings"]), versions=stored["versions"])


def _change(live: RResult, recorded: RResult) -> str | None:
    if (live.error is None) != (recorded.error is None):
        return f"It now fails: {live.error}" if live.error else f"It failed then: {recorded.error}"
    return changes(live.value, recorded.value)
