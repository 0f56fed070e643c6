"""Gaps, and the codes that stand for them."""

import numpy as np
import pandas as pd
import pytest

GAPS = "id,a,b,c\n1,1,,3\n2,NA,#DIV/0!,2\n3,5,4,1\n4,2,,2\n5,1,1,1\n"
CODED = "id,a,b,age\n97,1,99,99\n98,-1,2,-1\n99,5,4,40\n100,2,3,71\n"


def column(*values):
    return "n,x,y\n" + "".join(f"r{at},{value},{at}.5\n" for at, value in enumerate([*values, values[0]]))


def test_one_error_counts_every_gap_and_names_the_options(read):
    with pytest.raises(ValueError, match="4 gaps, in 3 of 5 rows") as error:
        read(GAPS)
    for part in [
        "By column: 'b' 3, 'a' 1.",
        "By row: 2 rows with 1, 1 row with 2.",
        "row 2 (1), column 'b' is empty",
        "--missing drop to use the 2 complete rows",
        "--missing impute",
        "--missing-codes",
    ]:
        assert part in str(error.value)


def test_gaps_can_be_kept_but_a_word_or_infinity_is_none(read):
    data = read(GAPS, missing="keep").data
    assert data.fillna(0).to_dict("list") == {
        "a": [1, 0, 5, 2, 1],
        "b": [0, 0, 4, 0, 1],
        "c": [3, 2, 1, 2, 1],
    }
    for word in ["five", "inf", "#5", "#tag"]:
        with pytest.raises(ValueError, match=f"holds '{word}'"):
            read(GAPS.replace("3,5", f"3,{word}"), missing="keep")


def test_a_row_of_nothing_but_marks_is_kept(read):
    assert len(read("a,b\n1.5,2\nNA,NA\n3,4\n", missing="keep").data) == 3


@pytest.mark.parametrize("codes", [["99,-1"], [99, -1], ["99.0", " -1"], "99,-1"])
def test_named_codes_are_gaps_in_variables_and_not_in_ids(read, codes):
    table = read(CODED, missing_codes=codes, missing="keep")
    assert table.data.isna().sum().to_dict() == {"a": 1, "b": 1, "age": 2}
    assert table.data.index.tolist() == ["97", "98", "99", "100"]
    assert table.notes[-1] == "Missing codes, read as gaps: a 1, b 1, age 2"
    with pytest.raises(ValueError, match="4 gaps"):
        read(CODED, missing_codes=codes)


def test_a_column_may_have_its_own_codes(read):
    data = read(CODED, missing_codes=["99,-1", "age=-1"], missing="keep").data
    np.testing.assert_array_equal(data.age, [99, np.nan, 40, 71])
    assert read(CODED, missing_codes=["a:b=99,-1"], missing="keep").data.age.notna().all()
    with pytest.raises(ValueError, match="did you mean 'age'"):
        read(CODED, missing_codes=["ages=1"])


def test_a_code_may_be_a_word(read):
    data = read(column(1, "Refused", 3, "refused"), missing_codes=["refused"], missing="keep").data
    np.testing.assert_array_equal(data.x, [1, np.nan, 3, np.nan, 1])


@pytest.mark.parametrize("code", [99, 98, 97, 88, 999, 9998, -99, -999, -9])
@pytest.mark.parametrize("count", [1, 300])
def test_a_value_far_off_a_short_scale_is_a_doubt_however_often_it_occurs(read, code, count):
    content = column(1, 2, 5, "", *[code] * count)
    with pytest.raises(ValueError, match=f"{code} may mean 'no answer'.*'x' {count}.*--missing-codes none"):
        read(content, missing="keep")
    assert (read(content, missing="keep", missing_codes=["none"]).data.x == code).sum() == count
    assert read(content, missing="keep", missing_codes=[code]).data.x.isna().sum() == count + 1


def test_naming_one_code_leaves_the_doubt_about_another(read):
    with pytest.raises(ValueError, match=r"98 may mean .* --missing-codes 99,98 .* --missing-codes 99,none"):
        read(column(1, 2, 98, 99), missing_codes=[99], missing="keep")
    assert read(column(1, 2, 98, 99), missing_codes=["99,none"], missing="keep").data.x.max() == 98


@pytest.mark.parametrize(
    "values",
    [(18, 35, 64, 99), (0, 5, 99, 100), (97, 98, 99), (1, 2.5, 99), (1, 2, 40, 99), (-9, -3, 0, 4, 8)],
    ids=str,
)
def test_ages_percentages_and_measurements_raise_no_doubt(read, values):
    assert read(column(*values)).data.x.tolist()[:-1] == list(values)


def test_columns_beside_the_data(read):
    content = "id,name,a,age,b,town,q\n1,Al,1,031,2,X,1\n2,Bo,2,-1,1,Y,99\n3,Cy,5,40.0,2,X,2\n"
    table = read(content, exclude=["age", "q"], missing_codes=[-1])
    assert table.others.columns.tolist() == ["id", "age", "town", "q"]
    assert table.others.loc["Bo"].tolist() == ["2", "-1", "Y", "99"]
    expected = {"age": [31, np.nan, 40], "town": pd.Categorical(list("XYX")), "q": [1.0, 99, 2]}
    pd.testing.assert_frame_equal(table.passive, pd.DataFrame(expected, table.data.index))
    assert table.notes[-1].endswith("taken as real (see --missing-codes): q")


def test_minus_one_is_a_doubt_below_a_scale_that_starts_at_one(read):
    with pytest.raises(ValueError, match="-1 may mean 'no answer'"):
        read(column(1, 2, 4, -1))
    for scale in [(-1, 0, 1, 2, 3), (-3, -2, -1, 1, 2, 3), (-1, 1)]:
        assert read(column(*scale)).data.x.min() == scale[0]


def test_the_advice_spares_a_column_in_which_the_code_is_a_real_value(read):
    content = "a,b,age\n1,99,99\n2,3,35\n99,1,64\n"
    with pytest.raises(ValueError, match="give --missing-codes a,b=99 if so"):
        read(content)
    assert read(content, missing_codes=["a,b=99"], missing="keep").data.count().tolist() == [2, 2, 3]
    with pytest.raises(ValueError, match="give --missing-codes a=99 --missing-codes b=98 if so"):
        read("a,b,age\n1,98,99\n2,3,35\n99,1,64\n")
