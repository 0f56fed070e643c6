"""What a check tells pytest and the summary of the run."""

from __future__ import annotations

import pytest

LIVE, RECORDED, BASELINE = "against live R", "against recordings, without R", "against baselines"
UNRECORDED, OLD_FORMAT, USED_R, USED_FILE = "no recording", "old format", "used R", "used file"
LACKING = "lacking packages"
PROPERTY = "pyclustrd"


class Undecided(pytest.fail.Exception):  # type: ignore[name-defined]
    """The failure of a check that is undecided, so that `xfail(raises=...)` can expect no other."""


def note(item: pytest.Item, event: str, *details: str) -> None:
    """Tests report as user properties, which reach the main process under xdist too."""
    item.user_properties.append((PROPERTY, (event, *details)))
