"""What the engine is told about a ported function. Each module of `parity.ported` declares one.

Its callables are given the `Case` first or, where they weigh a disagreement, the `Dispute`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyclustrd.parity.engine.checks import Check, Comparison
from pyclustrd.parity.r.session import WRAPPERS


@dataclass(frozen=True)
class Difference:
    """An entry of the register: a place where the port departs from R on purpose.

    Most are `mended`: the wrapper's `mend()` puts the step right and reports this name, and the port must
    then agree with R in full. The others are `shown_by` the call and R's result, and excuse only the checks
    that they name. An entry with both uses the second where R's further answers were never recorded.
    """

    name: str
    in_r: str
    in_port: str
    reproducer: str  # R code that shows it; `eco` is the economies
    use: str = "Use the port's numbers."
    mended: bool = False
    shown_by: Callable[..., bool] | None = None
    excuses: tuple[str, ...] = ()
    evidence: str = ""  # what `shown_by` establishes, for people
    # The calls in which a port that copied this fault would pass its audit: there, to agree is not enough.
    hides_in: Callable[..., bool] = lambda case: False
    is_fault: bool = True  # if not, R's answer is as good as the port's, and the verdict is a tie

    @property
    def gist(self) -> str:
        """The first sentence of what R does, for the summary of a fit."""
        return self.in_r.partition(". ")[0].removesuffix(".").replace("`", "")


@dataclass(frozen=True)
class Ties:
    """How to show that rounding broke an exact tie in a function."""

    # Why the answers are equal in every check that fails. It must share no computation with the port.
    proof: Callable[..., str | None] = lambda dispute: None
    echoes: tuple[str, ...] = ()  # the checks that repeat the data, and so differ after a nudge
    all_categories: Callable[..., bool] = lambda case: False  # the call takes every column for categories
    remedy: str = "More starts, or another seed, usually give an answer that rounding does not decide."


@dataclass(frozen=True)
class Function:
    """A ported function. Its R side is the file of the same name in r_scripts/wrappers/."""

    name: str
    port: Callable[..., Any]
    compare: Callable[..., Comparison]  # of the case, the two results' fields, and the tolerances
    # Checks a result of the port on its own, and must read every field.
    audit: Callable[..., Iterable[Check]] | None = None
    ties: Ties | None = None  # None if the port rounds as R does, so that no tie excuses a difference
    differences: tuple[Difference, ...] = ()
    calls: tuple[Function, ...] = ()  # the ported functions that it calls, whose entries it inherits
    inner_cases: Callable[..., Iterable[Any]] | None = None  # those calls, given R's result
    defaults: Mapping[str, Any] = field(
        default_factory=dict
    )  # of arguments that are newer than a stored call
    essentials: tuple[str, ...] = ()  # the fields that a recording of many seeds keeps; all if empty
    packages: tuple[str, ...] = ("clustrd",)  # the originals that its wrapper needs
    takes_categories: Callable[..., bool] = lambda case: False  # if not, R is given only numbers
    draws: Callable[[Mapping[str, Any]], bool] = lambda arguments: True  # if so, a `seed` must be given
    original: str = ""  # as in "cluster::pam", if its R side is the shared wrapper plain.R

    @property
    def wrapper(self) -> Path:
        return WRAPPERS / ("plain.R" if self.original else f"{self.name}.R")

    @property
    def register(self) -> Iterator[Difference]:
        """The inherited entries, then its own."""
        for called in self.calls:
            yield from called.register
        yield from self.differences


FUNCTIONS: dict[str, Function] = {}


def declare(function: Function) -> Function:
    """Let a case name this function."""
    FUNCTIONS[function.name] = function
    return function


def function_named(name: str) -> Function:
    if name not in FUNCTIONS:
        raise ValueError(f"{name!r} has no R side to be checked against; these have: {', '.join(FUNCTIONS)}")
    return FUNCTIONS[name]
