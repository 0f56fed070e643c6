"""The options that choose a method, which come from the declarations, and the fitter that they stand for."""

from dataclasses import dataclass, field, fields, replace
from inspect import Parameter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pyclustrd.cli.options import Seed, flag_of
from pyclustrd.fitting.declaration import Method, Option, imported
from pyclustrd.methods import METHODS

if TYPE_CHECKING:
    from pyclustrd.fitting.fitter import Fitter

_LARGEST_SEED = 2**31 - 1  # as in R


def _declared_options() -> dict[str, Option]:
    return {option.name: option for method in METHODS.values() for option in method.options}


def _takers(option: Option) -> list[str]:
    return [name for name, method in METHODS.items() if option in method.options]


@dataclass(frozen=True)
class Choice:
    """A method and its options. A run's record keeps them under "model"."""

    method: str = "rkm"
    seed: int | None = None
    like_r: bool = False
    starts: int | None = None
    options: dict[str, Any] = field(default_factory=dict)  # the declared ones that were given

    @staticmethod
    def parameters() -> list[Parameter]:
        """What Typer shows."""
        like_r = "Give R's fit for the seed, in place of the search for the best one."
        starts = "Random starts. [default: automatic, or R's]"
        shown: dict[str, Any] = {
            "method": Annotated[
                str, typer.Option("--method", "-m", metavar="NAME", help=f"One of {', '.join(METHODS)}.")
            ],
            "seed": Seed,
            "like_r": Annotated[bool, typer.Option("--like-r", help=like_r)],
            "starts": Annotated[int | None, typer.Option(metavar="N", min=1, help=starts)],
        }
        defaults = {name: getattr(Choice, name) for name in shown}
        for name, option in _declared_options().items():
            metavar = {str: "NAME", float: "X", int: "N"}.get(option.kind)
            flag = typer.Option(metavar=metavar, help=f"{option.help} For {', '.join(_takers(option))}.")
            kind: Any = bool if option.kind is bool else option.kind | None
            shown[name], defaults[name] = Annotated[kind, flag], option.unset
        return [
            Parameter(name, Parameter.KEYWORD_ONLY, default=defaults[name], annotation=shown[name])
            for name in shown
        ]

    @classmethod
    def of(cls, **values: Any) -> "Choice":
        """From the command line or a record. A value that an older record lacks has its default."""
        declared = _declared_options()
        options = {name: values.pop(name, option.unset) for name, option in declared.items()}
        given = {name: value for name, value in options.items() if value is not declared[name].unset}
        return cls(**values, options=given)

    def recorded(self) -> dict[str, Any]:
        common = {name: value for name, value in vars(self).items() if name != "options"}
        return common | {option.name: option.unset for option in self.declared.options} | self.options

    @property
    def declared(self) -> Method:
        return METHODS[self.method]

    @property
    def is_random(self) -> bool:
        return self.like_r or _has(self.declared, "random_state")

    @property
    def column_kinds(self) -> dict[str, bool]:
        """What `read_table` needs to give the method the kinds of column that it is made for."""
        from pyclustrd.core.inputs import check_categorical, check_mixed

        reader = imported(self.declared.reader)
        return {"all_categorical": reader is check_categorical, "words_categorical": reader is check_mixed}

    def settled(self) -> "Choice":
        """These options, checked, and with a seed for the record to keep."""
        from secrets import randbelow

        from pyclustrd.core.inputs import check_choice, check_count

        method = check_choice("--method", self.method, list(METHODS))
        # An option that the method would ignore is refused.
        for name, value in self.options.items():
            _refuse_unless(flag_of(name, value), method, _takers(_declared_options()[name]))
        if self.like_r:
            _refuse_unless("--like-r", method, [name for name, other in METHODS.items() if other.function])
        elif self.starts is not None and not _has(METHODS[method], "n_init"):
            _refuse_unless("--starts", method, methods_with("n_init"))
        seed = randbelow(_LARGEST_SEED) if self.seed is None else self.seed
        return replace(self, method=method, seed=check_count("--seed", seed, -_LARGEST_SEED, _LARGEST_SEED))

    def fitter(self, n_jobs: int | None, **more: Any) -> "Fitter":
        """`more` are further parameters of the specification."""
        if self.like_r:
            from pyclustrd.methods.by_name import method_fitter

            return method_fitter(self.method, self.starts or self.declared.starts, **self.options)

        from pyclustrd.fitting.fitter import spec_fitter

        more |= {"n_init": self.starts, "n_jobs": n_jobs if _has(self.declared, "n_jobs") else None}
        given = {name: value for name, value in more.items() if value is not None}
        return spec_fitter(imported(self.declared.spec)(**self.options, **given))


def _has(method: Method, parameter: str) -> bool:
    return any(known.name == parameter for known in fields(imported(method.spec)))


def methods_with(parameter: str) -> list[str]:
    """The methods whose specification has this parameter. Asking imports all of them."""
    return [name for name, method in METHODS.items() if _has(method, parameter)]


def _refuse_unless(flag: str, method: str, takers: list[str]) -> None:
    if method not in takers:
        raise ValueError(f"{flag} applies to {', '.join(takers)}, not to {method}")
