"""Finding R, and saying why one that was found cannot be used."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

OLDEST_R = (4, 5)  # rpy2 3.6 calls R_getVar, which came with it
# In a process of its own, because rpy2 asks `R RHOME` without a time limit.
_RPY2_LOOKUP = "from rpy2.situation import get_r_home; print(get_r_home() or '')"


class RFailure(RuntimeError):
    """R could not be run to the end, so nothing was compared."""


class RUnavailable(RFailure):
    """R, rpy2 or one of the originals is missing."""


def r_environment() -> dict[str, str]:
    """The environment in which R runs."""
    if find_spec("rpy2") is None:
        raise RUnavailable("rpy2 is not installed (it comes with the extra pyclustrd[r])")
    return {
        **os.environ,
        "R_HOME": str(_r_home()),
        "PATH": os.pathsep.join(
            [str(Path(sys.prefix) / "bin"), *os.get_exec_path()]
        ),  # conda's R needs its tools
        "LANGUAGE": "en",
        "OPENBLAS_NUM_THREADS": "1",
    }


def _r_home() -> Path:
    """R_HOME, then the R in Python's own environment, then rpy2's choice: PATH, or Windows' registry."""
    if named := os.environ.get("R_HOME"):
        if not Path(named, "library").is_dir():
            raise RUnavailable(f"R_HOME is {named}, where there is no R")
        return Path(named)
    if (beside := Path(sys.prefix, "lib", "R")).joinpath("library", "base").is_dir():
        return beside
    try:
        lookup = subprocess.run([sys.executable, "-P", "-c", _RPY2_LOOKUP], capture_output=True, timeout=60)
    except subprocess.TimeoutExpired:
        raise RUnavailable("the R on PATH did not say where it is within 60 s") from None
    if found := os.fsdecode(lookup.stdout).strip():
        return Path(found)
    raise RUnavailable("R was not found: R_HOME is not set, and there is none beside Python or on PATH")


def unsuitable(home: Path, built_for: str | None = None) -> str | None:
    """What is wrong with the version of the R in `home`. `built_for` is the one that rpy2 has loaded."""
    description = home / "library" / "base" / "DESCRIPTION"
    found = description.is_file() and re.search(
        r"^Version: (\S+)", description.read_text("utf-8"), re.MULTILINE
    )
    if not found:
        return None
    causes = []
    if built_for and _series(built_for) != _series(found[1]):
        causes.append(f"is another R than the {built_for} that rpy2 was built for")
    if _series(found[1]) < OLDEST_R:
        causes.append("is too old, since rpy2 needs R {}.{} or later".format(*OLDEST_R))
    return f"R {found[1]} (R_HOME is {home}) {', and '.join(causes)}" if causes else None


def _series(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")[:2]))
