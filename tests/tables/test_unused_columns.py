"""A column that is not used is copied, and decides nothing."""

import pandas as pd
import pytest

from pyclustrd.tables import read_table

UNUSED = {
    "zeros": ["007", "010", "1", "0"],
    "long": ["", "12345678901234567", "12345678901234568", "123456789012345678901234567890"],
    "tails": ["1.50", "2.0", "1e3", "+4"],
    "ticks": ["1,3", "2", "1,2", "1,10"],
    "commas": ["0,5", "1.234,5", "2,25", "7"],
    "logical": ["true", "FALSE", "True", ""],
    "gaps": ["NA", "-", ".", "3"],
    "nothing": ["NA", "", "N/A", ""],
}
VARIABLES = pd.DataFrame({"a": ["49.111", "12.500", "3.250", "7.125"], "b": ["1", "5", "2", "2"]})


@pytest.mark.parametrize("name", UNUSED)
@pytest.mark.parametrize("place", [0, 2])
def test_it_comes_back_as_written_and_settles_no_mark(read, name, place):
    (table := VARIABLES.copy()).insert(place, name, UNUSED[name])
    result = read(table.to_csv(index=False), exclude=[name])
    assert result.others[name].tolist() == UNUSED[name]
    assert result.data.a.tolist() == [49.111, 12.5, 3.25, 7.125]
    with pytest.raises(ValueError, match=r"may be 49\.111 or 49111"):
        read(table.to_csv(index=False, sep=";"), exclude=[name])


def test_a_passive_column_has_its_own_mark_or_is_no_number(read):
    rows = ["1.5;2;0,5;1;1.234", "2.5;1;2,25;1,2;2.000", "3;7;1;1,2;5"]
    passive = read("\n".join(["a;b;own;ticks;open", *rows]), columns=["a,b"]).passive
    assert passive.own.tolist() == [0.5, 2.25, 1]
    assert passive.ticks.tolist() == ["1", "1,2", "1,2"]
    assert passive.open.tolist() == [1.234, 2, 5]  # by the variables' mark
    assert "open" not in read("a;b;open\n1;2;1.234\n4;1;2.000\n3;7;5\n", columns=["a,b"]).passive


@pytest.mark.parametrize("separator", [",", ";"])
@pytest.mark.parametrize("rows_above", [2, 200])
def test_values_that_may_be_several_ticks_are_asked_about(read, separator, rows_above):
    ticks = ["1", "3"] * (rows_above // 2) + ["1,2", "3,2"]
    table = pd.DataFrame({"a": [f"{row % 9},25" for row in range(len(ticks))], "ticks": ticks, "b": 1})
    content = table.to_csv(index=False, sep=separator)
    with pytest.raises(ValueError, match="'1,2' among single codes, which may be several ticks"):
        read(content)
    assert read(content, decimal="comma").data.ticks.iloc[-1] == 3.2
    assert read(content, categorical=["ticks"]).data.ticks.iloc[-1] == "3,2"


def test_decimals_that_cannot_be_ticks_raise_no_doubt(read):
    assert read("a;b\n1;1\n1,2;0,5\n4,4;2\n").data.to_dict("list") == {"a": [1, 1.2, 4.4], "b": [1, 0.5, 2]}


def test_variables_with_both_marks_are_not_read_by_one(read):
    for content in ['a,b\n49.111,"1,5"\n12.500,"0,5"\n', 'b,a\n"1,5",49.111\n"0,5",12.500\n']:
        with pytest.raises(ValueError, match="--decimal"):
            read(content)


def test_an_unnamed_first_column_is_copied_unless_it_only_counts_the_rows(read):
    assert read(",who,a,b\n7,Al,1,2\n9,Bo,3,1\n").others.to_dict("list") == {"(column 1)": ["7", "9"]}
    assert read(",who,a,b\n1,Al,1,2\n2,Bo,3,1\n").others.columns.empty


def test_long_numbers_in_a_workbook_keep_their_digits(tmp_path):
    pd.DataFrame({"a": [1, 2], "b": [4, 3], "panel": [2.0**54, None]}).to_excel(
        tmp_path / "a.xlsx", index=False
    )
    assert (
        read_table(tmp_path / "a.xlsx", exclude=["panel"]).others.panel.iloc[0].startswith("180143985094819")
    )


def test_columns_that_are_not_used_may_share_a_name(read):
    table = read("a,other,b,other,x,x\n1,tea,2,why,1,2\n3,tea,1,,5,6\n", exclude=["x"])
    assert list(table.others) == ["other", "other (column 4)", "x", "x (column 6)"]
