"""Dates that are also numbers: 1.2020, 12.20, 20240115, and a spreadsheet's day 45306."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import filterfalse

import numpy as np

from course_lib.data.tables.dates import parse_date

_YEAR, _MONTH = r"(?P<year>(?:19|20)\d\d)", r"(?P<month>0[1-9]|1[0-2])"
_DAY = r"(?P<day>0[1-9]|[12]\d|3[01])"
_SPELLINGS = [
    # Saved as a number, 1.2020 loses its last zero.
    re.compile(r"(?P<month>0?[1-9]|1[0-2])\.(?P<year>(?:19|20)\d\d|20[12])"),
    re.compile(rf"{_YEAR}\.?{_MONTH}"),
    re.compile(rf"{_YEAR}{_MONTH}{_DAY}"),
]
_SHORT_MONTHS = [
    re.compile(r"(?P<month>0?[1-9]|1[0-2])\.(?P<year>\d\d)"),
    re.compile(rf"(?P<year>\d\d)\.{_MONTH}"),
]
# 2020.1 may be January or October, so it is no date, but neither does it rule dates out.
_UNPADDED = re.compile(rf"{_YEAR}\.[1-9]")
_DAY_NUMBER = re.compile(r"[1-6]\d{4}(?:[.,]\d+)?")
_DAY_ZERO = datetime(1899, 12, 30)
# 240131, 31012024 and 31.01 leave the order or the year open.
UNCLEAR_DATE = re.compile(r"[0-3]?\d[0-3]\d(?:19|20)?\d\d|\d\d[01]\d[0-3]\d|[0-3]?\d\.[01]\d")
_NAMES_A_DATE = re.compile(
    r"(?<![a-z])(?:dates?|datum|dato|fecha|datetime|timestamp)(?![a-z])|"
    r"^(?:day|week|month|period|monat|mois|mes)$"
)
MOST_MONTHS = 480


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


def short_months(texts: list[str], is_named: bool) -> dict[str, datetime]:
    """Texts such as 11.20, 12.20 and 1.21 as months, if they run on as prices would not.

    >>> [f"{date:%b %Y}" for date in short_months(["11.20", "12.20", "1.21"], False).values()]
    ['Nov 2020', 'Dec 2020', 'Jan 2021']
    >>> short_months(["1.99", "2.99", "3.99"], False)
    {}
    """
    # Saved as a number, 1.20 loses its zero. Yet 1.5, 2.5 and 3.5 are no months.
    padded = [text + "0" * (text[-2:-1] == ".") for text in texts]
    for spelling in _SHORT_MONTHS if padded != [text + "0" for text in texts] else ():
        matches = list(filter(None, map(spelling.fullmatch, padded)))
        if len(matches) < len(texts):
            continue
        dates = [parse_date(f"01.{m['month']:0>2}.{m['year']}")["dmy"] for m in matches]
        steps = np.diff(np.unique([12 * date.year + date.month for date in dates]))
        years = {date.year for date in dates}
        runs_on = len(steps) > 1 and (np.mean(steps == 1) >= 0.75 or (steps == 3).all())
        is_a_recent_year = len(steps) == 11 and min(years) > 2010
        if runs_on and steps.max() <= 6 and (is_named or len(years) > 1 or is_a_recent_year):
            return dict(zip(texts, dates, strict=True))
    return {}


def names_a_date(name: str) -> bool:
    return bool(_NAMES_A_DATE.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def could_be_dates(texts: Iterable[str], is_named: bool) -> bool:
    """Whether every text fits. Most prices are also day numbers, so those need a date's name."""
    seen = 0
    for text in filterfalse(_UNPADDED.fullmatch, texts):
        seen += 1
        if not numeric_date(text) or (_DAY_NUMBER.fullmatch(text) and not is_named):
            return False
    return seen >= (1 if is_named else 2)
