"""The options of `pyclustrd parity` that make up a call of R's function, from the methods' declarations."""

from dataclasses import dataclass, field
from inspect import Parameter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pyclustrd.cli.choice import Choice
from pyclustrd.cli.options import flag_of
from pyclustrd.fitting.declaration import Column, Method, Option, imported
from pyclustrd.methods import METHODS

if TYPE_CHECKING:
    from pyclustrd.tables import Table

_COUNTS = {
    "nclus": typer.Option("--clusters", "-k", metavar="N", help="The number of clusters."),
    "ndim": typer.Option("--dimensions", "-d", metavar="N", help="The number of dimensions."),
    "nstart": typer.Option("--starts", "--nstart", metavar="N", help="The number of random starts."),
}


def _in_r() -> dict[str, Method]:
    return {name: method for name, method in METHODS.items() if method.function}


def _options(*methods: Method) -> dict[str, Option]:
    groups = [*(method.options for method in methods), *(method.r_options for method in methods)]
    return {option.name: option for group in groups for option in group}


@dataclass(frozen=True)
class Call:
    """What was given. What is left out takes R's default."""

    method: str | None = None
    counts: dict[str, int] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def parameters() -> list[Parameter]:
        """What Typer shows."""
        methods = typer.Option(metavar="NAME", help=f"One of {', '.join(_in_r())}. [default: rkm]")
        shown: dict[str, Any] = {"method": Annotated[str | None, methods]}
        shown |= {name: Annotated[int | None, flag] for name, flag in _COUNTS.items()}
        for name, option in _options(*_in_r().values()).items():
            takers = [each for each, method in _in_r().items() if name in _options(method)]
            metavar = {str: "NAME", Column: "COLUMN", float: "X", int: "N"}.get(option.kind)
            kind: Any = (str if option.kind is Column else option.kind) | None
            flag = typer.Option(metavar=metavar, help=f"{option.help} For {', '.join(takers)}.")
            shown[name] = Annotated[kind, flag]
        return [
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=shown[name]) for name in shown
        ]

    @classmethod
    def of(cls, method: str | None, **values: Any) -> "Call":
        from pyclustrd.core.inputs import check_choice

        given = {name: value for name, value in values.items() if value is not None}
        counts = {name: given.pop(name) for name in _COUNTS if name in given}
        return cls(method and check_choice("--method", method, list(_in_r())), counts, given)

    @property
    def function(self) -> str:
        return _function_of(METHODS[self.method or "rkm"])

    @property
    def column_kinds(self) -> dict[str, bool]:
        return Choice(self.method or "rkm").column_kinds

    def resolve(self, function: str, table: "Table | None") -> tuple[Any, dict[str, Any]]:
        """The data, less any column that an option names, and the arguments of `function`."""
        if self.method is not None and self.function != function:
            raise ValueError(f"--method {self.method} does not suit a result of {function}")
        family = [method for method in _in_r().values() if _function_of(method) == function]
        known, given, data = _options(*family), dict(self.options), None if table is None else table.data
        for name, value in self.options.items():
            if name not in known:
                raise ValueError(f"{flag_of(name, value)} is no argument of {function}")
            if known[name].kind is str:
                given[name] = value.lower()
            if known[name].kind is Column:
                if table is None or data is None or (value not in data and value not in table.labels):
                    raise ValueError(f"FILE has no column {value!r} for {flag_of(name)}")
                given[name] = _numbers_if_possible((data if value in data else table.labels)[value])
                data = data.drop(columns=value, errors="ignore")
        picking = METHODS[self.method].arguments if self.method else {}
        return data, family[0].spelt(**self.counts, **given) | {**picking}


def _function_of(method: Method) -> str:
    """The name under which the harness knows it."""
    return imported(method.function).__name__


def _numbers_if_possible(column: Any) -> Any:
    """The reader keeps a column that looks like a code as text."""
    import pandas as pd

    numbers = pd.to_numeric(column.astype(object), errors="coerce")
    return (numbers if numbers.notna().all() else column).to_numpy()
