"""What an entry of the register holds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from pyclustrd.parity.register.dispute import Dispute


@dataclass(frozen=True)
class Difference:
    """A place where the port departs from R on purpose."""

    name: str
    function: str
    in_r: str
    in_port: str
    reproducer: str  # R code that shows it; `eco` is the economies
    # Whether this is the cause of a given disagreement. None if it cannot affect a comparison of results.
    at_work: Callable[[Dispute], bool] | None = None
    evidence: str = ""  # what `at_work` establishes, for people
