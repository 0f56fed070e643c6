"""Summaries that print in a terminal and render in a notebook."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any, Self

import pandas as pd

_MOST_ROWS = 60


@dataclass(frozen=True, repr=False)
class Summary:
    """A title, lines of text, and tables by caption."""

    title: str
    lines: list[str]
    tables: dict[str, pd.DataFrame]

    def __repr__(self) -> str:
        tables = [
            f"{caption}:\n{table.to_string(float_format=_decimal, na_rep='', max_rows=_MOST_ROWS)}"
            for caption, table in self.tables.items()
        ]
        return "\n\n".join(["\n".join([self.title, *self.lines]), *tables])

    def _repr_html_(self) -> str:
        head = "<br>".join([f"<strong>{escape(self.title)}</strong>", *map(escape, self.lines)])
        tables = "".join(
            f"<p>{escape(caption)}</p>{table.to_html(float_format=_decimal, na_rep='', max_rows=_MOST_ROWS)}"
            for caption, table in self.tables.items()
        )
        # The classes stop notebooks from typesetting a name such as $x$.
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{head}</p>{tables}</div>'


class Summarised:
    """A result that shows itself as its summary."""

    _departures: tuple[str, ...] = ()  # no field of a result, whose fields are R's

    def summary(self) -> Summary:
        raise NotImplementedError

    @property
    def departures(self) -> dict[str, str]:
        """Where the call departed from R on purpose: names in the register of differences, each with why."""
        if not self._departures:
            return {}
        from pyclustrd.parity.ported import entries  # the one place where they are put into words

        return {name: entries()[name].gist for name in self._departures}

    def _departed(self, paths: Mapping[str, Any]) -> Self:
        """Note each entry whose path the call took, though R's fault may do no harm there."""
        taken = [name for name, is_taken in paths.items() if is_taken]
        vars(self)["_departures"] = tuple(dict.fromkeys([*self._departures, *taken]))
        return self

    def _departing(self) -> list[str]:
        return [f"differs from R on purpose ({name}): {why}" for name, why in self.departures.items()]

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()


def _decimal(value: float) -> str:
    return f"{value:.4f}"
