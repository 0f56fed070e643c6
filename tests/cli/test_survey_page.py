"""docs/survey.md, run as a reader would."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "survey.md").read_text("utf-8")


def test_each_command_prints_what_the_page_shows(run):
    exec(re.search(r"(?s)```python\n(.*?)```", PAGE)[1], {})
    steps = re.findall(r"(?ms)^\$ pyclustrd ([^\n]*)\n(.*?)(?=^\$|^```)", PAGE)
    assert len(steps) == 4
    for line, shown in steps:
        result = run(line, code=2 * shown.startswith("Error"))
        assert re.search(
            ".*".join(re.escape(part.strip()) for part in shown.split("...")), result.out + result.err, re.S
        )
    report = Path("first/report.html").read_text("utf-8")
    headlines = re.findall(r"<p>Higher on (\w+).*?shop = (\w+)", report)
    assert headlines == [("price", "Discounter"), ("taste", "Roastery"), ("speed", "Kiosk")]
