"""Stored files have names that every platform can hold."""

import pytest

from pyclustrd.parity.file_names import stems


@pytest.mark.parametrize("name", ["aux", "con", "nul", "prn", "com1", "lpt9", "aux.2020", "AUX.b", "con.x y"])
def test_no_new_file_is_named_after_a_device_of_windows(name):
    new, *earlier = stems(name)
    assert new.startswith("_")
    assert earlier[0].startswith(name[:3])  # a file of that name is still found


def test_a_name_that_only_begins_like_a_device_is_kept():
    assert [stems(name) for name in ("auxiliary", "aux-2", "com")] == [["auxiliary"], ["aux-2"], ["com"]]
