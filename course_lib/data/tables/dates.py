"""Dates as people write them. The order of day and month is proved or given, never guessed."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

ORDERS = ("dmy", "mdy", "ymd")

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS, 1) for length in (3, 4, 9)
}
_ISO = re.compile(r"[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d.*)?")
_CLOCK = re.compile(
    r"(?:,?\s|T)(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?)\s?([ap]m)?\s?(Z|UTC|GMT|[-+]\d\d:?\d\d)?$",
    re.IGNORECASE,
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
_PART = r"([0-9]{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?"
_DAY = re.compile(rf"{_PART}([-/., ] ?){_PART}(?:[-/., ] ?{_PART})?")
_NAMED_MONTH = re.compile(
    r"[0-3]?\d\.?[- ](?:de )?[^\W\d]{3,10}\.?[- ](?:de )?(?:19|20)\d\d|([A-Za-z]{3})-\d\d"
)
_DIGITS_ALIKE = bytes.maketrans(b"123456789", b"0" * 9)
# As in Excel, a two-digit year below 30 is in this century.
_CENTURY_PIVOT = 30

Readings = dict[str, datetime]


def parse_date(text: str) -> Readings:
    """A text's date under each order that fits it; empty if it is no date.

    A spelling that leaves no doubt reads the same under every order.

    >>> {order: f"{date:%d %b %Y}" for order, date in parse_date("01/02/2024").items()}
    {'dmy': '01 Feb 2024', 'mdy': '02 Jan 2024'}
    """
    try:
        if _ISO.fullmatch(text):
            return dict.fromkeys(ORDERS, datetime.fromisoformat(text))
    except ValueError:
        pass  # Perhaps an ISO day with another kind of clock.
    if len(text) > 60:
        return {}
    clock = _CLOCK.search(text)
    days = _parse_day(text[: clock.start()] if clock else text)
    if not clock:
        return days
    try:
        moment = _parse_clock(*clock.groups(""))
    except ValueError:
        return {}
    return {order: datetime.combine(day, moment) for order, day in days.items()}


def plain_dates(cells: Sequence[str]) -> NDArray[np.datetime64] | None:
    """A shortcut for ISO dates that are all written alike, with no zone."""
    first = next(filter(None, cells), "")
    if not re.fullmatch(r"[0-9]{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?", first):
        return None
    shapes = ("\n".join(filter(None, cells)) + "\n").encode().translate(_DIGITS_ALIKE)
    if shapes != f"{first}\n".encode().translate(_DIGITS_ALIKE) * (len(cells) - cells.count("")):
        return None
    try:
        dates = np.array(cells, dtype="datetime64[us]")
    except ValueError:
        return None
    return (
        None
        if ((dates < np.datetime64("1000")) | (dates >= np.datetime64("3000"))).any()
        else dates
    )


def is_in_unknown_words(text: str) -> bool:
    """Whether this has the form of a date, as 3. März 2024 and Excel's Jan-20 do."""
    match = _NAMED_MONTH.fullmatch(text)
    return bool(match and (match[1] is None or match[1].lower() in _MONTH_NUMBERS))


def straddles_centuries(years: Iterable[int]) -> bool:
    """Whether two-digit years would lie much closer together with the century cut elsewhere."""
    ordered = np.unique(list(years))
    return bool(2 * (100 - np.ptp(ordered)) < np.diff(ordered).max(initial=0))


def fitting_orders(dates: Iterable[Readings]) -> list[str]:
    """The orders under which every one of these is a date."""
    fits = set(map(tuple, dates))
    return [order for order in ORDERS if all(order in fit for fit in fits)]


def _parse_clock(hour: str, rest: str, half: str, zone: str) -> time:
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    return time.fromisoformat(f"{hours:02}{rest}{'Z' if zone.isalpha() else zone}")


@lru_cache(maxsize=4096)
def _parse_day(text: str) -> Readings:
    match = _DAY.fullmatch(_WEEKDAY.sub("", text.lower()))
    if not match:
        return {}
    first, separator, second, third = match.groups("")
    if not third:
        return _parse_month(first, separator, second)
    if len(first) == 4 and first.isdigit():
        return _in_every_order(_day(first, second, third))
    if first.isalpha():
        return _in_every_order(_day(third, first, second))
    if second.isalpha():
        return _in_every_order(_day(third, second, first))
    if separator[0] not in "-/.":
        return {}
    days = {"dmy": _day(third, second, first), "mdy": _day(third, first, second)}
    if separator[0] == ".":
        # Dots go with day first; and 1.2.10, with nothing padded, is a version number.
        is_version = len(third) == 2 and min(len(first), len(second)) == 1
        days = {} if is_version else {"dmy": days["dmy"]}
    elif len(first) == len(second) == len(third) == 2:
        days["ymd"] = _day(first, second, third)
    return {order: day for order, day in days.items() if day}


def _parse_month(first: str, separator: str, second: str) -> Readings:
    """2024-03, 03/2024 and Mar 2024 are the first of the month."""
    year, month = (first, second) if first.isdigit() and len(first) == 4 else (second, first)
    if len(year) != 4 or (month.isdigit() and separator not in "-/"):
        return {}
    return _in_every_order(_day(year, month, "1"))


def _in_every_order(day: datetime | None) -> Readings:
    return dict.fromkeys(ORDERS, day) if day else {}


def _day(year: str, month: str, day: str) -> datetime | None:
    try:
        full_year = int(year)
        if len(year) == 2:
            full_year += 2000 if full_year < _CENTURY_PIVOT else 1900
        date = datetime(full_year, _MONTH_NUMBERS.get(month) or int(month), int(day))
    except ValueError:
        return None
    # Outside these years, 4711-03-12 is more likely a part number.
    return date if 1500 <= date.year <= 2200 else None
