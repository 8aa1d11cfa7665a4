"""Dates that are also numbers: 1.2020, 2020.01, 20240115, and a spreadsheet's day 45306."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import filterfalse

_YEAR, _MONTH = r"(?P<year>(?:19|20)\d\d)", r"(?P<month>0[1-9]|1[0-2])"
_SPELLINGS = [
    # Saved as a number, 1.2020 loses its last zero.
    re.compile(r"(?P<month>0?[1-9]|1[0-2])\.(?P<year>(?:19|20)\d\d|20[12])"),
    re.compile(rf"{_YEAR}\.?{_MONTH}"),
    re.compile(rf"{_YEAR}{_MONTH}(?P<day>0[1-9]|[12]\d|3[01])"),
]
# 2020.1 may be January or October, so it is no date, but neither does it rule dates out.
_UNPADDED = re.compile(rf"{_YEAR}\.[1-9]")
_DAY_NUMBER = re.compile(r"[1-6]\d{4}(?:[.,]\d+)?")
_DAY_ZERO = datetime(1899, 12, 30)
_NAMES_A_DATE = re.compile(
    r"(?<![a-z])(?:dates?|datum|dato|fecha|datetime|timestamp)(?![a-z])|^(?:day|week|month)$"
)


def numeric_date(text: str) -> datetime | None:
    """
    >>> [f"{numeric_date(text):%d %b %Y}" for text in ("10.2020", "20240115", "45306")]
    ['01 Oct 2020', '15 Jan 2024', '15 Jan 2024']
    """
    if _DAY_NUMBER.fullmatch(text):
        return _DAY_ZERO + timedelta(seconds=round(86_400 * float(text.replace(",", "."))))
    for match in filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)):
        year, day = match["year"].ljust(4, "0"), match.groupdict().get("day", 1)
        try:
            return datetime(int(year), int(match["month"]), int(day))
        except ValueError:
            break
    return None


def could_be_dates(name: str, texts: Iterable[str]) -> bool:
    """Whether every text fits. Most prices are also day numbers, so those need a date's name."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    is_named, seen = bool(_NAMES_A_DATE.search(words)), 0
    for text in filterfalse(_UNPADDED.fullmatch, texts):
        seen += 1
        if not numeric_date(text) or (_DAY_NUMBER.fullmatch(text) and not is_named):
            return False
    return seen >= (1 if is_named else 2)
