"""Options that several commands share. Importing this loads no NumPy."""

import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

if TYPE_CHECKING:
    from pyclustrd.tables import Table

File = Annotated[
    str,
    Argument(
        metavar="FILE",
        help="A CSV, TSV, .xlsx, .rds, .rda, .sav or .dta file, or a bundled data set: "
        "economies, simulated or simulated-as-printed.",
    ),
]
Seed = Annotated[int | None, Option(metavar="N", help="Makes the run repeatable. [default: a fresh seed]")]
Jobs = Annotated[int | None, Option(metavar="N", min=1, help="Threads to use. [default: all cores]")]
Out = Annotated[Path | None, Option(metavar="DIR", help="Write the results to this folder.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace results that are already there.")]


@dataclass(frozen=True)
class Layout:
    """Where the table is in FILE, and how it is written."""

    header_row: Annotated[
        int | None, Option(metavar="N", min=0, help="The row of the column names, or 0 for none.")
    ] = None
    data_row: Annotated[int | None, Option(metavar="N", min=1, help="The first row of data.")] = None
    footer_rows: Annotated[int | None, Option(metavar="N", min=0, help="Leave out the last N rows.")] = None
    separator: Annotated[str | None, Option(metavar="NAME", help="comma, semicolon, tab, pipe or space.")] = (
        None
    )
    decimal: Annotated[str | None, Option(metavar="NAME", help="The decimal mark: point or comma.")] = None
    sheet: Annotated[
        str | None, Option("--sheet", "--object", metavar="NAME", help="The sheet or R object to read.")
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The encoding of the text. [default: as declared, or utf-8]")
    ] = None

    def layout(self) -> dict[str, Any]:
        """The options of this group that were given, each with its value."""
        return {name: value for name in asdict(Layout()) if (value := getattr(self, name)) is not None}


@dataclass(frozen=True)
class Cells:
    """What stands for a gap and what becomes of it, and which cell names a row."""

    missing: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="drop the rows that have gaps, or impute the median or the commonest category. "
            "[default: a gap is an error; for predict, as in the fit]",
        ),
    ] = None
    missing_codes: Annotated[
        list[str] | None,
        Option(
            metavar="CODES",
            help="Values that mean no answer: 99,-1 in all columns, age=-1 in one, labelled for those that "
            "the file labels so, or none if a 99 is real.",
        ),
    ] = None
    row_names: Annotated[str | None, Option(metavar="COLUMN", help="The column that names the rows.")] = None


@dataclass(frozen=True)
class Variables:
    """Which columns are clustered, and as what."""

    columns: Annotated[
        list[str] | None, Option(metavar="A,B,D:G", help="Cluster just these columns. [default: all numeric]")
    ] = None
    exclude: Annotated[list[str] | None, Option(metavar="A,B", help="Leave these columns out.")] = None
    include: Annotated[
        list[str] | None, Option(metavar="A,B", help="Cluster these too, though they look like ids.")
    ] = None
    categorical: Annotated[
        list[str] | None, Option(metavar="A,B", help="Read these columns as categories.")
    ] = None
    skip_constant: Annotated[
        bool, Option("--skip-constant", help="Leave out the variables that have only one value.")
    ] = False


@dataclass(frozen=True)
class Reading(Layout, Cells, Variables):
    """How to read FILE: the arguments of `tables.read_table`."""

    @property
    def rule_for_gaps(self) -> str | None:
        from pyclustrd.core.inputs import check_choice

        return None if self.missing is None else check_choice("--missing", self.missing, ["drop", "impute"])

    def load(self, file: str, **more: Any) -> "Table":
        """Read a file or, if there is none of that name, a bundled data set. `more` go to `read_table`."""
        from pyclustrd.datasets import BUNDLED
        from pyclustrd.tables import TableError, read_table

        given = {name: value for name, value in asdict(self).items() if value is not None}
        given |= {"missing": self.rule_for_gaps} | more
        if is_bundled(file):
            from tempfile import TemporaryDirectory

            # Going through the reader gives every option the same meaning for these as for a file.
            with TemporaryDirectory() as folder:
                BUNDLED[file]().to_csv(path := Path(folder, file))
                try:
                    return read_table(path, **given)
                except TableError as error:
                    raise TableError(error.fault, *error.options, source=file) from None
        if not Path(file).exists():
            raise FileNotFoundError(
                f"there is no file {file!r}, and the bundled data sets are {', '.join(BUNDLED)}"
            )
        return read_table(file, **given)


def flag_of(name: str, value: Any = None) -> str:
    """The option that sets the field `name`."""
    return ("--no-" if value is False else "--") + name.replace("_", "-")


def is_bundled(file: str) -> bool:
    from pyclustrd.datasets import BUNDLED

    return file in BUNDLED and not Path(file).is_file()


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each dataclass parameter of `command` as the options that are its fields.

    A group whose options are not fixed lists them in `parameters()`, and is made from them by `of`.
    """
    parameters = inspect.signature(command, eval_str=True).parameters
    groups: dict[str, Any] = {
        name: parameter.annotation
        for name, parameter in parameters.items()
        if is_dataclass(parameter.annotation)
    }
    fields = {
        name: group.parameters() if hasattr(group, "of") else inspect.signature(group).parameters.values()
        for name, group in groups.items()
    }
    flat = [
        option.replace(kind=option.KEYWORD_ONLY)
        for name, parameter in parameters.items()
        for option in fields.get(name, [parameter])
    ]

    @wraps(command)
    def gather(**options: Any) -> None:
        for name, group in groups.items():
            values = {field.name: options.pop(field.name) for field in fields[name]}
            options[name] = getattr(group, "of", group)(**values)
        command(**options)

    gather.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    gather.__annotations__ = {option.name: option.annotation for option in flat}
    return gather
