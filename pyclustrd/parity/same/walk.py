"""Walking two values side by side, down to the pairs of leaves that are then aligned and compared."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import is_dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.frames import foreign_cells, is_foreign_column
from pyclustrd.core.inputs import as_pandas, check_number, is_frame
from pyclustrd.parity.r.conversion import NamedArray, Unconverted, distinct_keys
from pyclustrd.parity.r.values import fields_of, stored_fields
from pyclustrd.parity.r.vectors import DEEPEST, TOO_DEEP
from pyclustrd.parity.same.findings import Difference, of_names, of_pair, of_shapes
from pyclustrd.parity.same.freedoms import FREEDOMS, align
from pyclustrd.parity.same.leaves import NOT_IN_R, RTOL, Leaf, Pair, Route, Tolerance, leaf_of
from pyclustrd.parity.same.names import is_default, side_by_side, spelt_like

Freedoms = str | Sequence[str]
UpTo = Freedoms | Mapping[str, Freedoms] | None
_WHOLE = ""  # the name under which the whole value has its freedoms
_MOST_SHOWN = 8


def assert_same(
    ours: Any,
    theirs: Any,
    *,
    up_to: UpTo = None,
    ignore: str | Iterable[str] = (),
    rtol: float = RTOL,
    atol: float = 0.0,
) -> None:
    """Raise AssertionError unless the two values are the same, entry by entry and name by name.

    `up_to` is "labels", "signs", "order", "rotation" or "span", or several of them, or a dict that gives them
    by field. One alignment holds for all fields with the same freedom. `ignore` names fields to leave out.
    A field is named alone, or after those that hold it, as in "fit$call".
    Raises ValueError if such a name matches nothing, or if nothing was compared.
    """
    __tracebackhide__ = True
    walk = _Walk(up_to, ignore, rtol, atol)
    shown = _shown(walk.compare(ours, theirs))
    for option, names in {"up_to": walk.freedoms, "ignore": walk.ignore}.items():
        if strays := [name for name in names if name != _WHOLE and name not in walk.matched]:
            raise ValueError("\n".join([f"{option} names {strays[0]!r}, which matches no field", *shown]))
    if shown:
        raise AssertionError("\n".join(["the values differ", *shown]))
    if not (walk.pairs or walk.empty):
        raise ValueError("nothing was compared: both values are None, or all of their fields are ignored")
    used = {(rule, freedom) for pair, rule in walk.pairs.items() for freedom in pair.applied}
    for name, freedoms in walk.freedoms.items():
        if idle := [
            freedom for freedom in freedoms if (name, freedom) not in used and name not in walk.empty
        ]:
            raise ValueError(f"up_to={idle[0]!r} applies to nothing in {name or 'the value'}")


def differences(
    ours: Any,
    theirs: Any,
    *,
    up_to: UpTo = None,
    ignore: str | Iterable[str] = (),
    rtol: float = RTOL,
    atol: float = 0.0,
) -> list[Difference]:
    """All that `assert_same` would fail for. A value that cannot be compared is a difference too.

    It raises only for an option that is not valid, or a value nested too deep. A name or a freedom that these
    two values have no use for is passed over, so that one declaration serves all results of a function.
    """
    return _Walk(up_to, ignore, rtol, atol).compare(ours, theirs)


def changes(now: Any, then: Any) -> str | None:
    """Where two answers of R's to the same code differ by more than another machine's rounding could."""
    return "\n".join(_shown(_Walk("signs", (), 1e-6, 0.0, of_r_alone=True).compare(now, then))) or None


def _shown(found: list[Difference]) -> list[str]:
    lines = [str(difference) for difference in found[:_MOST_SHOWN]]
    return [*lines, f"and {len(found) - _MOST_SHOWN} more"] if len(found) > _MOST_SHOWN else lines


class _Walk:
    def __init__(
        self, up_to: UpTo, ignore: str | Iterable[str], rtol: float, atol: float, of_r_alone: bool = False
    ) -> None:
        by_name = up_to if isinstance(up_to, Mapping) else {} if up_to is None else {_WHOLE: up_to}
        self.freedoms = {name: _listed(given) for name, given in by_name.items()}
        if unknown := [each for given in self.freedoms.values() for each in given if each not in FREEDOMS]:
            raise ValueError(f"up_to takes {', '.join(map(repr, FREEDOMS))}, and not {unknown[0]!r}")
        self.ignore, self.of_r_alone = _listed(ignore), of_r_alone
        self.tolerance = Tolerance(check_number("rtol", rtol, 0, 1), check_number("atol", atol, 0, 1e308))
        self.found: list[Difference] = []
        self.pairs: dict[Pair, str | None] = {}  # each with the name in up_to that holds for it
        self.empty: set[str | None] = set()  # the same names, of the values that were empty on both sides
        self.matched: set[str] = set()  # the names in up_to and ignore that met a field

    def compare(self, ours: Any, theirs: Any) -> list[Difference]:
        self._visit(ours, theirs, (), _WHOLE if _WHOLE in self.freedoms else None)
        # One value of R's may hold many results, and another machine may turn each in its own way.
        for group in [[pair] for pair in self.pairs] if self.of_r_alone else [list(self.pairs)]:
            align(group, self.tolerance)
        return self.found + [
            difference for pair in self.pairs for difference in of_pair(pair, self.tolerance)
        ]

    def _visit(
        self, ours: Any, theirs: Any, route: Route, rule: str | None, table: Route | None = None
    ) -> None:
        """`rule` is the name in up_to that holds here, and `table` the data frame whose columns these are."""
        if len(route) > DEEPEST:
            raise ValueError(TOO_DEEP)
        try:
            a, b = _plain(ours), _plain(theirs)
        except NOT_IN_R as fault:
            return self._differ(route, f"it cannot be compared: {fault}")
        tables = [side for side in (a, b) if isinstance(side, pd.DataFrame) and len(side.columns)]
        if marks := [side for side in (a, b) if isinstance(side, Unconverted)]:
            if not (self.of_r_alone and len(marks) == 2):
                self._differ(route, f"R's {marks[0].kind} cannot be compared. Leave it out with ignore=")
        elif _is_empty(a) and (b is None or _is_empty(b)) and len(tables) < 2:
            self.empty.add(rule)
            extents = [[size for size in np.shape(side) if size] for side in (a, b)]
            if all(extents) and extents[0] != extents[1]:
                self._unlike(route, a, b)
        elif a is None or b is None:
            if a is not b:
                self._unlike(route, a, b)
        elif (
            isinstance(a, dict)
            or isinstance(b, dict)
            or (_is_empty(a) and tables)
            or self._names_a_column(a, b, route)
        ):
            self._fields(a, b, route, rule)
        else:
            try:
                leaves = _leaves(a, b, rule)
            except NOT_IN_R as fault:
                return self._differ(route, f"it cannot be compared: {fault}")
            if leaves is not None:
                self._pair(*leaves, route, rule, table)
            elif tables:
                self._fields(a, b, route, rule)
            else:
                self._items(a, b, route, rule)
        return None

    def _matching(self, names: Iterable[str], route: Route) -> list[str]:
        """The longest, which is the most particular, comes first."""
        path = "$" + "$".join(_alike(step) for step in route if isinstance(step, str))
        found = [name for name in names if name and path.endswith("$" + _alike(name))]
        self.matched.update(found)
        return sorted(found, key=len, reverse=True)

    def _names_a_column(self, a: Any, b: Any, route: Route) -> bool:
        names = [*self.ignore, *self.freedoms]
        keys = (key for side in (a, b) if any(names) for key in _keys(side) or ())
        return any(self._matching(names, (*route, str(key))) for key in keys)

    def _fields(self, a: Any, b: Any, route: Route, rule: str | None) -> None:
        own, other = _keys(a), _keys(b)
        own = _borrowed_keys(a, b) or own
        other = other if own is None else _borrowed_keys(b, a) or other
        if own is None or other is None:
            return self._unlike(route, a, b)
        ours, theirs = _parts(a, spelt_like(own, other)), _parts(b, [str(key) for key in other])
        spelt = {_alike(key): key for key in theirs if key not in ours}
        ours = {key if key in theirs else spelt.pop(_alike(key), key): part for key, part in ours.items()}
        kept = [key for key in {**theirs, **ours} if not self._matching(self.ignore, (*route, key))]
        tables = [isinstance(side, pd.DataFrame) for side in (a, b)]
        if all(tables):
            shared = {key for key in kept if key in ours and key in theirs}
            orders = (pd.Index([key for key in side if key in shared]) for side in (ours, theirs))
            self.found += of_names(route, "columns", *orders)
        for key in kept:
            inner = next(iter(self._matching(self.freedoms, (*route, key))), rule)
            if key in ours and key in theirs:
                self._visit(ours[key], theirs[key], (*route, key), inner, route if any(tables) else None)
            else:
                side = "ours" if key in ours else "theirs"
                self._differ((*route, key), f"only {side} has this field. ignore= can leave it out")
        return None

    def _items(self, a: Any, b: Any, route: Route, rule: str | None) -> None:
        a, b = (side.values if isinstance(side, NamedArray) else side for side in (a, b))
        listed = [isinstance(side, list) or np.ndim(side) > 0 for side in (a, b)]
        if not all(listed) or len(a) != len(b):
            return self._unlike(route, a, b)
        if isinstance(a, pd.Series) and isinstance(b, pd.Series):
            self.found += of_names(route, "rows", _our_names(a.index), _their_names(b.index))
        for position, (ours, theirs) in enumerate(zip(a, b, strict=True)):
            self._visit(ours, theirs, (*route, position), rule)
        return None

    def _pair(self, ours: Leaf, theirs: Leaf, route: Route, rule: str | None, table: Route | None) -> None:
        ours, theirs = _conformed(ours, theirs), _conformed(theirs, ours)
        ours = replace(ours, names=tuple(map(_our_names, ours.names)))
        theirs = replace(theirs, names=tuple(map(_their_names, theirs.names)))
        if ours.kind == "times" and ours.clock is None and theirs.clock is not None:
            theirs = replace(theirs, values=theirs.clock, clock=None)  # ours is no more than a clock time
        if ours.shape != theirs.shape:
            self.found.append(of_shapes(route, ours, theirs, self.tolerance))
        elif rule is None:
            self.pairs[Pair(route, ours, theirs)] = rule
        else:
            named = not route if rule == _WHOLE else bool(self._matching([rule], route))
            self.pairs[Pair(route, ours, theirs, self.freedoms[rule], named, table)] = rule

    def _unlike(self, route: Route, a: Any, b: Any) -> None:
        self._differ(route, f"ours is {_description(a)}, theirs {_description(b)}")

    def _differ(self, route: Route, finding: str) -> None:
        self.found.append(Difference(route, finding))


def _listed(words: Any) -> list[str]:
    return [words] if isinstance(words, str) or not isinstance(words, Iterable) else list(words)


def _plain(value: Any) -> Any:
    """Records as dicts, sequences as lists, and any library's tables and arrays as pandas' and NumPy's."""
    if isinstance(value, Unconverted | NamedArray | pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return value
    if isinstance(value, type):
        return value
    if hasattr(value, "_asdict"):  # a named tuple, or a result of SciPy's
        return dict(value._asdict())
    if isinstance(value, Mapping) or is_dataclass(value):
        return (stored_fields if type(value).__module__.startswith("pyclustrd.") else fields_of)(value)
    if is_frame(value) and not isinstance(value, pd.DataFrame):
        table = as_pandas(value)
        return table.set_axis(pd.Index([None] * len(table)))  # it has no index, not even a default one
    if is_foreign_column(value) and not is_frame(value):
        return foreign_cells(value)
    if isinstance(value, tuple | range):
        return list(value)
    return (
        np.asanyarray(value)
        if hasattr(value, "__array__") and not is_frame(value) and np.ndim(value)
        else value
    )


def _our_names(index: pd.Index | None) -> pd.Index | None:
    return None if index is None or np.all(pd.isna(index.to_numpy())) else index


def _their_names(index: pd.Index | None) -> pd.Index | None:
    """R has no default index, so that one stands for rows without names."""
    return None if index is None or is_default(index) else _our_names(index)


def _is_empty(value: Any) -> bool:
    return not value if isinstance(value, dict | list | bytes) else 0 in getattr(value, "shape", ())


def _leaves(a: Any, b: Any, rule: str | None) -> tuple[Leaf, Leaf] | None:
    """Both as leaves, if they can be. A list of rows counts as a matrix only beside one."""
    both_lists = isinstance(a, list) and isinstance(b, list)
    if not both_lists:  # beside a vector, None stands for NA
        a, b = (np.array(side, dtype=object) if isinstance(side, list) else side for side in (a, b))
    elif not all(pd.api.types.is_scalar(item) for item in (*a, *b)):
        return None
    ours, theirs = leaf_of(a), leaf_of(b)
    if ours is None or theirs is None:
        return None
    if both_lists and rule is None:  # the items of a list are no array, and share no floor
        ours, theirs = (replace(side, apart=True) for side in (ours, theirs))
    return ours, theirs


def _conformed(leaf: Leaf, other: Leaf) -> Leaf:
    """R takes a vector as a column."""
    return leaf.as_vector() if leaf.shape == (*other.shape, 1) and len(other.shape) == 1 else leaf


def _alike(name: str) -> str:
    return name.replace(".", "_")


def _keys(value: Any) -> list[Any] | None:
    """The names of a value's parts, if each has its own."""
    if isinstance(value, dict):
        keys = list(value)
    elif isinstance(value, pd.DataFrame):
        keys = value.columns.tolist()
        keys = keys if value.columns.is_unique else distinct_keys([str(key) for key in keys])
    elif isinstance(value, pd.Series) and not is_default(value.index):
        keys = value.index.tolist()
    else:
        return None
    return keys if len({str(key) for key in keys}) == len(keys) else None


def _borrowed_keys(matrix: Any, table: Any) -> list[Any] | None:
    """Columns that are only counted go by those of the table."""
    if not isinstance(table, pd.DataFrame) or getattr(matrix, "shape", ())[1:] != table.shape[1:]:
        return None
    if isinstance(matrix, pd.DataFrame):
        is_counted = is_default(matrix.columns) and side_by_side(matrix.columns, table.columns) is None
        return _keys(table) if is_counted else None
    return _keys(table) if isinstance(matrix, np.ndarray) else None


def _parts(value: Any, keys: list[str]) -> dict[str, Any]:
    if isinstance(value, pd.DataFrame):
        parts: Any = (cells for _, cells in value.items())
    else:
        parts = (
            value.values() if isinstance(value, dict) else value if isinstance(value, pd.Series) else value.T
        )
    return dict(zip(distinct_keys(keys) if len(set(keys)) < len(keys) else keys, parts, strict=True))


def _description(value: Any) -> str:
    if isinstance(value, dict | pd.DataFrame):
        return f"a {type(value).__name__} of {[str(key) for key in value]!r:.120}"
    if isinstance(value, list):
        return f"a list of {len(value)}"
    try:
        leaf = leaf_of(value)
    except NOT_IN_R:
        return f"a {type(value).__name__}"
    return leaf.description if leaf else "None" if value is None else f"a list of {len(value)}"
