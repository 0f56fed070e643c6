"""Any R code, run live or answered from its recording."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pyclustrd.core.inputs import check_count
from pyclustrd.parity.engine import recordings
from pyclustrd.parity.engine.judging import RECORD_AGAIN, Mode
from pyclustrd.parity.engine.recordings import RecordingError
from pyclustrd.parity.r.conversion import to_r
from pyclustrd.parity.r.locate import RUnavailable
from pyclustrd.parity.r.session import WRAPPERS, RResult, shared_session
from pyclustrd.parity.r.values import Fields, decode, encode
from pyclustrd.parity.r.vectors import Vector
from pyclustrd.parity.same.walk import changes


@dataclass(frozen=True, eq=False)
class Code:
    """R source with its inputs. `seed` is an int, or an RRandom, which is not advanced."""

    text: str
    is_script: bool
    inputs: dict[str, Vector]
    seed: Any = None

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
        return cls(text, isinstance(source, Path), vectors, seed)

    @cached_property
    def identity(self) -> Fields:
        """What a recording must hold to be one of this code."""
        return {
            "code": {"sha256": hashlib.sha256(self.text.encode()).hexdigest()}
            if self.is_script
            else self.text,
            "inputs": {name: vector.digest() for name, vector in sorted(self.inputs.items())},
            "seed": recordings.stored_seed(self.seed),
        }

    def change_from(self, stored: Fields) -> str | None:
        """How this differs from what was recorded, if it does."""
        now, found = self.identity, []
        if "code" not in stored:
            return "it is a recording of a ported function"
        if stored["code"] != now["code"]:
            found.append("the script's text has changed" if self.is_script else "the code has changed")
        for name in {**stored["inputs"], **now["inputs"]}:
            if stored["inputs"].get(name) != now["inputs"].get(name):
                how = (
                    "is new"
                    if name not in stored["inputs"]
                    else "has changed"
                    if name in self.inputs
                    else "is gone"
                )
                found.append(f"the input {name} {how}")
        if stored["seed"] != now["seed"]:
            found.append(f"the seed was {stored['seed']} and is now {now['seed']}")
        return ", and ".join(found) or None

    def run(self, wanted: list[str]) -> tuple[RResult, list[str]]:
        """R's answer, and which packages R lacks of those that the code asked for or that are `wanted`."""
        arguments = {"code": self.text, "inputs": self.inputs, "folder": Path.cwd(), "wanted": wanted}
        result = shared_session(isolated=True).call(WRAPPERS / "code.R", arguments, self.seed)
        if result.error is not None:
            return result, []
        answer = result.value
        versions = {**result.versions, **dict(answer["versions"])}
        result = replace(result, value=answer.get("value"), error=answer.get("error"), versions=versions)
        return result, answer["lacking"]


@dataclass(frozen=True)
class Evaluation:
    result: RResult
    live: bool
    lacking: tuple[str, ...] = ()  # the packages for want of which the recording stood in


def evaluate(code: Code, path: Path, mode: Mode, stored: Fields | None = None) -> Evaluation:
    """Raises RFailure or RecordingError if there is no answer. `stored` spares reading `path` again."""
    problem = shared_session(isolated=True).problem(()) if mode is Mode.AUTO else None
    if problem and not path.exists():
        raise RUnavailable(f"{problem}, and there is no recording at {path}. {RECORD_AGAIN}")
    if mode is Mode.RECORDED or problem:
        return Evaluation(_read(code, path, stored), live=False)

    recorded = _read(code, path, stored) if stored or (path.exists() and mode is not Mode.RECORD) else None
    result, lacking = code.run([name for name in recorded.versions if name != "R"] if recorded else [])
    change = _change(result, recorded) if recorded else None
    if lacking and (change or not recorded):
        if recorded and mode is Mode.AUTO:
            return Evaluation(recorded, False, tuple(lacking))
        unrecorded = f", and there is no recording at {path}" * (mode is Mode.AUTO)
        raise RUnavailable(f"R lacks the package {', '.join(lacking)}{unrecorded}")
    if mode is Mode.RECORD:
        answer = {"error": result.error, "warnings": list(result.warnings), "value": encode(result.value)}
        recordings.save(path, {**code.identity, "versions": result.versions, **answer})
    elif recorded and change:
        versions = ", ".join(f"{name} {version}" for name, version in recorded.versions.items())
        raise RecordingError(
            f"R has changed: it no longer gives the value recorded in {path} with {versions}.\n{change}\n"
            "Code that draws random numbers needs seed=, and a file that the code reads may have changed. "
            + RECORD_AGAIN
        )
    return Evaluation(result, live=True)


def _read(code: Code, path: Path, stored: Fields | None) -> RResult:
    if stored is None:
        stored = recordings.load(path, RECORD_AGAIN)
        if change := code.change_from(stored):
            raise RecordingError(f"{path} is stale: {change}. {RECORD_AGAIN}")
    value = decode(stored["value"])
    return RResult(value, stored["error"], warnings=tuple(stored["warnings"]), versions=stored["versions"])


def _change(live: RResult, recorded: RResult) -> str | None:
    if (live.error is None) != (recorded.error is None):
        return f"It now fails: {live.error}" if live.error else f"It failed then: {recorded.error}"
    return changes(live.value, recorded.value)
