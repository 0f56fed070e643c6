"""A drawn table, in drawn forms and beside drawn unused columns, is read and scored as the clean one is."""

import csv
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, event, given, settings
from hypothesis import strategies as st

from pyclustrd import load
from pyclustrd.cli import main
from pyclustrd.tables import TableError, read_table

N_ROWS = 18
VARIABLES = ["rating", "spend", "votes", "brand"]
UNUSED_CELLS = st.sampled_from(
    [
        st.from_regex(r"0{0,3}[0-9]{1,22}", fullmatch=True),
        st.from_regex(r"[1-5](,[1-9]){0,2}", fullmatch=True),
        st.from_regex(r"[0-9]{1,3}[.,][0-9]{1,3}", fullmatch=True),
        st.from_regex(r"[1-9]\.[0-9]0", fullmatch=True),
        st.sampled_from(["", "NA", "1e3", "+4", "TRUE", "true", "-", "99", "5%"]),
        st.sampled_from(["", "=1+1", 'say "no"', "a;b", "x, y", "Zoë", "two\nlines", "@home"]),
    ]
).flatmap(lambda cells: st.lists(cells, min_size=3, max_size=3))
TEXT_FORMS = st.fixed_dictionaries(
    {
        "sep": st.sampled_from(",;\t|"),
        "decimal": st.sampled_from(".,"),
        "float_format": st.sampled_from([None, "%.3f", "%.6e"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "na_rep": st.sampled_from(["", "NA"]),
        "lineterminator": st.sampled_from(["\n", "\r\n"]),
    }
)
FORMS = st.one_of(TEXT_FORMS, TEXT_FORMS, st.sampled_from(["xlsx", "sav", "dta"]))
TRIMMINGS = st.tuples(
    st.sampled_from(["", "\ufeff", "Wave 2\n\n"]), st.sampled_from(["", "\nSource: a panel\n"])
)


def drawn_table(seed, decimals):
    random, kind = np.random.default_rng(seed), np.arange(N_ROWS) % 3
    return pd.DataFrame(
        {
            "rating": np.where(np.arange(N_ROWS) == 4, np.nan, kind + random.integers(1, 4, N_ROWS)),
            "spend": random.normal(30 + 10 * kind, 4).round(decimals),
            "votes": random.integers(5, size=N_ROWS) * 400 + 100 * kind,
            "brand": np.array(["Acme", "Zest", "Über"])[kind],
        }
    )


def write(table, form, trimmings):
    if isinstance(form, dict):
        (path := Path("later.csv")).write_bytes(table.to_csv(index=False, **form).join(trimmings).encode())
    elif (path := Path(f"later.{form}")).suffix == ".xlsx":
        with pd.ExcelWriter(path) as book:
            table.to_excel(book, index=False)
            for cell in (cell for row in book.book.active for cell in row if cell.data_type == "f"):
                cell.data_type = "s"
    else:
        getattr(pytest.importorskip("pyreadstat"), f"write_{form}")(table, str(path))
    return path


def scored(line):
    assert main(shlex.split(f"{line} --out scored --overwrite")) == 0
    return pd.read_csv("scored/clusters.csv", dtype=str, keep_default_na=False)


@settings(
    max_examples=40, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(
    st.integers(0, 999),
    st.integers(0, 3),
    st.lists(UNUSED_CELLS, min_size=1, max_size=3),
    FORMS,
    TRIMMINGS,
    st.randoms(),
)
def test_any_form_gives_the_same_variables_copies_and_labels(
    run, seed, decimals, unused, form, trimmings, random
):
    if not Path("model").exists():
        drawn_table(1000, 2).to_csv("first.csv", index=False)
        run("fit first.csv --categorical brand --missing impute --seed 1 --starts 2 --out model --no-plots")
    clean = drawn_table(seed, decimals)
    unused = {f"extra{at}": random.choices(cells, k=N_ROWS) for at, cells in enumerate(unused)}
    table = clean.assign(**unused)
    path = write(table[random.sample(list(table), table.shape[1])], form, trimmings)

    options, answer = {"exclude": list(unused), "categorical": ["brand"], "missing": "keep"}, ""
    try:
        data = read_table(path, **options).data
    except TableError as error:
        # Only numbers such as 49.111 leave a doubt, and the unused columns never do.
        event("asked")
        assert error.options == ("decimal",)
        assert decimals == 3 or form["float_format"] == "%.3f"
        data, answer = (
            read_table(path, **options, decimal=form["decimal"]).data,
            f"--decimal {form['decimal']}",
        )
    assert data.index.tolist() == list(range(1, N_ROWS + 1))
    pd.testing.assert_frame_equal(
        data[VARIABLES].astype({"brand": object}).reset_index(drop=True),
        clean,
        check_dtype=False,
        check_exact=True,
    )

    rows = scored(f"predict model {path} {answer}")
    for name, cells in unused.items():
        assert [cell.removeprefix("'") for cell in rows[name]] == cells
    assert rows.cluster.astype(int).tolist() == load("model/model.json").predict(clean).tolist()
