"""Walking two values side by side, and saying where they differ."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.inputs import as_pandas, check_number, is_frame
from pyclustrd.parity.r.conversion import NamedArray, Unconverted, distinct_keys, names_of
from pyclustrd.parity.r.values import fields_of, stored_fields
from pyclustrd.parity.r.vectors import DEEPEST, TOO_DEEP
from pyclustrd.parity.same.causes import usual_cause
from pyclustrd.parity.same.freedoms import FREEDOMS, suits
from pyclustrd.parity.same.leaves import RTOL, Leaf, Tolerance, leaf_of

Route = tuple[str | int, ...]  # the fields and positions that lead to a part
_MOST_SHOWN = 8


def assert_same(
    ours: Any,
    theirs: Any,
    *,
    up_to: str | Mapping[str, str] | None = None,
    ignore: str | Iterable[str] = (),
    rtol: float = RTOL,
    atol: float = 0.0,
) -> None:
    """Raise AssertionError unless the two values are the same, entry by entry and name by name.

    `up_to` is "labels", "signs", "order" or "rotation", or a dict that gives one of them by field. `ignore`
    names fields to leave out. A field is named alone, or after those that hold it, as in "fit$call".
    Raises ValueError if such a name matches nothing, or if nothing was compared.
    """
    __tracebackhide__ = True
    freedoms = {"": up_to} if isinstance(up_to, str) else dict(up_to or {})
    if unknown := [freedom for freedom in freedoms.values() if freedom not in tuple(FREEDOMS)]:
        raise ValueError(f"up_to takes {', '.join(map(repr, FREEDOMS))}, and not {unknown[0]!r}")
    tolerance = Tolerance(check_number("rtol", rtol, 0, 1), check_number("atol", atol, 0, 1e308))
    walk = _Walk(freedoms, [ignore] if isinstance(ignore, str) else list(ignore), tolerance)
    walk.visit(ours, theirs, (), "" if "" in freedoms else None)

    faults = walk.first_faults
    for option, names in {"up_to": [name for name in freedoms if name], "ignore": walk.ignore}.items():
        if strays := [name for name in names if name not in walk.matched]:
            raise ValueError("\n".join([f"{option} names {strays[0]!r}, which matches no field", *faults]))
    if faults:
        raise AssertionError("\n".join(["the values differ", *faults]))
    if not walk.compared:
        raise ValueError("nothing was compared: both values are empty, or all of their fields are ignored")
    if idle := [name for name in freedoms if name not in walk.freed]:
        raise ValueError(f"up_to={freedoms[idle[0]]!r} applies to nothing in {idle[0] or 'the value'}")


def changes(now: Any, then: Any) -> str | None:
    """Where two answers of R's to the same code differ by more than another machine's rounding could."""
    walk = _Walk({"": "signs"}, [], Tolerance(1e-6), of_r_alone=True)
    walk.visit(now, then, (), "")
    return "\n".join(walk.first_faults) or None


class _Walk:
    def __init__(
        self, freedoms: dict[str, str], ignore: list[str], tolerance: Tolerance, of_r_alone: bool = False
    ) -> None:
        self.freedoms, self.ignore, self.tolerance = freedoms, ignore, tolerance
        self.of_r_alone = of_r_alone
        self.faults: list[str] = []
        self.matched: set[str] = set()  # the names in up_to and ignore that met a field
        self.freed: set[str] = set()  # those in up_to whose freedom met a leaf that has it
        self.compared = 0

    @property
    def first_faults(self) -> list[str]:
        more = len(self.faults) - _MOST_SHOWN
        return self.faults[:_MOST_SHOWN] + [f"and {more} more"] * (more > 0)

    def visit(self, ours: Any, theirs: Any, route: Route, rule: str | None) -> None:
        """`rule` is the name in up_to that holds here."""
        if len(route) > DEEPEST:
            raise ValueError(TOO_DEEP)
        a, b = _plain(ours), _plain(theirs)
        if marks := [side for side in (a, b) if isinstance(side, Unconverted)]:
            if not (self.of_r_alone and len(marks) == 2):
                self._fault(route, f"R's {marks[0].kind} cannot be compared. Leave it out with ignore=")
        elif a is None or b is None:
            if a is not b:
                self._unlike(route, a, b)
        elif isinstance(a, dict) or isinstance(b, dict) or self._names_a_column(a, b, route):
            self._fields(a, b, route, rule)
        elif (leaves := _leaves(a, b, rule)) is not None:
            self._leaves(*leaves, route, rule)
        elif isinstance(a, pd.DataFrame) or isinstance(b, pd.DataFrame):
            self._fields(a, b, route, rule)
        else:
            self._items(a, b, route, rule)

    def _matching(self, names: Iterable[str], route: Route) -> list[str]:
        """The longest, which is the most particular, comes first."""
        path = "$" + "$".join(_alike(step) for step in route if isinstance(step, str))
        found = [name for name in names if name and path.endswith("$" + _alike(name))]
        self.matched.update(found)
        return sorted(found, key=len, reverse=True)

    def _names_a_column(self, a: Any, b: Any, route: Route) -> bool:
        names = [*self.ignore, *self.freedoms]
        keys = (key for side in (a, b) if any(names) for key in _keys(side) or ())
        return any(self._matching(names, (*route, key)) for key in keys)

    def _fields(self, a: Any, b: Any, route: Route, rule: str | None) -> None:
        keys = _keys(a), _keys(b)
        if keys[0] is None and keys[1] is not None and isinstance(b, pd.DataFrame):
            keys = _columns_like(a, keys[1]), keys[1]
        if keys[1] is None and keys[0] is not None and isinstance(a, pd.DataFrame):
            keys = keys[0], _columns_like(b, keys[0])
        if keys[0] is None or keys[1] is None:
            return self._unlike(route, a, b)
        ours, theirs = _parts(a, keys[0]), _parts(b, keys[1])
        spelt = {_alike(key): key for key in theirs if key not in ours}
        ours = {key if key in theirs else spelt.pop(_alike(key), key): part for key, part in ours.items()}
        kept = [key for key in {**theirs, **ours} if not self._matching(self.ignore, (*route, key))]
        if isinstance(a, pd.DataFrame) and isinstance(b, pd.DataFrame):
            shared = [
                [key for key in side if key in kept and key in other]
                for side, other in ((ours, theirs), (theirs, ours))
            ]
            self._names(route, "columns", shared[0], shared[1])
        for key in kept:
            inner = next(iter(self._matching(self.freedoms, (*route, key))), rule)
            if key in ours and key in theirs:
                self.visit(ours[key], theirs[key], (*route, key), inner)
            else:
                side = "ours" if key in ours else "theirs"
                self._fault((*route, key), f"only {side} has this field. ignore= can leave it out")
        return None

    def _items(self, a: Any, b: Any, route: Route, rule: str | None) -> None:
        listed = [isinstance(side, list) or np.ndim(side) > 0 for side in (a, b)]
        if not all(listed) or len(a) != len(b):
            return self._unlike(route, a, b)
        if isinstance(a, pd.Series) and isinstance(b, pd.Series):
            self._names(route, "rows", names_of(a.index), names_of(b.index))
        for position, (ours, theirs) in enumerate(zip(a, b, strict=True)):
            self.visit(ours, theirs, (*route, position), rule)
        return None

    def _leaves(self, ours: Leaf, theirs: Leaf, route: Route, rule: str | None) -> None:
        ours, theirs = _conformed(ours, theirs), _conformed(theirs, ours)
        if ours.shape != theirs.shape:
            return self._differ(
                route, f"ours is {ours.description}, theirs {theirs.description}", ours, theirs
            )
        freedom, turned = None, ours
        if rule is not None:
            named = not route if rule == "" else bool(self._matching([rule], route))
            if suits(self.freedoms[rule], ours, theirs, named):
                self.freed.add(rule)
                freedom = self.freedoms[rule]
                turned = FREEDOMS[freedom](ours, theirs, self.tolerance)
        if turned.kind != theirs.kind and not (ours.na.all() and theirs.na.all()):
            return self._fault(route, f"ours is {ours.description}, theirs {theirs.description}")

        axes = ["rows", "columns", *(f"axis {axis}" for axis in range(2, len(ours.shape)))]
        for axis, own, other in zip(axes, ours.names, theirs.names, strict=False):
            if axis == "rows" or freedom not in ("order", "rotation"):
                self._names(route, axis, own, other)
        if freedom != "labels" and ours.levels is not None and theirs.levels is not None:
            self._names(route, "levels", ours.levels, theirs.levels)
            if ours.ordered != theirs.ordered:
                self._fault(route, f"only {'ours' if ours.ordered else 'theirs'} has ordered levels")

        self.compared += ours.values.size
        excess = (Tolerance(0) if freedom == "labels" else self.tolerance).excess(turned, theirs)
        if count := np.count_nonzero(excess > 1):
            worst = tuple(map(int, np.unravel_index(excess.argmax(), excess.shape)))
            finding = _worst_entry(ours if freedom == "labels" else turned, theirs, worst, freedom)
            share = f" ({count} of {excess.size} entries differ)" * (excess.size > 1)
            self._differ(route, finding + share, ours if freedom == "labels" else turned, theirs)
        return None

    def _names(self, route: Route, what: str, ours: list[str] | None, theirs: list[str] | None) -> None:
        if ours is None or theirs is None or ours == theirs:
            return
        at = next((at for at, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] != pair[1]), 0)
        start = at if at > 2 else 0
        shown = [f"{'... ' * bool(start)}{names[start : start + 6]!r:.200}" for names in (ours, theirs)]
        cause = f"the {what} are the same, in another order" if sorted(ours) == sorted(theirs) else None
        self._fault(route, f"the {what} of ours are named {shown[0]}, and of theirs {shown[1]}", cause)

    def _differ(self, route: Route, finding: str, ours: Leaf, theirs: Leaf) -> None:
        field = str(route[-1]) if route else ""
        filled = ours.values.size and theirs.values.size
        self._fault(route, finding, usual_cause(ours, theirs, self.tolerance, field) if filled else None)

    def _unlike(self, route: Route, a: Any, b: Any) -> None:
        self._fault(route, f"ours is {_description(a)}, theirs {_description(b)}")

    def _fault(self, route: Route, finding: str, cause: str | None = None) -> None:
        path = "".join(f"[{step!r}]" for step in route)
        self.faults.append(f"value{path}: {finding}" + (f"\n  Likely cause: {cause}." if cause else ""))


def _plain(value: Any) -> Any:
    """Records as dicts, sequences as lists, and any library's tables and arrays as pandas' and NumPy's."""
    if isinstance(value, Unconverted | NamedArray | pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return value
    if hasattr(value, "_asdict"):  # a named tuple, or a result of SciPy's
        return dict(value._asdict())
    if isinstance(value, Mapping) or is_dataclass(value):
        return (stored_fields if type(value).__module__.startswith("pyclustrd.") else fields_of)(value)
    if is_frame(value):
        return as_pandas(value)
    if isinstance(value, tuple | range):
        return list(value)
    return np.asanyarray(value) if hasattr(value, "__array__") and np.ndim(value) else value


def _leaves(a: Any, b: Any, rule: str | None) -> tuple[Leaf, Leaf] | None:
    """Both as leaves, if they can be. A list of rows counts as a matrix only beside one."""
    lists = [side for side in (a, b) if isinstance(side, list)]
    if any(not pd.api.types.is_scalar(item) for side in lists for item in side):
        if len(lists) == 2 or len({np.shape(row) for row in lists[0] if not isinstance(row, dict)}) != 1:
            return None
        a, b = (np.array(side, dtype=object) if isinstance(side, list) else side for side in (a, b))
    elif len(lists) < 2:  # beside a vector, None stands for NA
        a, b = (np.array(side, dtype=object) if isinstance(side, list) else side for side in (a, b))
    ours, theirs = leaf_of(a), leaf_of(b)
    if ours is None or theirs is None:
        return None
    if len(lists) == 2 and rule is None:  # the items of a list are no array, and share no floor
        ours, theirs = (replace(side, apart=True) for side in (ours, theirs))
    return ours, theirs


def _conformed(leaf: Leaf, other: Leaf) -> Leaf:
    """R takes a vector as a column, and holds the levels of a factor as text."""
    if leaf.shape == (*other.shape, 1) and len(other.shape) == 1:
        leaf = leaf.as_vector()
    return leaf.as_text() if other.levels is not None and leaf.kind in ("numbers", "flags") else leaf


def _alike(name: str) -> str:
    return name.replace(".", "_")


def _keys(value: Any) -> list[str] | None:
    """The names of a value's parts, if each has its own."""
    if isinstance(value, dict):
        keys: list[str] | None = [str(key) for key in value]
    elif isinstance(value, pd.DataFrame):
        keys = distinct_keys([str(name) for name in value.columns])
    else:
        keys = names_of(value.index) if isinstance(value, pd.Series) else None
    return keys if keys is None or len(set(keys)) == len(keys) else None


def _columns_like(matrix: Any, keys: list[str]) -> list[str] | None:
    return keys if isinstance(matrix, np.ndarray) and matrix.shape[1:] == (len(keys),) else None


def _parts(value: Any, keys: list[str]) -> dict[str, Any]:
    if isinstance(value, pd.DataFrame):
        parts: Any = (cells for _, cells in value.items())
    else:
        parts = (
            value.values() if isinstance(value, dict) else value if isinstance(value, pd.Series) else value.T
        )
    return dict(zip(keys, parts, strict=True))


def _description(value: Any) -> str:
    if isinstance(value, dict | pd.DataFrame):
        return f"a {type(value).__name__} of {[str(key) for key in value]!r:.120}"
    leaf = None if isinstance(value, list) else leaf_of(value)
    return leaf.description if leaf else "None" if value is None else f"a list of {len(value)}"


def _worst_entry(ours: Leaf, theirs: Leaf, at: tuple[int, ...], freedom: str | None) -> str:
    names = [other or own for own, other in zip(ours.names, theirs.names, strict=True)]
    steps = [
        f"{index} ({side[index]!r})" if side else str(index) for index, side in zip(at, names, strict=True)
    ]
    place = f"at [{', '.join(steps)}], " if ours.values.size > 1 or any(names) else ""
    finding = f"{place}ours is {ours.entry(at)} and theirs is {theirs.entry(at)}"
    if freedom == "labels":
        return f"the partitions differ: {finding}"
    if ours.is_real and theirs.is_real and not ours.na[at]:
        own, other = float(ours.values[at]), float(theirs.values[at])
        if other and math.isfinite(error := abs(own / other - 1)):
            finding += f", a relative error of {error:.2g}"
    return f"with the best {freedom}, {finding}" if freedom else finding
