"""Lengths of time, as Excel's [h]:mm:ss and as Python and pandas write them."""

import re
from collections.abc import Iterable
from datetime import timedelta

from course_lib.data.tables.source import Cell

_DURATION = re.compile(r"(?:(-?\d{1,5}) days?,? \+?|(-))?(\d{1,6}):([0-5]\d):([0-5]\d(?:\.\d+)?)")
_NO_SECONDS = re.compile(r"(\d{1,6}):[0-5]\d")


def parse_duration(cell: Cell) -> timedelta | None:
    """
    >>> parse_duration("26:30:00") == parse_duration("1 day, 2:30:00") == timedelta(hours=26.5)
    True
    """
    if isinstance(cell, timedelta):
        return cell
    if not isinstance(cell, str) or not (match := _DURATION.fullmatch(cell.strip())):
        return None
    days, minus, hours, minutes, seconds = match.groups("")
    clock = timedelta(hours=int(hours), minutes=int(minutes), seconds=float(seconds))
    return timedelta(days=int(days or 0)) + (-clock if minus else clock)


def is_no_time_of_day(cell: Cell) -> bool:
    """Whether this can only be a duration: 08:30:00 could also be half past eight."""
    if isinstance(cell, str) and (duration := parse_duration(cell)) is not None:
        return "day" in cell or not timedelta() <= duration <= timedelta(days=1)
    return isinstance(cell, timedelta)


def in_unknown_units(texts: Iterable[str]) -> str | None:
    """A text such as 36:15, in a column of its like, which may count hours or minutes."""
    found = None
    for text in texts:
        if not (match := _NO_SECONDS.fullmatch(text)):
            return None
        found = found or (text if int(match[1]) > 24 else None)
    return found
