"""Numbers as people write them: either decimal mark, grouped digits, currency and percent."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MARKS = (".", ",")
# A longer run of digits is an identifier: floating point would change its last digits.
MAX_DIGITS = 15

_CURRENCY = r"(?:US|[ACR])?\$|[€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|kr\.?|zł"
_DECORATED = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{_CURRENCY})? ?(?P<inner_sign>[-+(]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.]?)(?:[eE](?P<power>[-+]?[0-9]{1,3}))?"
    rf"(?P<last_sign>[-)]?) ?(?P<after>%|{_CURRENCY})?"
)
_MARK = re.compile(r"^[<>≤≥~]=?|(?: ?(?:[*†‡¹²³⁴]+|\[\w+\]|\(\w\))| [bdeprsu]{1,2}| \d\))$")
_NEGATIVE = {"": False, "+": False, "-": True, "()": True}
_TYPOGRAPHY = str.maketrans("−–\u00a0\u202f\u2009’", "--   '")


def _digits_pattern(mark: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+"
    lakhs = rf"[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"(?:\d*|{thousands}|{lakhs})(?:[{mark}]\d*)?")


_DIGITS = {".": _digits_pattern(".", ","), ",": _digits_pattern(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}


class Number(NamedTuple):
    """A text's value under each decimal mark that fits it, and its currency or percent sign."""

    readings: dict[str, float]
    unit: str

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1


def parse_number(text: str) -> Number | None:
    """Every way to read a text as a number, or None if there is none.

    >>> parse_number("1.234,5 €")
    Number(readings={',': 1234.5}, unit='€')
    >>> parse_number("1,234").readings
    {'.': 1234.0, ',': 1.234}
    """
    text = (text if text.isascii() else text.translate(_TYPOGRAPHY)).strip()
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    match = _DECORATED.fullmatch(text)
    if not match:
        return None
    sign, before, inner_sign, digits, power, last_sign, after = match.groups("")
    negative = _NEGATIVE.get(sign + inner_sign + last_sign)
    if negative is None or (before and after):
        return None
    # Shifting the exponent makes 7% exactly 0.07, which dividing by 100 does not always.
    exponent = int(power or 0) - 2 * (after == "%")
    readings = {
        mark: float(f"{'-' * negative}{digits.translate(_TO_PYTHON[mark])}e{exponent}")
        for mark in MARKS
        if _DIGITS[mark].fullmatch(digits)
    }
    return Number(readings, before or after) if readings else None


def proven_marks(numbers: Iterable[Number | None]) -> set[str]:
    """The decimal marks that some number cannot be read without."""
    return {mark for n in numbers if n and len(n.readings) == 1 for mark in n.readings}


def is_identifier(text: str) -> bool:
    """Whether these are digits that would be damaged as a number, such as 00420."""
    return text.isdigit() and (len(text) > MAX_DIGITS or (len(text) > 1 and text[0] == "0"))


def points_group_digits(texts: Collection[str]) -> bool:
    """A program that writes the zeros of 12.500 as decimals would not write a bare 980."""
    padded = any(re.search(r"\.\d\d0$", text) for text in texts)
    return padded and any(re.fullmatch(r"-?\d{3}", text) for text in texts)


def first_marked(texts: Iterable[str]) -> str | None:
    """The first text such as 13.1* or <0.5, in a column of such texts and plain numbers."""
    first, has_plain = None, False
    for text in texts:
        if not parse_number(bare := _MARK.sub("", text)):
            return None
        first, has_plain = first or (text if bare != text else None), has_plain or bare == text
    return first if has_plain else None


def stand_in(values: NDArray[np.float64]) -> float | None:
    """A code such as -999, if it lies far below all the other values."""
    lowest = float(np.fmin.reduce(values))
    if not re.fullmatch(r"-9{3,}(\.9+|\.25)?", f"{lowest:.10g}"):
        return None
    others = values[values > lowest]
    return lowest if len(others) and others.min() > lowest / 10 else None


def plain_numbers(cells: Sequence[str]) -> tuple[NDArray[np.float64], set[str]] | None:
    """A shortcut for a column of undecorated numbers: its values and the marks that it proves.

    None when the column needs `parse_number`, cell by cell.
    """
    if re.search(r"[^\d.,eNA-]", cells[0]):
        return None
    column = "\n" + "\n".join(cells) + "\n"
    if column.encode().translate(None, b"0123456789.,-eNA\n") or re.search(r"\n-?0\d", column):
        return None
    marks = {mark for mark in MARKS if mark in column}
    if len(marks) > 1 or column.count("\n") != len(cells) + 1:
        return None
    if marks and not re.search(r"[.,](?!\d{3}[\ne])|\n-?0[.,]", column):
        return None
    if "," in marks:
        if re.search(r",\D", column):
            return None
        cells = column[1:-1].replace(",", ".").split("\n")
    if "\n\n" in column or "N" in column:
        cells = [cell if cell and cell != "NA" else "nan" for cell in cells]
    try:
        values = np.fromiter(map(float, cells), float, len(cells))
    except ValueError:
        return None
    return None if (np.abs(values) >= 10**MAX_DIGITS).any() else (values, marks)


def amounts(cells: Sequence[str]) -> tuple[NDArray[np.float64], set[str]] | None:
    """The same shortcut for amounts with two decimals in one currency, such as $1,234.50."""
    first = next(filter(None, cells), "")
    style = re.fullmatch(rf"-?((?:{_CURRENCY})?)[-\d.,]+([.,])\d\d( ?(?:{_CURRENCY})|)", first)
    if not style or (style[1] and style[3]):
        return None
    before, mark, after = style.groups()
    group, column = ".,".replace(mark, ""), "\n".join(cells) + "\n"
    digits = rf"(?:[1-9][0-9]{{0,2}}+(?:[{group}][0-9]{{3}})++|[0-9]++)[{mark}][0-9][0-9]"
    if not re.fullmatch(rf"(?:-?{re.escape(before)}{digits}{re.escape(after)}\n|\n)*+", column):
        return None
    bare = (
        column.replace(before or after, "").replace(group, "").replace(mark, ".").split("\n")[:-1]
    )
    if len(bare) != len(cells):
        return None
    return np.array([text or "nan" for text in bare], dtype=float), {mark}
