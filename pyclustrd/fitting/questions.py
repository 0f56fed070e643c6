"""What a model keeps of the questions in the file that it was fitted to, by which a later wave is read."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from pyclustrd.core.arrays import Ints
from pyclustrd.fitting.storage import Stored


@dataclass(frozen=True, eq=False, repr=False)
class Question(Stored, kind="question"):
    """What is known of one variable. None of it depends on the form of a file."""

    levels: list[str] | None = None  # None for numbers
    codes: list[str] = field(default_factory=list)  # what stands for "no answer"
    codes_are_all: bool = False  # any other number is real, however much it looks like a code
    fill: float | str | None = None  # what takes a gap's place
    unticked: float | str | None = None  # what an empty cell means, if this is a tick box
    bounds: list[float] = field(default_factory=list)  # the least and the greatest number that was fitted
    value_labels: dict[str, str] = field(default_factory=dict)  # by code

    def fitted_to(self, cells: pd.Series[Any], fill: float | str | None) -> Question:
        if cells.dtype == "category":
            return replace(self, levels=cells.cat.categories.tolist(), fill=fill)
        return replace(self, bounds=[float(cells.min()), float(cells.max())], fill=fill)

    def changed_label(self, labels: Mapping[str, str], gaps: Collection[str]) -> str:
        """The first of a later file's value labels that has another meaning, in words, or "".

        Categories are matched by their labels, so among those only a missing code can mislead.
        """
        then = {code: _gist(label) for code, label in self.value_labels.items()}
        for code, label in labels.items():
            is_changed = then[code] != _gist(label) if code in then else _gist(label) in then.values()
            if is_changed and code not in gaps and (self.levels is None or code in self.codes):
                was = f"was {self.value_labels[code]!r}" if code in then else "had another code"
                return f"{code} is {label!r} and {was}"
        return ""


@dataclass(frozen=True, eq=False, repr=False)
class Questionnaire(Stored, kind="questionnaire"):
    """A question for each of the model's variables, and what the fit was told about its file."""

    questions: list[Question]
    missing: str | None = None  # the rule for gaps
    row_names: str | None = None
    layout: dict[str, Any] = field(default_factory=dict)  # its options, which are quoted and never applied
    is_partial: bool = False  # it comes from a file of format 1, which left some of this to the run's record

    def treated(self, table: Any) -> tuple[Any, Ints]:
        """The fitted variables of new rows with their gaps filled, and which of the rows have no answer."""
        if np.ndim(table) != 2 or table.shape[1] != len(self.questions):
            return table, np.zeros(0, np.int64)  # the encoder says what is wrong
        frame = pd.DataFrame(table).copy(deep=False)
        is_silent = np.full(len(frame), any(question.unticked is None for question in self.questions))
        for at, question in enumerate(self.questions):
            cells = frame.iloc[:, at]
            blank, coded = cells.isna().to_numpy(), _among(cells, question.codes)
            is_silent &= blank | coded
            if question.levels and question.value_labels:
                labels = question.value_labels | {level: level for level in question.levels}
                cells = _spelt(cells).map(labels).astype(object).fillna(cells.astype(object))
            elif not (blank | coded).any():
                continue
            values = cells.to_numpy(dtype=object, copy=True)
            values[blank | coded] = np.nan if question.fill is None else question.fill
            if question.unticked is not None:
                values[blank] = question.unticked
            frame.isetitem(at, values if question.levels else _numbers_if_possible(values))
        return frame if isinstance(table, pd.DataFrame) else frame.to_numpy(), np.flatnonzero(is_silent)


def _gist(label: str) -> str:
    return "".join(filter(str.isalnum, label.casefold())) or label


def _spelt(cells: pd.Series[Any]) -> pd.Series[str]:
    return cells.astype(str).str.strip().str.removesuffix(".0")


def _among(cells: pd.Series[Any], codes: list[str]) -> npt.NDArray[np.bool_]:
    if cells.dtype.kind in "biuf":
        return cells.isin(pd.to_numeric(pd.Series(codes), errors="coerce").dropna()).to_numpy()
    return _spelt(cells).str.casefold().isin([code.casefold() for code in codes]).to_numpy()


def _numbers_if_possible(values: Any) -> Any:
    """A code such as "refused" may have made text of the numbers beside it."""
    try:
        return pd.to_numeric(values)
    except (ValueError, TypeError):
        return values
