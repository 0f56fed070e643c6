from collections import defaultdict
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

from pyclustrd import datasets
from pyclustrd.cli import main
from pyclustrd.thesis import analyses, figures, published

DECIMALS = {"1": 3, "2": 3, "3": 3, "6": 3, "7a": 4, "7b": 4, "7c": 4}


@pytest.fixture(scope="module")
def thesis():
    return analyses.analyse()


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], path.read_text(encoding="utf-8")
        self.feed(self.text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def values(self, *names):
        return [attributes[name] for _, attributes in self.tags for name in names if name in attributes]


@pytest.mark.parametrize(("number", "decimals"), DECIMALS.items())
def test_tables_match_to_the_printed_digits(thesis, number, decimals):
    check = thesis.tables[number]
    np.testing.assert_allclose(check.recomputed.round(decimals), published.read(f"table_{number}"), 0, 1e-12)
    assert (check.matches, check.decimals) == (True, decimals)


def test_table_7b_is_a_solution_with_the_published_criterion(thesis):
    fit = thesis.economies["fkm_published"]
    assert round(fit.objective, 5) == published.OLD_CRITERION == 4.07983
    assert list(fit.sizes) == [18, 17, 15, 9, 8, 8, 2]
    np.testing.assert_array_equal(fit.predict(datasets.economies()), fit.labels + 1)


def test_loadings_that_are_no_solution_do_not_come_back():
    other = analyses.refit_subspace(datasets.economies(), published.read("table_7a"), 7)
    assert np.abs(other.loadings - published.read("table_7a").to_numpy()).max() > 0.1


def test_misplaced_rows_are_counted_as_in_r(thesis):
    assert list(thesis.misplaced["recomputed"]) == [24, 16, 16, 11, 8, 0, 0]
    for fit in thesis.simulated.values():  # renumbering after the classes keeps the centroids with their rows
        np.testing.assert_array_equal(fit.predict(datasets.simulated()), fit.labels + 1)


def test_only_a_whole_axis_may_change_its_sign():
    table = published.read("table_7a")
    turned = published.check_table("7a", table * [1, -1, 1, 1])
    assert (turned.matches, turned.flipped) == (True, ["Dim.2"])
    table.loc["rent", "Dim.2"] *= -1
    assert not published.check_table("7a", table).matches
    assert not published.check_table("6", -published.read("table_6")).matches


@pytest.mark.parametrize("error", [0.0001, np.nan])
def test_one_wrong_last_digit_fails(error):
    table = published.read("table_7c")
    table.iloc[3, 0] += error
    assert not published.check_table("7c", table).matches


def test_the_command_writes_one_self_contained_page(tmp_path, capsys):
    assert main(["thesis", "--out", str(tmp_path / "new")]) == 0
    assert capsys.readouterr().out.count("matches") == 7
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["thesis.html"]
    page = Page(tmp_path / "new" / "thesis.html")
    ids = set(page.values("id"))
    assert ids >= {f"table-{number}" for number in DECIMALS} | {f"figure-{number}" for number in range(1, 9)}
    assert [tag for tag, _ in page.tags].count("svg") == 12
    links = page.values("href", "xlink:href", "src")
    assert [link for link in links if not link.startswith("data:") and link[1:] not in ids] == []
    assert "4.359051" in page.text
    assert "badge bad" not in page.text


def test_the_command_overwrites_only_when_told_and_reports_a_wrong_table(
    thesis, tmp_path, monkeypatch, capsys
):
    wrong = published.check_table("6", published.read("table_6") + 0.01)
    monkeypatch.setattr(analyses, "analyse", lambda: replace(thesis, tables=thesis.tables | {"6": wrong}))
    monkeypatch.setattr(figures, "draw", lambda _: defaultdict(str))  # drawn by the test above
    page = tmp_path / "thesis.html"
    page.write_text("mine")
    assert main(["thesis", "--out", str(tmp_path)]) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert page.read_text() == "mine"

    assert main(["thesis", "--out", str(tmp_path), "--overwrite"]) == 1
    assert "DIFFERS  largest difference 0.010000" in capsys.readouterr().out
    assert Page(page).text.count('class="badge bad"') == 2
