"""The declaration of a method: all that tuning, the bootstraps and the command line know about it.

Importing this loads no NumPy, and a declaration names its code as "module:name", so `--help` stays quick.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Option:
    """A parameter that the command line offers as --name. Its default there is the specification's own."""

    name: str
    kind: type  # a bool is on unless --no-name is given
    help: str

    @property
    def unset(self) -> bool | None:
        """What stands for it when it is not given."""
        return True if self.kind is bool else None


class Column(str):
    """The kind of an option that names a column, and stands for its values."""


SMART_START = Option("smart_start", Column, "The column of first clusters, from 1.")
CENTER = Option("center", bool, "Subtract each column's mean.")
SCALE = Option("scale", bool, "Give each column the same spread.")


@dataclass(frozen=True)
class Method:
    """One method. Each piece of code is given as itself, or as "module:name" to be imported when needed.

    Attributes:
        name: as the `method` argument of `tuneclus` spells it. The command line takes it in lower case.
        spec: the subclass of `Spec` that holds its parameters and finds its best fit.
        estimator: that specification as a scikit-learn estimator, if it has one.
        options: the parameters of the specification that the command line offers.
        function: what gives R's fit, if R has one. It is called as
            `function(data, nclus=..., ndim=..., nstart=..., seed=..., **arguments, **options)`.
        spelling: the function's own names for those, or for options, where they differ.
        r_options: the further options of the function, which `pyclustrd parity` offers.
        package: the R package that has the function.
        alpha: where it lies from factorial k-means (0) to tandem analysis (1), if it is of that family.
        arguments: what picks this method, where the function has several.
        starts: the function's usual `nstart`.
        reader: checks a user's table for the function, and so says which kinds of column it takes.
        plots: the functions of `plots` that can draw its fit, beyond those that draw any.
        tables: the `details` of its solution that the command line writes as CSV files.
    """

    name: str
    spec: Any
    estimator: Any = None
    options: tuple[Option, ...] = ()
    function: Any = None
    spelling: Mapping[str, str] = field(default_factory=dict)
    r_options: tuple[Option, ...] = ()
    package: str = ""
    alpha: float | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)
    starts: int = 100
    reader: Any = "pyclustrd.core.inputs:check_data"
    plots: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()

    def spelt(self, **arguments: Any) -> dict[str, Any]:
        """These arguments under the function's own names."""
        return {self.spelling.get(name, name): value for name, value in arguments.items()}

    @property
    def all_plots(self) -> tuple[str, ...]:
        return ("rows", "biplot", "loadings", "profiles", *self.plots)


def imported(code: Any) -> Any:
    """A declaration's piece of code."""
    return resolve_name(code) if isinstance(code, str) else code
