"""Rows that sum up other rows. Left in, one would be the table's largest outlier."""

import re
from collections.abc import Callable
from math import prod

import numpy as np

from course_lib.data.tables.cells import Kind, as_text, filled, kind_of
from course_lib.data.tables.columns import Array
from course_lib.data.tables.durations import parse_duration
from course_lib.data.tables.header import preview
from course_lib.data.tables.layout import Body
from course_lib.data.tables.numbers import parse_number
from course_lib.data.tables.source import Cell, TableError, strings
from course_lib.data.tables.sums import UNLIKELY, Series, summaries
from course_lib.data.tables.total_words import BALANCE, MEAN_WORD, TOTAL_WORD

_TOTAL = r"(?:grand |sub[- ]?)?total[se]?|sum|summe|gesamt|insgesamt|totaal|suma"
_CERTAIN = re.compile(rf"(?:{_TOTAL})\W*", re.IGNORECASE)
# "North total" and "Average" can also be ordinary values, so only arithmetic removes them.
_MEAN = re.compile(r"^(?:mean|average|avg)\W*$", re.IGNORECASE)
_POSSIBLE = re.compile(rf"\b(?:{_TOTAL})\b|{_MEAN.pattern}", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(?:median|min(imum)?|max(imum)?|count|n|sd|st\w*\.? ?dev\w*|std|"
    r"number of (rows|records)|(row|record) count)\W*",
    re.I,
)
_STEMS = ("tota", "sum", "gesamt", "mean", "average", "avg")
_LABEL_COLUMNS = 3
_FIRST_ROWS, _LAST_ROWS = 100, 8
_ROUNDING = 0.005


def find_totals(body: Body, typed: Callable[[Body], dict[str, Array]]) -> set[int]:
    """The rows that are labelled as totals, where the arithmetic agrees."""
    labels = _labelled_rows(body)
    if not labels or len(labels) == len(body.lines):
        return set()
    statistics = _statistics_below(body, labels)
    numbers = _numeric(typed(body.without(labels.keys() | statistics)))
    overall = {name: _sum_and_mean(values) for name, values in numbers.items()}
    totals, group_start = set(), 0
    for earlier_labels, (index, label) in enumerate(labels.items()):
        group = slice(group_start, index - earlier_labels)
        group_start = group.stop
        is_mean = bool(_MEAN.search(label))
        agrees = [
            _matches(number, _sum_and_mean(values[group])[is_mean], overall[name][is_mean])
            for name, values in numbers.items()
            if (number := _nonzero_readings(body.columns[name][index]))
        ]
        if _CERTAIN.fullmatch(label):
            # With no number to confirm it, Total may be an oil company and Suma a name.
            is_bare = numbers and sum(kind_of(c) is Kind.WORD for c in body.row(index)) == 1
            if not (any(agrees) if agrees else is_bare):
                raise _doubt(
                    body, index, "is labelled as a total, but the rows do not add up to it"
                )
            totals.add(index)
        # One number that repeats the row above may be chance.
        elif 2 * sum(agrees) > len(agrees) and sum(agrees) * (group.stop - group.start) != 1:
            if is_mean and not totals and not _is_surely_a_mean(body, index, labels, numbers):
                raise _doubt(body, index, "could be the mean of the other rows, or one of them")
            totals.add(index)
    follows_total = statistics and min(statistics) - 1 in totals
    return totals | statistics if follows_total else totals


def refuse_unlabelled_total(body: Body, columns: dict[str, Array]) -> None:
    """A row that sums up others, with no label that we know, is the caller's call."""
    numbers, last = list(_numeric(columns).values()), filled(body.row(-1))
    has_labels = any(values.dtype == object for values in columns.values())
    has_gaps, is_mean = len(last) < len(columns), bool(MEAN_WORD.fullmatch(last[0]))
    for index, what in summaries(numbers, has_labels, has_gaps, _hinted_totals(body), is_mean):
        raise _doubt(body, index, f"is {what}")
    for index in (0, -1) if numbers else ():
        if any(map(BALANCE.fullmatch, filled(body.row(index)))):
            raise _doubt(body, index, "looks like an account's balance")
    if _STATISTIC.fullmatch(last[0]) and 2 * sum(map(_ends_in_a_statistic, numbers)) > len(numbers):
        raise _doubt(body, -1, "could be a summary of the rows above it")


def _hinted_totals(body: Body) -> list[int]:
    """Rows near either end whose label, theirs alone, has a word for a total or is blank."""
    rows, found = range(len(body.lines)), set()
    for at, labels in enumerate(list(body.columns.values())[:_LABEL_COLUMNS]):
        for row in {*rows[:_FIRST_ROWS], *rows[-_LAST_ROWS:]}:
            label = labels[row]
            is_bare = label == "" and (at, row) == (0, rows[-1])
            if (is_bare or TOTAL_WORD.search(str(label)[:80])) and labels.counts[label] == 1:
                found.add(row)
    return sorted(found)


def _is_surely_a_mean(
    body: Body, index: int, labels: dict[int, str], numbers: dict[str, Array]
) -> bool:
    """Average is also a grade between Low and High, whose number may well lie midway."""
    if index + 1 in labels:
        return True
    closes = all(
        _STATISTIC.fullmatch(filled(body.row(i))[0]) for i in range(index + 1, len(body.lines))
    )
    chances = (
        min(Series(np.r_[values, mean]).chance_of_mean(len(values)) for mean in means)
        for name, values in numbers.items()
        if (means := _nonzero_readings(body.columns[name][index]))
    )
    return closes and prod(chances) <= 2 * UNLIKELY


def _ends_in_a_statistic(values: Array) -> bool:
    above = values[:-1][np.isfinite(values[:-1])]
    if len(above) < 3:
        return False
    spreads = (above.std(), above.std(ddof=1))
    return _matches([values[-1]], *np.percentile(above, [0, 50, 100]), len(above), *spreads)


def _labelled_rows(body: Body) -> dict[int, str]:
    labels = {}
    for cells in list(body.columns.values())[:_LABEL_COLUMNS]:
        texts, column = strings(cells.distinct), cells.listing.lower()
        is_hinted = any(stem in column for stem in _STEMS)
        found = {text for text in texts if _POSSIBLE.search(as_text(text))} if is_hinted else set()
        for index in cells.holds(found).nonzero()[0].tolist() if found else ():
            if filled(body.row(index))[0] == (label := as_text(cells[index])):
                is_last = index >= len(body.lines) - _LAST_ROWS and cells.counts[cells[index]] == 1
                if is_last or not _MEAN.search(label):
                    labels[index] = label
        if not re.search(r"\n\s*\n", column):
            break  # A label is the first thing on its row.
    return dict(sorted(labels.items()))


def _statistics_below(body: Body, labels: dict[int, str]) -> set[int]:
    """The rows of a closing summary that follow its first total or mean."""
    rows, summary = len(body.lines), []
    for index in reversed(range(max(rows - _LAST_ROWS, 0), rows)):
        if index not in labels and not _STATISTIC.fullmatch(filled(body.row(index))[0]):
            break
        summary.append(index)
    first = min((index for index in summary if index in labels), default=rows)
    return set(range(first + 1, rows))


def _numeric(columns: dict[str, Array]) -> dict[str, Array]:
    """The columns that can be added up, with durations in seconds."""
    return {
        name: values / np.timedelta64(1, "s") if values.dtype.kind == "m" else values
        for name, values in columns.items()
        if values.dtype.kind in "ifm"
    }


def _sum_and_mean(values: Array) -> tuple[float, float]:
    values = values[np.isfinite(values)]
    return (values.sum(), values.mean()) if len(values) else (np.nan, np.nan)


def _nonzero_readings(cell: Cell) -> list[float]:
    """Zeros add up to zero in any row, so they are no evidence of a total."""
    if duration := parse_duration(cell):
        return [duration.total_seconds()]
    number = parse_number(as_text(cell))
    return list(filter(None, number.readings.values())) if number else []


def _matches(readings: list[float], *candidates: float) -> bool:
    """Whether the number is one of the candidates, to within display rounding."""
    return any(
        abs(reading - summary) <= _ROUNDING * abs(summary)
        for reading in readings
        for summary in candidates
    )


def _doubt(body: Body, index: int, problem: str) -> TableError:
    line = body.lines[index]
    return TableError(
        f"Line {line} ({preview(body.row(index))}) {problem}. Leave it out with "
        f"skip_lines=[{line}], or pass keep_totals=True if it is data."
    )
