"""Every HTML page, in headless Chromium. With PYCLUSTRD_REQUIRE_BROWSER set, no test here may skip."""

import json
import os
import shutil

import numpy as np
import pandas as pd
import pytest

from pyclustrd import datasets
from pyclustrd.cli import main
from pyclustrd.core.resources import FIXTURES
from pyclustrd.parity.report.page import as_html
from pyclustrd.parity.saved import check_saved, read_saved

PHONE, DESKTOP = 360, 1280
MARKUP = "<script>console.error(1)</script>"
LONG = "How_satisfied_were_you_with_" + "the_service_" * 8
WORKSPACE = FIXTURES / "saved" / "workspace.rda"


@pytest.fixture(scope="module")
def browser():
    try:
        from selenium import webdriver

        programs = shutil.which("google-chrome") or shutil.which("chromium"), shutil.which("chromedriver")
        if not all(programs):
            raise ImportError("chromium and chromedriver are not both on PATH")
    except ImportError as error:
        (pytest.fail if os.environ.get("PYCLUSTRD_REQUIRE_BROWSER") else pytest.skip)(str(error))
    options = webdriver.ChromeOptions()
    options.binary_location = programs[0]
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-sync"
    flags += " disable-component-update disable-dev-shm-usage"
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)  # it cannot start as root without
    for flag in flags.split():
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(programs[1])) as driver:
        yield driver


def faults(browser, page, width):
    screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.get("about:blank")
    browser.get_log("browser"), browser.get_log("performance")  # reading a log empties it
    browser.get(page.as_uri())
    browser.execute_script("for (const part of document.querySelectorAll('details')) part.open = true")
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    urls = [e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"]
    found = {
        "console": browser.get_log("browser"),
        "requests": [url for url in urls if url != page.as_uri() and not url.startswith("data:")],
        "sideways": browser.execute_script(
            "return document.documentElement.scrollWidth - document.documentElement.clientWidth"
        ),
        "scripts": browser.execute_script("return document.scripts.length"),
        "pictures": browser.execute_script("return [...document.images].filter(i => !i.naturalWidth).length"),
    }
    return {name: fault for name, fault in found.items() if fault}


def assert_sound(browser, page, *texts):
    for width in (PHONE, DESKTOP):
        assert faults(browser, page, width) == {}
    shown = browser.execute_script("return document.body.innerText")
    assert [text for text in texts if text not in shown] == []


def test_each_kind_of_fault_is_seen(browser, tmp_path):
    page = tmp_path / "bad.html"
    page.write_text(f"<!doctype html>{MARKUP}<img src='other.png'><p>{LONG}</p>")
    assert set(faults(browser, page, PHONE)) == {"console", "requests", "sideways", "scripts", "pictures"}


def test_the_reports_of_runs(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = datasets.economies().rename(columns={"crime": "<script>", "rent": LONG}, index={"ARG": MARKUP})
    data["<i>kind"] = np.where(data[LONG] > 20, MARKUP, LONG)
    data.to_csv("data.csv")
    pd.concat([data[:20], data.loc[[MARKUP]].assign(traffic=1e4)])[::-1].to_csv("later.csv")
    for line, texts in {
        "tune data.csv -k 3,12 -d 2 --starts 1": [
            "<script>",
            f"<i>kind = {MARKUP}",
            "The number of clusters",
        ],
        "predict tune later.csv": ["<script>", MARKUP, "then and now"],
        "stability data.csv --local --nboot 2 --starts 1 --no-plots": ["<script>", "Jaccard", "The profiles"],
        "stability data.csv --nboot 2 --starts 1 --overwrite": ["<script>", "Adjusted Rand", "--seed"],
    }.items():
        command = line.split()[0]
        assert main([*line.split(), "--out", command]) == 0
        assert_sound(browser, tmp_path / command / "report.html", *texts)


def test_the_parity_report(browser, tmp_path):
    fields = read_saved(WORKSPACE, "weak")
    data = fields["odata"].rename(index=lambda name: f"<script>{name}")
    outcomes = [
        check_saved(fields, data=data, name=MARKUP),
        check_saved(read_saved(WORKSPACE, "others$faulty"), name=LONG),
    ]
    (page := tmp_path / "report.html").write_text(as_html(outcomes), "utf-8")
    assert_sound(browser, page, MARKUP, "What R did")


def test_the_thesis_page(browser, tmp_path):
    assert main(["thesis", "--out", str(tmp_path)]) == 0
    assert_sound(browser, tmp_path / "thesis.html", "Table")


def test_the_migration_report(browser, live_r, tmp_path):
    script = tmp_path / f"{LONG}.R"
    script.write_text(f"prcomp(cars) # {MARKUP} {LONG}\nprcomp(~speed, cars)\n{LONG}('{MARKUP}')\n")
    assert main(["migrate", str(script), "--out", str(tmp_path)]) == 2
    assert_sound(browser, tmp_path / "report.html", MARKUP, "identical", "no test", "The script stopped")
