"""The sheets of an Excel workbook as rows of cells, which calamine reads."""

import io
import re
import zipfile
import zlib
from datetime import date, datetime, time, timedelta
from itertools import repeat
from math import isnan
from string import ascii_uppercase, digits
from typing import Any
from xml.etree import ElementTree

import numpy as np

from course_lib.data.tables.cells import Kind, filled, kind_of
from course_lib.data.tables.source import Cell, Rows, TableError, check_size

MAX_UNPACKED_BYTES = 200_000_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, OSError, RuntimeError)

# What calamine does not report is found in the sheet's XML.
_PLACE = re.compile(r""" r=["']([A-Z]+[0-9]+)["'][^<>/]*>(?!</)""")
_DROP_DIGITS_OR_LETTERS = [str.maketrans("", "", drop) for drop in (digits, ascii_uppercase)]
_UNCALCULATED = re.compile(
    r'<c (?![^>]*t="str")[^>]*?r="(\w+)"[^>]*><f(?:[^<>]*/>|[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_VALUE = r'<c (?=[^>]*{})[^>]*?r="([A-Z]+)(\d+)"[^>]*>(?:<f[^<]*(?:</f>)?)?<v>({})</v>'


def read_sheets(content: bytes, name: str | None = None, *, only: bool = False) -> list[Rows[Cell]]:
    """Every sheet; or `only` the named one, or else the one visible sheet that holds a table."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        # zipfile stops at a member's declared size, so a false one cannot get round this.
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise TableError(
                f"The workbook unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
                "Save the sheet as CSV."
            )
        if member := archive.testzip():
            raise zipfile.BadZipFile(member)
        book, styles = CalamineWorkbook.from_filelike(io.BytesIO(content)), _padded_styles(archive)
        paths = _sheet_paths(archive, name, hidden=name is not None or not only)
        xml = {title: archive.read(path).decode() for title, path in paths.items()}
        sheets = {title: _read(book, title, xml[title], styles) for title in paths}
        titles = [_with_the_table(sheets)] if only else list(sheets)
        for title in titles:
            if formula := _UNCALCULATED.search(xml[title]):
                raise TableError(
                    f"Cell {formula[1]} holds a formula that was never calculated. "
                    "Open the workbook in a spreadsheet program and save it again."
                )
        return [sheets[title] for title in titles]
    except TableError:
        raise
    except (*_DAMAGE, CalamineError, SyntaxError, ValueError) as error:
        raise TableError(
            f"The file is not an .xlsx workbook, or is damaged ({error}). "
            "Open it in a spreadsheet program and save it as .xlsx or CSV."
        ) from None


def _with_the_table(sheets: dict[str, Rows[Cell]]) -> str:
    used = [title for title in sheets if sheets[title].lines]
    used = [title for title in used if _holds_table(sheets[title])] or used
    if len(used) > 1:
        raise TableError(
            f"The workbook has several sheets: {', '.join(map(repr, used))}. "
            f"Choose one, for example with sheet={used[0]!r}."
        )
    return (used or list(sheets))[0]


def _holds_table(sheet: Rows[Cell]) -> bool:
    """A sheet of notes has a single piece of text on each row."""
    top = list(map(filled, sheet[:50].rows))
    return (
        any(len(row) > 1 for row in top) or sum(kind_of(row[0]) is not Kind.WORD for row in top) > 2
    )


def _elements(archive: zipfile.ZipFile, part: str, path: str) -> list[dict[str, str]]:
    """The attributes of each element at this path, without their namespaces."""
    found = ElementTree.fromstring(archive.read(f"xl/{part}")).iterfind(path, {"": "*"})
    return [{key.split("}")[-1]: value for key, value in each.items()} for each in found]


def _sheet_paths(archive: zipfile.ZipFile, name: str | None, hidden: bool) -> dict[str, str]:
    links = {link["Id"]: link for link in _elements(archive, "_rels/workbook.xml.rels", "*")}
    paths = {
        sheet["name"]: "xl/" + links[sheet["id"]]["Target"].removeprefix("/xl/")
        for sheet in _elements(archive, "workbook.xml", "sheets/sheet")
        if links[sheet["id"]]["Type"].endswith("worksheet")
        and (hidden or sheet.get("state", "visible") == "visible")
    }
    if name is None:
        return paths
    for title, path in paths.items():
        if title.strip().lower() == str(name).strip().lower():
            return {title: path}
    raise TableError(f"There is no sheet {name!r}. The sheets are {', '.join(map(repr, paths))}.")


def _padded_styles(archive: zipfile.ZipFile) -> dict[int, int]:
    """The styles that show a postcode as 00420, and their widths."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    formats = _elements(archive, "styles.xml", "numFmts/numFmt")
    codes = {each["numFmtId"]: each["formatCode"] for each in formats}
    used = [
        codes.get(xf.get("numFmtId", ""), "")
        for xf in _elements(archive, "styles.xml", "cellXfs/xf")
    ]
    return {style: len(code) for style, code in enumerate(used) if re.fullmatch("00+", code)}


def _read(book: Any, title: str, xml: str, padded_styles: dict[int, int]) -> Rows[Cell]:
    # calamine sets aside memory for the whole rectangle, however few of its cells are used.
    places = " ".join(["A1", *_PLACE.findall(xml)])
    letters, lines = (set(places.translate(drop).split()) for drop in _DROP_DIGITS_OR_LETTERS)
    check_size(cells=max(map(_column, letters)) * max(map(int, lines)))
    sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    values = np.array(sheet.to_python(skip_empty_area=False) or [[""]], dtype=object)
    grid = np.frompyfunc(_value, 1, 1)(values)

    # Errors such as #REF!, long IDs and padded codes are kept as they are shown.
    shown = [('t="e"', "#[^<]*", 0), ("", r"\d{16,}", 0)]
    shown += [(f' s="{style}"(?![^>]*t="s")', r"\d+", n) for style, n in padded_styles.items()]
    for attribute, value, width in shown:
        for column, line, text in re.findall(_VALUE.format(attribute, value), xml):
            grid[int(line) - 1, _column(column) - 1] = text.zfill(width)
    rows = Rows[Cell](grid, np.full(len(grid), grid.shape[1]), list(range(1, len(grid) + 1)))
    empty = rows.matching(repeat(""))

    # A cell merged downwards is stored once but belongs to every row that it covers.
    merged = [(top, min(end, len(grid)), at) for (top, at), (end, _) in sheet.merged_cell_ranges]
    check_size(cells=sum(max(end - top, 0) for top, end, _ in merged))
    for top, end, at in merged:
        grid[top : end + 1, at : at + 1] = grid[top : top + 1, at : at + 1]
    return rows.without(empty)


def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _value(value: object) -> Cell:
    if isinstance(value, float) and not isnan(value):
        return int(value) if value.is_integer() and abs(value) < 1e15 else value
    if isinstance(value, str | datetime | timedelta):
        return value
    return datetime.combine(value, time()) if isinstance(value, date) else str(value)
