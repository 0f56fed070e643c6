"""Time zones and time series, between R's way of holding them and Python's."""

from __future__ import annotations

import datetime as dt
import re
from contextlib import suppress
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd

NO_ZONE = "GMT"  # R has no time without a zone, so this spelling of UTC stands for one
# As in "UTC+2" and "<+0530>-05:30". The hours are those west of Greenwich.
_FIXED = re.compile(r"(?:<[^>]+>|[A-Za-z/]{3,})([+-]?)(\d+)(?::(\d+))?(?::(\d+))?(.*)")

Tsp = tuple[float, ...]  # as R's tsp(): the first time, the last time, and the frequency


def zone_name(times: pd.DatetimeIndex) -> str:
    """The name under which R shows the same clock times."""
    zone: Any = times.tz
    if zone is None:
        return NO_ZONE
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        return name
    if read_by_dateutil := re.fullmatch(r"tzfile\('(?:.*/zoneinfo/|(?!/))(.*)'\)", repr(zone)):
        return read_by_dateutil[1]
    offsets = (times.tz_localize(None) - times.tz_convert(None)).dropna().unique()
    if len(offsets) > 1:
        raise ValueError(f"R has no name for the zone {zone}: use tz_convert with one such as 'Europe/Paris'")
    east = int(offsets[0].total_seconds()) if len(offsets) else 0
    if east % 3600 == 0 and -12 <= east // 3600 <= 14:  # R's packages know these names too
        return f"Etc/GMT{-east // 3600:+}" if east else "UTC"
    clock = f"{abs(east) // 3600:02}:{abs(east) // 60 % 60:02}:{abs(east) % 60:02}".removesuffix(":00")
    sign, opposite = "+-" if east > 0 else "-+"
    return f"<{sign}{clock.replace(':', '')}>{opposite}{clock}"


def zone_of(name: str) -> Any:
    """The zone that R means by a name."""
    fixed = _FIXED.fullmatch(name)
    if fixed and not fixed[5]:
        hours, minutes, seconds = (int(part or 0) for part in fixed.groups()[1:4])
        west = dt.timedelta(hours=hours, minutes=minutes, seconds=seconds)
        return dt.timezone(west if fixed[1] == "-" else -west)
    if name != "UTC":
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            return ZoneInfo(name.removeprefix(":"))
    if fixed:
        raise ValueError(f"pandas cannot hold R's time zone {name!r}: use a name such as 'Europe/Paris'")
    return dt.UTC  # as R takes any name that it does not know


class TimeSeries(np.ndarray[Any, Any]):
    """R's `ts`: an array that also has a `tsp`. As in R, arithmetic keeps that and a part has none."""

    tsp: Tsp | None = None

    def __array_finalize__(self, source: Any) -> None:
        if self.shape == np.shape(source):
            self.tsp = getattr(source, "tsp", None)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return super().__array_wrap__(array, context) if array.ndim else array[()]


def with_tsp(value: Any, tsp: Tsp) -> Any:
    """The array, Series or data frame as a time series, if `tsp` is not empty."""
    if tsp and isinstance(value, pd.Series | pd.DataFrame):
        value.attrs["tsp"] = tsp
    elif tsp and isinstance(value, np.ndarray):
        series = np.asarray(value).view(TimeSeries)
        series.tsp = tsp
        return np.ma.MaskedArray(series, np.ma.getmask(value)) if np.ma.isMaskedArray(value) else series
    return value


def tsp_of(value: Any) -> Tsp:
    """Empty for what is no time series. Pandas and masked arrays hand theirs on to parts, which are none."""
    is_pandas = isinstance(value, pd.Series | pd.DataFrame)
    if not (tsp := value.attrs.get("tsp") if is_pandas else getattr(value, "tsp", None)):
        return ()
    start, end, frequency = tsp
    return tuple(tsp) if np.shape(value)[:1] == (round((end - start) * frequency) + 1,) else ()
