"""What the live checks need, what was found, and how to get the rest."""

from __future__ import annotations

import platform
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version

from pyclustrd import __version__
from pyclustrd.core.resources import R_SCRIPTS
from pyclustrd.parity.r.locate import OLDEST_R
from pyclustrd.parity.r.session import PROVED_VERSIONS, shared_session, unproved

_LIBRARIES = ("numpy", "scipy", "pandas", "numba", "scikit-learn")


@dataclass(frozen=True)
class Diagnosis:
    found: dict[str, str | None]  # the version of each part, or None if it could not be found
    problem: str | None  # why R cannot be run
    advice: list[str]


def diagnose() -> Diagnosis:
    """Starts R, within its time limit."""
    session = shared_session()
    problem = session.problem()
    in_r = {} if problem else session.versions
    found = {
        "pyclustrd": __version__,
        "Python": platform.python_version(),
        **{name: _installed(name) for name in (*_LIBRARIES, "rpy2")},
        **{name: in_r.get(name) for name in ("R", *PROVED_VERSIONS)},
    }
    originals = f'Install the originals (no root needed): Rscript "{R_SCRIPTS / "install.R"}"'
    if problem is None:
        others = unproved(in_r)
        return Diagnosis(found, None, [*others, originals] if others else [])
    advice = [originals]
    if found["rpy2"] is None:
        advice.insert(0, "Install the bridge: pip install 'pyclustrd[r]'")
    if "rpy2 was built for" in problem:
        advice.insert(0, "Unset R_HOME, or install rpy2 again from source while R_HOME names the R to use")
    elif "R lacks" not in problem and "rpy2 is not" not in problem:
        needed = "{}.{}".format(*OLDEST_R)
        advice.insert(
            0, f"Install R {needed} or later and put it on PATH, or set R_HOME to what `R RHOME` prints"
        )
    return Diagnosis(found, problem, advice)


def _installed(package: str) -> str | None:
    try:
        return version(package)
    except PackageNotFoundError:
        return None
