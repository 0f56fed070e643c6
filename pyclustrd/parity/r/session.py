"""Calls to R, made in a worker process so that an R that is missing, hangs or crashes costs one error."""

from __future__ import annotations

import atexit
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import deque
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import RLock, Thread
from typing import Any

from pyclustrd.core.resources import R_SCRIPTS
from pyclustrd.parity.r.conversion import from_r, to_r
from pyclustrd.parity.r.locate import RFailure, RUnavailable, r_environment, unsuitable
from pyclustrd.parity.r.vectors import Vector

WRAPPERS = R_SCRIPTS / "wrappers"
PROVED_VERSIONS = {"clustrd": "1.4.0", "biplotbootGUI": "1.3", "matlib": "1.0.1"}
TIMEOUT = 600.0
START_TIMEOUT = 120.0
_CAN_FORK = sys.platform == "linux"  # Windows cannot, and the libraries of macOS do not survive it


class RTimeout(RFailure):
    """R passed its time limit and was stopped."""


class RCrashed(RFailure):
    """R's process ended in the middle of a call."""


class RError(RuntimeError):
    """An error that R code raised."""


class RWarning(UserWarning):
    """A warning that R code gave."""


@dataclass(frozen=True, eq=False)
class Answer:
    """What either side made of a call."""

    value: Any = field(default=None, repr=False)
    error: str | None = None
    next_draw: float | None = None  # runif(1) after the call, which shows where it left the stream


@dataclass(frozen=True, eq=False)
class RResult(Answer):
    """All that one call did in R."""

    warnings: tuple[str, ...] = ()
    versions: dict[str, str] = field(default_factory=dict)
    seconds: float | None = None
    faults: tuple[str, ...] = ()  # the steps that a mended original had to put right
    # R's answers to the questions that a disagreement raised. None if R was never there to be asked.
    evidence: Mapping[str, RResult] | None = field(default=None, repr=False)

    def unwrap(self, stacklevel: int = 2) -> Any:
        """The value, with R's warnings and error turned into Python's."""
        for message in self.warnings:
            warnings.warn(message, RWarning, stacklevel=stacklevel)
        if self.error is not None:
            raise RError(self.error)
        return self.value


def unproved(versions: Mapping[str, str]) -> list[str]:
    """A sentence for each original whose version is not the one that the port follows."""
    return [
        f"R has {package} {versions[package]}, and the port follows {proved}"
        for package, proved in PROVED_VERSIONS.items()
        if versions.get(package, proved) != proved
    ]


class _Worker:
    def __init__(self, forking: bool) -> None:
        environment = r_environment()
        self.home = Path(environment["R_HOME"])
        self.scratch = tempfile.mkdtemp(prefix="pyclustrd-")  # a stopped R cannot clear its own
        self.process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", "pyclustrd.parity.r.bridge", *(["--fork"] if forking else [])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**environment, "TMPDIR": self.scratch},
        )
        self.answers: SimpleQueue[Vector | None] = SimpleQueue()
        self.last_words: deque[bytes] = deque(maxlen=8)
        self.listener = Thread(target=self._listen, daemon=True)
        self.listener.start()

    def _listen(self) -> None:
        with self.process.stderr as console:
            self.last_words.extend(iter(lambda: console.readline(500), b""))

    def _exchange(self, request: Vector) -> None:
        answer = None
        with suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):  # a worker that has ended
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            answer = pickle.load(self.process.stdout)
        self.answers.put(answer)

    def ask(self, request: Vector, timeout: float) -> Vector:
        # Writing can block as well as reading, so both happen off the thread that keeps the time.
        Thread(target=self._exchange, args=(request,), daemon=True).start()
        try:
            answer = self.answers.get(timeout=timeout)
        except Empty:
            raise RTimeout(f"R gave no answer within {timeout:g} s and was stopped") from None
        if answer is None:
            self.listener.join(5)
            self.stop()
            words = b"".join(self.last_words).decode(errors="replace").strip()
            raise RCrashed(f"R's process ended with status {self.process.returncode}\n{words}".strip())
        return answer

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                pipe.close()
        shutil.rmtree(self.scratch, ignore_errors=True)


class RSession:
    """One R, started on first use and again after a crash or a time-out.

    An `isolated` session is for users' code. Each call gets an R in which nothing has run, and a missing
    number stays NA in its answer.
    """

    def __init__(self, timeout: float = TIMEOUT, isolated: bool = False) -> None:
        self.timeout, self._isolated = timeout, isolated
        self._worker: _Worker | None = None
        self._versions: dict[str, str] = {}
        self._problems: dict[str, str] = {}
        self._lock = RLock()

    def problem(self, packages: Iterable[str] = PROVED_VERSIONS) -> str | None:
        """Why R cannot be used with these originals, or None if it can. A failure is not tried again."""
        with self._lock:
            for name in ("R", *packages):
                if name not in self._versions and name not in self._problems:
                    self._find(name)
                if name in self._problems:
                    return self._problems[name]
            return None

    def _find(self, name: str) -> None:
        try:
            worker = self._started()
            answer = self._ask(WRAPPERS / "versions.R", {"name": name}, None, START_TIMEOUT)
        except RUnavailable as failure:
            self._problems[name] = str(failure)
        except RFailure as failure:
            built_for = re.search(r"rpy2 has loaded R (\S+)", str(failure))
            cause = unsuitable(worker.home, built_for[1] if built_for else None)
            self._problems[name] = cause or f"R did not start: {failure}"
        else:
            if "error" in answer:
                self._problems[name] = f"{answer['error']}: run Rscript {R_SCRIPTS / 'install.R'}"
            else:
                self._versions[name] = answer["value"]

    def lacking(self, packages: Iterable[str]) -> list[str]:
        """Those of the originals that an R which does run cannot load."""
        return [] if self.problem(()) else [name for name in packages if self.problem([name])]

    def require(self, packages: Collection[str]) -> dict[str, str]:
        """The versions of R and of these originals. Raises RUnavailable."""
        if problem := self.problem(packages):
            raise RUnavailable(f"{problem}. `pyclustrd doctor` says how to get what is missing")
        return {name: self._versions[name] for name in ("R", *packages)}

    @property
    def versions(self) -> dict[str, str]:
        return self.require(PROVED_VERSIONS)

    def call(
        self,
        script: Path,
        arguments: Mapping[str, Any],
        seed: Any = None,
        timeout: float | None = None,
        mended: bool = False,
        packages: Collection[str] = (),
        unit: float = 1.0,
    ) -> RResult:
        """Call the function that the R file `script` evaluates to, or the one that its `mend()` builds.

        `seed` is an int, an RRandom or None. `packages` are the originals that it needs. A mended original
        may measure in another `unit` where that changes nothing but its rounding.
        """
        with self._lock:
            versions = self.require(packages)
            answer = self._ask(
                script, arguments, getattr(seed, "state", seed), timeout or self.timeout, mended, unit
            )
        listed = {name: tuple(answer.get(name, ())) for name in ("warnings", "faults")}
        return RResult(**{**answer, **listed}, versions=versions, evidence={})

    def _started(self) -> _Worker:
        self._worker = self._worker or _Worker(forking=self._isolated and _CAN_FORK)
        return self._worker

    def _ask(
        self,
        script: Path,
        arguments: Mapping[str, Any],
        seed: Any,
        timeout: float,
        mended: bool = False,
        unit: float = 1.0,
    ) -> dict[str, Any]:
        call = {
            "script": script.resolve(),
            "arguments": arguments,
            "seed": seed,
            "mended": mended,
            "unit": unit,
        }
        request = to_r(call, depth=-3)  # the limit is on the nesting of users' values
        try:
            answer = self._started().ask(request, timeout)
        except BaseException:  # Ctrl-C too: a late answer must not be taken for the next call's
            self.close()
            raise
        if self._isolated and not _CAN_FORK:
            self.close()
        return from_r(answer, keep_na=self._isolated)

    def close(self) -> None:
        if self._worker is not None:
            self._worker.stop()
            self._worker = None


def shared_session(isolated: bool = False) -> RSession:
    """The session that cases run in, or the one for users' code."""
    return _shared()[isolated]


def limit_time(seconds: float) -> None:
    for session in _shared():
        session.timeout = seconds


@cache
def _shared() -> tuple[RSession, RSession]:
    sessions = RSession(), RSession(isolated=True)
    for session in sessions:
        atexit.register(session.close)
    return sessions
