"""`pyclustrd parity` and `pyclustrd doctor`."""

import sys
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from pyclustrd.cli import output
from pyclustrd.cli.call import Call
from pyclustrd.cli.options import Overwrite, Reading

if TYPE_CHECKING:
    from pyclustrd.parity import Outcome, Tolerances
    from pyclustrd.tables import Table

FAILED, NO_R = 1, 3  # 2 is a mistake in the input, as for every command
_FILES = ("report.html", "report.json")


@dataclass(frozen=True)
class Limits:
    """The fields of `Tolerances`."""

    angle: Annotated[float, Option("--angle-tolerance", metavar="X", help="Between subspaces, radians.")] = (
        1e-6
    )
    objective: Annotated[float, Option("--objective-tolerance", metavar="X", help="Relative.")] = 1e-9
    field: Annotated[float, Option("--field-tolerance", metavar="X", help="Of any other field.")] = 1e-6


def parity(
    file: Annotated[
        str | None,
        Argument(metavar="[FILE]", help="A table or a bundled data set. [default: the thesis cases]"),
    ] = None,
    *,
    call: Call,
    seed: Annotated[int | None, Option(metavar="N", help="R's seed. [default: 1; for --saved, lost]")] = None,
    saved: Annotated[
        Path | None, Option(metavar="PATH", help="Compare with a result saved in R (.rds, .rda), without R.")
    ] = None,
    result: Annotated[str | None, Option(metavar="NAME", help="Which result in --saved, of several.")] = None,
    require_r: Annotated[bool, Option("--require-r", help="Never fall back on recordings.")] = False,
    no_r: Annotated[bool, Option("--no-r", help="Use the recordings even if R is installed.")] = False,
    strict: Annotated[bool, Option("--strict", help="Fail exact ties and known differences.")] = False,
    allow_undecided: Annotated[
        bool, Option("--allow-undecided", help="Pass a case in which rounding changes R's own answer.")
    ] = False,
    timeout: Annotated[float, Option(metavar="SECONDS", min=0.001, max=1e6, help="For each R call.")] = 600,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of the table.")] = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write report.html, report.json and R scripts there.")
    ] = None,
    overwrite: Overwrite = False,
    limits: Limits,
    reading: Reading,
) -> None:
    """Check the port against R: on the thesis cases, on a table, or against a result saved in R.

    Exits with 0 if every case passes, 1 if one fails, 2 for a mistake in the input, and 3 if R could not run.

    \b
    Examples:
      pyclustrd parity --require-r
      pyclustrd parity economies --method fkm -k 7 -d 4 --seed 1 --out report
      pyclustrd parity --saved fit.rds
    """
    from pyclustrd.parity import Tolerances
    from pyclustrd.parity.engine.recordings import RecordingError
    from pyclustrd.parity.r.locate import RFailure
    from pyclustrd.parity.r.session import shared_session
    from pyclustrd.parity.report import text

    if require_r and (no_r or saved):
        raise ValueError("--require-r cannot be combined with --no-r or --saved, which never run R")
    if result is not None and saved is None:
        raise ValueError("--result needs --saved")
    if file is None and (reading != Reading() or (saved is None and (call != Call() or seed is not None))):
        raise ValueError("these options need a FILE: the thesis cases have their own data and arguments")
    if file is not None and no_r and saved is None:
        raise ValueError("FILE has no recording, so it needs R or --saved")
    tolerances = Tolerances(**asdict(limits))
    shared_session().timeout = timeout

    with nullcontext() if out is None else output.folder(out, overwrite, _FILES) as draft:
        table = None if file is None else reading.load(file, **call.column_kinds)
        for note in table.notes if table else ():
            print(note, file=sys.stderr)
        try:
            if saved is not None:
                outcomes = [_against_saved(saved, result, table, call, seed, tolerances)]
            elif file is not None:
                outcomes = [_against_r(Path(file).stem, table, call, seed, tolerances)]
            else:
                outcomes = _thesis(require_r, no_r, tolerances)
        except (RFailure, RecordingError) as failure:
            print(f"Could not run: {failure}", file=sys.stderr)
            raise typer.Exit(NO_R) from None
        outcomes = [replace(outcome, strict=strict, allow_undecided=allow_undecided) for outcome in outcomes]
        print(text.as_json(outcomes) if as_json else text.table(outcomes))
        if draft is not None:
            _write(outcomes, draft)
    if out is not None:
        print(
            f"Wrote {out / _FILES[0]}, {_FILES[1]} and R's side as a script for each case.", file=sys.stderr
        )
    if not all(outcome.passed for outcome in outcomes):
        if out is None:
            print("--out DIR writes a report, and a script that reproduces R's side.", file=sys.stderr)
        raise typer.Exit(FAILED)


def _thesis(require_r: bool, no_r: bool, tolerances: "Tolerances") -> list["Outcome"]:
    from pyclustrd.parity import Mode, check
    from pyclustrd.parity.thesis_cases import recording_of, thesis_cases

    mode = Mode.LIVE if require_r else Mode.RECORDED if no_r else Mode.AUTO
    return [check(case, recording_of(case), mode=mode, tolerances=tolerances) for case in thesis_cases()]


def _against_r(
    name: str, table: "Table | None", call: Call, seed: int | None, tolerances: "Tolerances"
) -> "Outcome":
    from pyclustrd.parity import Case, Mode, check

    if not {"nclus", "ndim"} <= set(call.counts):
        raise ValueError("give the number of clusters and of dimensions, as in -k 3 -d 2")
    case = Case(name, call.function, *call.resolve(call.function, table), seed=1 if seed is None else seed)
    case.run_port()  # a call that the port refuses is a mistake in the input, and need not wait for R
    return check(case, mode=Mode.LIVE, tolerances=tolerances)


def _against_saved(
    path: Path,
    name: str | None,
    table: "Table | None",
    call: Call,
    seed: int | None,
    tolerances: "Tolerances",
) -> "Outcome":
    from pyclustrd.parity.saved import check_saved, read_saved, saved_function

    fields = read_saved(path, name)
    data, arguments = call.resolve(saved_function(fields), table)
    return check_saved(fields, data=data, seed=seed, name=path.stem, tolerances=tolerances, **arguments)


def _write(outcomes: list["Outcome"], folder: Path) -> None:
    from pyclustrd.parity import r_script
    from pyclustrd.parity.report import page, text

    scripts = {f"{outcome.case.name}.R": r_script(outcome.case) for outcome in outcomes}
    reports = dict(zip(_FILES, (page.as_html(outcomes), text.as_json(outcomes)), strict=True))
    for name, content in (reports | scripts).items():
        (folder / name).write_text(content, encoding="utf-8")


def doctor() -> None:
    """Say what is installed for the checks against live R, and how to get the rest.

    Exits with 0 if R can be run, and 3 if not.
    """
    from pyclustrd.parity.r.doctor import diagnose

    diagnosis = diagnose()
    for name, version in diagnosis.found.items():
        print(f"{name:<15}{version or 'not available'}")
    if diagnosis.problem is None:
        print("\nR can be run: checks use the originals themselves.")
    else:
        print(f"\nR cannot be run: {diagnosis.problem}.")
        print("The port needs no R, and checks use their recordings. For live checks:")
    for line in diagnosis.advice:
        print(f"  {line}")
    if diagnosis.problem is not None:
        raise typer.Exit(NO_R)
