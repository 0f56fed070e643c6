"""Running a user's script in R, and collecting the calls of ported functions that it makes."""

from __future__ import annotations

import os
import re
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import pyclustrd
from pyclustrd.core.resources import R_SCRIPTS
from pyclustrd.parity.ported import FUNCTIONS, Case
from pyclustrd.parity.r.locate import r_environment
from pyclustrd.parity.r.session import WRAPPERS, RResult, shared_session
from pyclustrd.parity.r.values import Fields

_LAST_WORDS = 2_000  # bytes of R's messages


@dataclass(frozen=True, eq=False)
class RCall:
    """What capture.R saved of a call of a ported function."""

    name: str
    lines: Any  # the first and the last in the script
    arguments: Fields  # under R's full names
    first: str  # the name of the argument that holds the data
    data_attributes: list[str]  # the names of those that the data carried in R
    at_default: list[str]  # the arguments that only repeat R's default
    unused: list[str]  # those that R never evaluated
    unknown: list[str]  # those whose value could not be had without evaluating them
    interleaved: list[str]  # those that drew random numbers after the function itself had begun to
    data_name: str  # the script's variable, if the data were one
    method: str | None  # the S3 method that ran, if it was not R's default
    has_seed: bool  # R's function has an argument of that name
    last_seed: float | None  # of set.seed
    kinds: list[str]  # RNGkind()
    state: Any = field(repr=False)  # of the random stream, when the function began to use it
    state_after: Any = field(repr=False)
    error: str | None
    warnings: list[str]
    result: Path | None  # the file of the value, if the call returned one

    def answer(self, case: Case) -> RResult:
        """What the script got, in the form in which R's answers to `case` come."""
        function, session = case.definition, shared_session()
        got = RResult(error=self.error, warnings=tuple(self.warnings), evidence={})
        if self.result is None:
            return replace(got, versions=session.require(function.packages))
        # Only then does the script's stream go on from where the Python call's does.
        continues = case.continues_stream and not self.interleaved and self.arguments.get("seed") is None
        arguments = {"file": self.result, "wrapper": function.wrapper}
        state = self.state_after if continues else None
        shaped = session.call(WRAPPERS / "returned.R", arguments, state, packages=function.packages)
        next_draw = shaped.next_draw if continues else None
        return replace(got, value=shaped.unwrap(), next_draw=next_draw, versions=shaped.versions)


@dataclass(frozen=True)
class Stop:
    """Why the script did not reach its end."""

    line: int | None
    message: str
    is_error: bool  # the script's own, and no time-out or crash


@dataclass(frozen=True)
class Run:
    source: list[str]  # the script's lines
    saved: list[Path]  # a file for each call, so that only one call's data are in memory at a time
    beyond: Counter[tuple[str, int]]  # the calls past the limit, by function and line
    functions: list[tuple[str, str]]  # the package and name of each function that the script names
    stop: Stop | None


def ported_names() -> list[str]:
    """The declared functions that users can call under R's name."""
    return [name for name in FUNCTIONS if name in dir(pyclustrd)]


def read_call(path: Path) -> RCall:
    saved, result = _rds(path), path.with_suffix(".result")
    saved["arguments"] = dict(saved["arguments"])  # R's empty list has no names
    return RCall(**saved, result=result if result.exists() else None)


def run_script(script: Path, arguments: Sequence[str], folder: Path, most: int, timeout: float) -> Run:
    """`folder` takes the calls, of which `most` are kept for each line and function."""
    source = script.read_text(encoding="utf-8", errors="replace").split("\n")
    if error := shared_session().call(WRAPPERS / "syntax.R", {"file": script.absolute()}).error:
        if source[0].startswith("\ufeff"):
            error = "it begins with a byte-order mark, at which Rscript stops. Save it as plain UTF-8"
        raise ValueError(f"R cannot read the script, so nothing was run: {error}")
    settings = {
        "script": script.absolute(),
        "functions": ported_names(),
        "packages": sorted({package for name in ported_names() for package in FUNCTIONS[name].packages}),
        "most": most,
        "tools": R_SCRIPTS,
        "profile": os.environ.get("R_PROFILE_USER", ""),
    }
    _rds(folder / "settings.rds", value=settings)
    stop = _rscript(script, arguments, folder, timeout)
    listed = folder / "functions.rds"
    return Run(
        source,
        [folder / name for name in _noted(folder / "calls")],
        Counter((name, int(line)) for name, line in map(str.split, _noted(folder / "beyond"))),
        sorted(_rds(listed).itertuples(index=False, name=None)) if listed.exists() else [],
        stop,
    )


def _rscript(script: Path, arguments: Sequence[str], folder: Path, timeout: float) -> Stop | None:
    environment = r_environment() | {
        "R_PROFILE_USER": str(R_SCRIPTS / "capture.R"),
        "PYCLUSTRD_CAPTURE": str(folder),
        "TMPDIR": str(folder),  # a stopped R cannot clear its own
    }
    command = [str(Path(environment["R_HOME"], "bin", "Rscript")), str(script.absolute()), *arguments]
    with TemporaryFile() as console:
        try:
            status = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=console,
                env=environment,
                timeout=timeout,
            ).returncode
        except subprocess.TimeoutExpired:
            status = None
        console.seek(max(console.seek(0, os.SEEK_END) - _LAST_WORDS, 0))
        words = console.read().decode(errors="replace")
    if status == 0:
        return None
    line = next(map(int, reversed(_noted(folder / "lines"))), None)
    if status is None:
        return Stop(line, f"It did not end within {timeout:g} s. --timeout gives it longer.", is_error=False)
    if status == 1 and (error := re.search(r"(?sm).*^(Error\b.*?)(?:^Calls: |^Execution halted)", words)):
        return Stop(line, error[1].strip(), is_error=True)
    return Stop(line, f"R ended with status {status}.\n{words}".strip(), is_error=status > 0)


def _rds(file: Path, **value: Any) -> Any:
    return shared_session().call(WRAPPERS / "rds.R", {"file": file, **value}).unwrap()


def _noted(file: Path) -> list[str]:
    return file.read_text(encoding="utf-8").splitlines() if file.exists() else []
