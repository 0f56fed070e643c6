"""Numbers as people write them: either decimal mark, grouped thousands, currency, percent and flags."""

import re

MARKS = (".", ",")
_CURRENCY = "[$€£¥₦₹]"
# Statistical offices mark a break, an estimate and so on by letters in alphabetical order. Units and
# multipliers, such as m, kg and bn, are not among them.
_FLAG = r"(?:\s+\(?(?:[in]|(?=[a-z])b?c?d?e?f?p?r?s?u?z?(?<=[a-z]))\)?|\s?\*{1,3})"
_FLAGGED = re.compile(rf"[\d%]{_FLAG}$")
_GAP = re.compile(rf"(?i:|n\.?/?a\.?|nan|null|none|#n/?[adv]|#\D.*[!?])|[-.?*\u2013\u2014\u2026]+|:{_FLAG}?")


def _grammar(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '\u2019\u00a0\u202f\u2009]\d{{3}})+"
    in_lakhs = rf"[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(
        rf"(?P<before>[-+(]?\s*{_CURRENCY}?\s*[-(]?)(?=[{mark}]?\d)"
        rf"(?P<whole>{grouped}|{in_lakhs}|\d*)(?:(?:[{mark}](?=\d)|(?<=\d)\.(?!\d))(?P<fraction>\d*))?(?:[eE](?P<power>[-+]?\d{{1,4}}))?"
        rf"\s*(?P<after>(?:%|{_CURRENCY})?\)?){_FLAG}?"
    )


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", "."), "": _grammar("\0", "\0")}
_PLAIN_SIGNS = str.maketrans("\u2212\uff0d\uff0e\uff0c", "--.,")  # the true minus, and full-width signs
_NOT_DIGITS = re.compile(r"\D")


def parse(cell: str, mark: str | None = None) -> float | None:
    """The nearest float64 to what `cell` spells with this decimal mark, or None. 5% is 0.05, (5) is -5.

    A `mark` of None is either one, and "" is neither.
    """
    if mark is None:
        return by_point if (by_point := parse(cell, ".")) is not None or "," not in cell else parse(cell, ",")
    if not (match := _GRAMMARS[mark].fullmatch(cell.strip().translate(_PLAIN_SIGNS))):
        return None
    before, whole, fraction, power, after = match.groups("")
    minus = before.count("-") + before.count("(")
    if minus > 1 or ("(" in before) != (")" in after):
        return None
    exponent = int(power or 0) - 2 * ("%" in after)
    return float(f"{'-' if minus else ''}{_NOT_DIGITS.sub('', whole)}.{fraction}e{exponent}")


def is_number(cell: str) -> bool:
    return parse(cell) is not None


def is_gap(cell: str) -> bool:
    """Whether `cell` is empty, or one of the usual ways to write that there is no value."""
    return bool(_GAP.fullmatch(cell))


def is_flagged(cell: str) -> bool:
    return bool(_FLAGGED.search(cell.strip()))


def is_ambiguous(cell: str) -> bool:
    """Whether `cell`, like 1.234 or 1,234, is a different number under each decimal mark."""
    by_point, by_comma = (parse(cell, mark) for mark in MARKS)
    return by_point is not None and by_comma is not None and by_point != by_comma


def unit(cell: str) -> str:
    return "".join(re.findall(f"%|{_CURRENCY}", cell))


def mark_shown(cell: str, point_is_usual: bool) -> str:
    """The one mark that can explain `cell`, or ""."""
    marks = [mark for mark in MARKS if ("." in cell or "," in cell) and parse(cell, mark) is not None]
    return marks[0] if len(marks) == 1 or (marks and point_is_usual and "." in cell) else ""


def may_be_ticks(cell: str) -> bool:
    """Whether `cell`, like 1,3, may list the codes of several answers."""
    codes, is_code = cell.replace(" ", "").split(","), re.compile(r"[1-9]|[12]\d|9[6-9]").fullmatch
    return len(set(codes)) == len(codes) > 1 and all(map(is_code, codes))
