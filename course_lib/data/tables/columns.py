"""From columns of cells to columns of numbers, dates or text. A doubt is an error."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from course_lib.data.tables.cells import MISSING_AMONG_VALUES, MISSING_ANYWHERE, as_text, as_texts
from course_lib.data.tables.coded import CodedColumn
from course_lib.data.tables.dates import (
    ORDERS,
    Readings,
    fitting_orders,
    is_in_unknown_words,
    parse_date,
    plain_dates,
    straddles_centuries,
)
from course_lib.data.tables.durations import in_unknown_units, is_no_time_of_day, parse_duration
from course_lib.data.tables.layout import Body
from course_lib.data.tables.numbers import (
    MARKS,
    MAX_DIGITS,
    Number,
    amounts,
    first_marked,
    is_identifier,
    parse_number,
    plain_numbers,
    points_group_digits,
    proven_marks,
    stand_in,
)
from course_lib.data.tables.numeric_dates import (
    MOST_MONTHS,
    UNCLEAR_DATE,
    could_be_dates,
    names_a_date,
    numeric_date,
    short_months,
)
from course_lib.data.tables.options import Options
from course_lib.data.tables.source import Cell, TableError, quote

Array = NDArray[Any]
Parsed = TypeVar("Parsed")

# Up to this many different words among more numbers are slips, not a column of text.
_FEW_STRAYS = 5
_NEAR_THE_TOP = 5
_LONG_COLUMN = 1000
_TRUTHS = {"true": True, "false": False}


def typed_columns(body: Body, options: Options, separator: str | None) -> dict[str, Array]:
    """Each column as an array of its type. The separator is None for a workbook."""
    for option in ("text", "dates", "numbers"):
        if unknown := sorted(getattr(options, option) - body.columns.keys()):
            raise TableError(
                f"{option}= names {unknown}, but the columns are {list(body.columns)}."
            )
    columns = [_Column(name, cells, body.lines, options) for name, cells in body.columns.items()]
    proven = set().union(*(column.marks for column in columns))
    # Where a column cannot tell whether 1.234 is a thousand, the rest of the file may.
    mark = options.decimal or (next(iter(proven)) if len(proven) == 1 else None)
    point_is_usual = separator == "," and not proven
    return {column.name: column.array(mark, point_is_usual) for column in columns}


@dataclass
class _Column:
    name: str
    cells: CodedColumn
    lines: list[int]
    options: Options

    def array(self, file_mark: str | None, point_is_usual: bool) -> Array:
        return self._values(file_mark, point_is_usual).take(self.cells.codes)

    def _values(self, file_mark: str | None, point_is_usual: bool) -> Array:
        """The value of each different cell."""
        if self.name in self.options.text:
            return self._text()
        if self.name in self.options.dates:
            return self._named_dates()
        if (self.plain or self.numbers is not None) and self.name not in self.options.numbers:
            self._refuse_numeric_dates()
        if self.plain:
            return self._finished(self.plain[0])
        if self.numbers is not None:
            return self._number_array(self.numbers, file_mark, point_is_usual)
        if self.clear_dates is not None:
            return self.clear_dates
        if dates := self._all_parsed(_date, "a date"):
            return self._date_array(dates)
        if durations := self._durations():
            return self._in_order(durations, None, "timedelta64[us]")
        if all(text.lower() in _TRUTHS for text in self._present_texts()):
            truths = {cell: _TRUTHS[text.lower()] for cell, text in self.present.items()}
            complete = len(truths) == len(self.cells.distinct)
            return self._in_order(truths, np.nan, bool if complete else float)
        self._refuse_unread_values()
        return self._text()

    def _shortcut(self, read: Callable[[Sequence[str]], Parsed | None]) -> Parsed | None:
        cells = self.cells.distinct
        has_own_marks = self.options.missing and not self.options.missing.isdisjoint(cells)
        if not has_own_marks:
            # A workbook's cells are not all text, and trying is the quickest way to find out.
            with suppress(TypeError):
                return read(cast(Sequence[str], cells))
        return None

    @cached_property
    def plain(self) -> tuple[Array, set[str]] | None:
        return self._shortcut(plain_numbers) or self._shortcut(amounts)

    @cached_property
    def clear_dates(self) -> Array | None:
        if not self.options.missing and all(isinstance(c, datetime) for c in self.cells.distinct):
            return _as_datetimes(np.fromiter(self.cells.distinct, object))
        return self._shortcut(plain_dates)

    @cached_property
    def present(self) -> dict[Cell, str]:
        """The different cells that are not missing, in the file's order, and their texts."""
        texts = zip(self.cells.distinct, as_texts(self.cells.distinct), strict=True)
        return {cell: text for cell, text in texts if self._is_present(text)}

    @cached_property
    def numbers(self) -> dict[Cell, Number] | None:
        """Each present cell as a number, or None if this is not a column of numbers."""
        if self._is_far_from(_number) or _are_identifiers(self.present.values()):
            return None
        return self._all_parsed(_number, "a number")

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that this column proves."""
        if self.name in self.options.text | self.options.dates:
            return set()
        return self.plain[1] if self.plain else proven_marks((self.numbers or {}).values())

    def _is_present(self, text: str) -> bool:
        return text.lower() not in MISSING_AMONG_VALUES and text not in self.options.missing

    def _present_texts(self) -> Iterator[str]:
        return filter(self._is_present, map(as_text, self.cells.distinct))

    def _is_far_from(self, parse: Callable[[Cell], object]) -> bool:
        """Whether a long column fails in all of 100 random rows, as slips would not make it."""
        if len(self.cells.distinct) < _LONG_COLUMN:
            return False
        rows = np.random.default_rng(0).integers(len(self.lines), size=100).tolist()
        cells = [
            cell for cell in map(self.cells.__getitem__, rows) if self._is_present(as_text(cell))
        ]
        return len(set(cells)) > 4 * _FEW_STRAYS and all(parse(cell) is None for cell in cells)

    def _all_parsed(
        self, parse: Callable[[Cell], Parsed | None], what: str
    ) -> dict[Cell, Parsed] | None:
        """Each present cell, if all can be parsed. Nearly all is an error: one slip makes text."""
        if self._is_far_from(parse):
            return None
        parsed, strays, stray_rows, counts = {}, [], 0, self.cells.counts
        for cell in self.present:
            if (found := parse(cell)) is not None:
                parsed[cell] = found
                continue
            strays.append(cell)
            stray_rows += counts[cell]
            if len(strays) > _FEW_STRAYS and 10 * stray_rows > len(self.lines):
                return None  # too many to be slips, whatever the rest are
        if not strays:
            return parsed
        rare = 9 * stray_rows <= sum(map(counts.__getitem__, parsed))
        if rare or len(strays) < min(len(parsed), _FEW_STRAYS + 1):
            marks = ", ".join(map(quote, strays[:_FEW_STRAYS]))
            line = self._line(strays[0])
            # A title as wide as the table is taken for the header, and the true header for data.
            or_header = f", or header_line={line} if it holds the column names"
            raise self._doubt(
                strays[0],
                f"is not {what}, unlike the rest of the column. Correct it, or pass "
                f"missing=[{marks}] if it stands for no value, or "
                f"skip_lines=[{line}] if the line is not data"
                + (or_header if line in self.lines[:_NEAR_THE_TOP] else ""),
            )
        return None

    def _number_array(
        self, numbers: dict[Cell, Number], file_mark: str | None, point_is_usual: bool
    ) -> Array:
        self._require_one_unit(numbers)
        if len(self.marks) > 1:
            point, comma = (
                next(cell for cell, number in numbers.items() if set(number.readings) == {mark})
                for mark in MARKS
            )
            raise self._clash(comma, point, "have different decimal marks")
        mark = next(iter(self.marks), file_mark)
        if mark is None:
            point_is_usual &= not points_group_digits(self.present.values())
            for cell, number in numbers.items():
                if number.is_ambiguous and not (point_is_usual and "." in str(cell)):
                    raise self._doubt(
                        cell,
                        f'could be {number.readings["."]:g} (pass decimal=".") '
                        f'or {number.readings[","]:g} (pass decimal=",")',
                    )
        values = {cell: number.readings[mark or "."] for cell, number in numbers.items()}
        return self._finished(self._in_order(values, np.nan, float))

    def _finished(self, values: Array) -> Array:
        """Codes such as -999 made missing, however they are written; whole numbers as integers."""
        codes = [code.readings.get(".") for code in map(parse_number, self.options.missing) if code]
        values[np.isin(values, np.array(codes, dtype=float))] = np.nan
        if self.name not in self.options.numbers and (code := stand_in(values)):
            raise self._doubt(
                self.cells.distinct[int(np.nanargmin(values))],
                f"could stand for no value (pass missing=[{code:.10g}]) "
                f"or be a number (pass numbers=[{self.name!r}])",
            )
        is_whole = (np.abs(values) < 10**MAX_DIGITS).all() and (values == np.round(values)).all()
        return values.astype(np.int64) if is_whole else values

    def _require_one_unit(self, numbers: dict[Cell, Number]) -> None:
        examples = {n.unit: cell for cell, n in numbers.items() if any(n.readings.values())}
        # 5 among prices is surely $5, but among percentages it may be 5% or 500%.
        if "%" not in examples:
            examples.pop("", None)
        if len(examples) > 1:
            first, second, *_ = examples.values()
            raise self._clash(second, first, "are in different units")

    def _date_array(self, dates: dict[Cell, Readings]) -> Array:
        order = self._date_order(dates)
        values = {cell: readings[order] for cell, readings in dates.items()}
        short = {
            c: d.year for c, d in values.items() if isinstance(c, str) and str(d.year) not in c
        }
        if self.name not in self.options.dates and short and straddles_centuries(short.values()):
            early, late = min(short, key=short.__getitem__), max(short, key=short.__getitem__)
            raise self._doubt(
                early,
                f"would be in {short[early]}, but {quote(late)} in {short[late]}. Write the years "
                f"in full, or pass dates=[{self.name!r}] if that is right",
            )
        zoned = {date.tzinfo is not None: cell for cell, date in values.items()}
        if len(zoned) > 1:
            raise self._clash(zoned[True], zoned[False], "do not both give a time zone")
        if True in zoned:
            values = {c: date.astimezone(UTC).replace(tzinfo=None) for c, date in values.items()}
        return _as_datetimes(self._in_order(values, None, object))

    def _date_order(self, dates: dict[Cell, Readings]) -> str:
        orders = fitting_orders(dates.values())
        if not orders:
            first = min(dates, key=lambda cell: len(dates[cell]))
            order = next(iter(dates[first]))
            other = next(cell for cell in dates if order not in dates[cell])
            raise self._clash(other, first, "put day and month in different orders")
        if self.options.date_order in orders:
            return self.options.date_order
        for cell, readings in dates.items() if len(orders) > 1 else ():
            if len(set(map(readings.get, orders))) > 1:
                choices = (f'{readings[o]:%d %B %Y} (pass date_order="{o}")' for o in orders)
                raise self._doubt(cell, f"could be {' or '.join(choices)}")
        return orders[0]

    def _named_dates(self) -> Array:
        dates, months = {}, self._short_months(is_named=True)
        for cell, text in self.present.items():
            date = months.get(text) or numeric_date(text)
            dates[cell] = _date(date or cell) or {}
            if not dates[cell]:
                raise self._doubt(cell, "is not clearly a date. Write it as 2024-01-31")
        return self._date_array(dates) if dates else self._in_order({}, None, "datetime64[us]")

    def _refuse_numeric_dates(self) -> None:
        is_named, or_number = names_a_date(self.name), f"a number (pass numbers=[{self.name!r}])"
        months = self._short_months(is_named)
        if months or could_be_dates(self._present_texts(), is_named):
            for cell, text in self.present.items():
                if date := months.get(text) or numeric_date(text):
                    as_date = f"{date:%d %B %Y} (pass dates=[{self.name!r}])"
                    raise self._doubt(cell, f"could be {as_date} or {or_number}")
        if is_named and all(map(UNCLEAR_DATE.fullmatch, self._present_texts())) and self.present:
            problem = f"could be a date (save those as 2024-01-31) or {or_number}"
            raise self._doubt(next(iter(self.present)), problem)

    def _short_months(self, is_named: bool) -> dict[str, datetime]:
        is_short = len(self.cells.distinct) <= MOST_MONTHS
        return short_months(list(self._present_texts()), is_named) if is_short else {}

    def _durations(self) -> dict[Cell, timedelta] | None:
        if self._is_far_from(parse_duration) or not any(map(is_no_time_of_day, self.present)):
            return None
        return self._all_parsed(parse_duration, "a duration")

    def _refuse_unread_values(self) -> None:
        if text := in_unknown_units(self._present_texts()):
            problem = "could be hours or minutes. Save durations as h:mm:ss, or in a workbook"
        elif all(map(is_in_unknown_words, self._present_texts())):
            text = next(self._present_texts())
            problem = "looks like a date that cannot be read. Save the dates as 2024-01-31"
        elif text := first_marked(self._present_texts()):
            problem = "is a number with a mark on it. Remove such marks in the file"
        else:
            return
        raise self._doubt(next(c for c, shown in self.present.items() if shown == text), problem)

    def _text(self) -> Array:
        texts = as_texts(self.cells.distinct)
        values = np.array(texts, dtype=object)
        is_missing = np.fromiter(map(MISSING_ANYWHERE.__contains__, map(str.lower, texts)), bool)
        is_missing[is_missing] = ~np.isin(values[is_missing], ["Na", "Nan"])  # sodium, and names
        # Among two-letter codes, NA is Namibia or North America.
        words = values[~is_missing]
        if len(words) and all(re.fullmatch("[A-Z]{2}", text) for text in words):
            is_missing &= values != "NA"
        for mark in self.options.missing:
            is_missing |= values == mark
        values[is_missing] = np.nan
        return values

    def _in_order(self, values: Mapping[Cell, object], absent: object, dtype: Any) -> Array:
        return np.array([values.get(cell, absent) for cell in self.cells.distinct], dtype=dtype)

    def _line(self, cell: Cell) -> int:
        return self.lines[self.cells.holds({cell}).argmax()]

    def _doubt(self, cell: Cell, problem: str) -> TableError:
        return TableError(
            f"Line {self._line(cell)}, column {self.name!r}: {quote(cell)} {problem}. "
            f"To keep the column as text, pass text=[{self.name!r}]."
        )

    def _clash(self, cell: Cell, other: Cell, problem: str) -> TableError:
        return self._doubt(
            cell, f"and {quote(other)} on line {self._line(other)} {problem}. Correct one of them"
        )


def _as_datetimes(dates: Array) -> Array:
    import pandas as pd  # ten times quicker at this than NumPy

    return pd.DatetimeIndex(dates, dtype="datetime64[us]").to_numpy()


def _number(cell: Cell) -> Number | None:
    if isinstance(cell, str):
        return parse_number(cell)
    return (
        None if isinstance(cell, datetime | timedelta) else Number(dict.fromkeys(MARKS, cell), "")
    )


def _date(cell: Cell) -> Readings | None:
    if isinstance(cell, str):
        return parse_date(cell.strip()) or None
    return dict.fromkeys(ORDERS, cell) if isinstance(cell, datetime) else None


def _are_identifiers(texts: Collection[str]) -> bool:
    """Codes such as 00420, unless a fraction beside them shows that they are padded numbers."""
    return any(map(is_identifier, texts)) and not any(
        ("." in text or "," in text) and parse_number(text) for text in texts
    )
