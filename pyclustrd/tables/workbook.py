"""Excel's .xlsx files."""

import io
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

import pandas as pd
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pyclustrd.core.names import counted
from pyclustrd.tables.columns import spelt
from pyclustrd.tables.header import Layout, find_header
from pyclustrd.tables.sheet import Sheet, choose, under_header, unreadable

_DAMAGED = "this is not an Excel workbook, or it is damaged"
MAX_CELLS = 100_000_000  # calamine lays out every cell up to the farthest one, and aborts if it cannot
_NEW_ERROR = re.compile(rb"(?<=v>)#(?!N/A|DIV/0|REF|NAME|NUM|NULL|VALUE)[A-Z_]+[!?]?(?=</)")


def read(path: Path, wanted: str | None, layout: Layout) -> Sheet:
    with unreadable(_DAMAGED):
        sources = _sources(path)
    for name, source in sources.items():
        if wanted in (None, name) and _extent(source) > MAX_CELLS:
            raise ValueError(f"sheet {name!r} spans more than the limit of {MAX_CELLS:,} cells")
    with unreadable(_DAMAGED), CalamineWorkbook.from_filelike(_readable(path, sources)) as book:
        usual = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
        names = [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == usual]
        names = [wanted] if wanted in book.sheet_names else names
        grids = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    name = choose("sheet", [name for name, grid in grids.items() if any(map(any, grid))], wanted)
    rows = [[_cell(cell) for cell in row] for row in grids[name]]

    used = [at for at, row in enumerate(rows) if any(cell is not None for cell in row)]
    head = rows[: used[: layout.head_rows][-1] + 1] if used else []
    header = find_header([["" if cell is None else spelt(cell) for cell in row] for row in head], layout)
    skip = header.rows_above_data
    cells = pd.DataFrame(rows[skip:], range(skip + 1, len(rows) + 1), range(len(rows[0])))
    sheet = under_header(header, cells)
    if hidden := sheet.cells.index.isin(_hidden_rows(sources[name])).sum():
        sheet.notes.append(f"Read like the rest: {counted(int(hidden), 'hidden row')}")
    return sheet


def _cell(value: Any) -> Any:
    return value if type(value) in (int, float) else str(value).strip().removesuffix(" 00:00:00") or None


def _readable(path: Path, sources: dict[str, bytes]) -> io.BytesIO:
    """calamine refuses a workbook for one error that it does not know, such as #SPILL!. Those become #N/A."""
    if not any(map(_NEW_ERROR.search, sources.values())):
        return io.BytesIO(path.read_bytes())
    with ZipFile(path) as archive, ZipFile(mended := io.BytesIO(), "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, _NEW_ERROR.sub(b"#N/A", archive.read(name)))
    return io.BytesIO(mended.getvalue())


def _sources(path: Path) -> dict[str, bytes]:
    """Each sheet's XML, for what calamine does not tell."""
    with ZipFile(path) as archive:
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {link.attrib["Id"]: "xl/" + re.sub("^/?(xl/)?", "", link.attrib["Target"]) for link in links}
        return {
            sheet.attrib["name"]: archive.read(parts[value])
            for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
            for attribute, value in sheet.items()
            if attribute.endswith("}id") and value in parts
        }


def _hidden_rows(source: bytes) -> list[int]:
    tags = re.findall(rb'row [^>]*hidden="(?:1|true)"[^>]*', source)
    return [int(number[1]) for tag in tags if (number := re.search(rb' r="(\d+)"', tag))]


def _extent(source: bytes) -> int:
    """The cells from A1 to the last row and column that hold something."""
    rows = re.findall(rb'row r="(\d+)"[^>]*(?<!/)>', source)
    columns = set(re.findall(rb'c r="([A-Z]{2,3})\d+"[^>]*(?<!/)>', source))
    widths = (sum(26**at * (letter - 64) for at, letter in enumerate(name[::-1])) for name in columns)
    return max(map(int, rows), default=0) * max(widths, default=26)
