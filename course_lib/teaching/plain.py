"""Plain data: what an answer is reduced to before it is judged, and how two results compare."""

import itertools
import math
import numbers
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

import numpy as np

from course_lib.stats.display import count

MAX_VALUES = 200_000
MAX_DEPTH = 12
UNCALLED = "a function, as when a `()` is left out"
_SERIES = "a pandas Series"


class NotPlain(Exception):
    """A result that cannot be reduced to numbers, text, lists and dicts."""


def to_plain(result: Any, keep_labels: bool = False) -> Any:
    """The same result in None, bool, int, float, str, list and dict alone.

    A pandas Series may be meant as a list or as a dict. `keep_labels` leaves that to `settled`.

    >>> to_plain({"rows": np.arange(2), "pair": (np.float64(0.5), "a")})
    {'rows': [0, 1], 'pair': [0.5, 'a']}
    """
    seen = itertools.count()

    def reduce(value: Any, depth: int) -> Any:
        if next(seen) > MAX_VALUES or (isinstance(value, np.ndarray) and value.size > MAX_VALUES):
            raise NotPlain(f"more than {MAX_VALUES:,} values")
        if depth > MAX_DEPTH:
            raise NotPlain(f"lists nested more than {MAX_DEPTH} deep")
        if value is None:
            return None
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, numbers.Integral):
            return int(value) if abs(int(value)) < 2**63 else math.inf
        if isinstance(value, numbers.Real | Decimal):
            return float(value)
        if isinstance(value, str):
            return "".join(value)
        if isinstance(value, Mapping):
            return {str(key): reduce(item, depth + 1) for key, item in value.items()}
        if isinstance(value, set | frozenset):
            return sorted((reduce(item, depth + 1) for item in value), key=numbers_then_text)
        if isinstance(value, tuple) and len(value) == 1 and isinstance(value[0], np.ndarray):
            return reduce(value[0], depth + 1)  # as `np.where(mask)` gives row numbers
        if isinstance(value, list | tuple | range | Iterator):
            return [reduce(item, depth + 1) for item in value]
        if keep_labels and _has_text_labels(value):
            return {_SERIES: reduce(dict(value.items()), depth)}
        if hasattr(value, "__array__") and not isinstance(value, type):
            array = np.asarray(value)
            return reduce(array.tolist() if array.size <= MAX_VALUES else array, depth + 1)
        if callable(value):
            raise NotPlain(UNCALLED)
        raise NotPlain(f"a `{type(value).__name__}` object")

    return reduce(result, 0)


def _has_text_labels(value: Any) -> bool:
    if type(value).__name__ != "Series" or not value.index.is_unique:
        return False
    return all(isinstance(label, str) for label in value.index)


def settled(got: Any, expected: Any) -> Any:
    """`got` with each Series as a dict where a dict is expected, and elsewhere as a list.

    >>> settled([{_SERIES: {"a": 1}}, {_SERIES: {"a": 1}}], [{"a": 2}, [2]])
    [{'a': 1}, [1]]
    """
    if isinstance(got, list):
        places = dict(enumerate(expected)) if isinstance(expected, list) else {}
        return [settled(item, places.get(place)) for place, item in enumerate(got)]
    if not isinstance(got, dict):
        return got
    if isinstance(series := got.get(_SERIES), dict):
        return series if isinstance(expected, dict) else list(series.values())
    parts = expected if isinstance(expected, dict) else {}
    models = {spelling(label): model for label, model in parts.items()}
    return {label: settled(item, models.get(spelling(label))) for label, item in got.items()}


def numbers_then_text(value: Any) -> tuple[float, str]:
    return (value, "") if is_number(value) else (math.inf, str(value))


def is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def spelling(text: str) -> str:
    """Text without the differences that a teacher would overlook."""
    return " ".join(text.replace("_", " ").replace("-", " ").casefold().split())


def same(got: Any, expected: Any, tolerance: float, floor: float = 1e-9) -> bool:
    """Whether two plain results agree, to a relative `tolerance` or to within `floor`.

    Whole numbers are counts, so they get no tolerance.
    """
    if isinstance(expected, dict):
        return isinstance(got, dict) and not wrong_parts(got, expected, tolerance, floor)
    if isinstance(expected, list):
        got = got if isinstance(got, list) else [got]
        return len(got) == len(expected) and all(
            same(*pair, tolerance, floor) for pair in zip(got, expected, strict=True)
        )
    if isinstance(got, list):
        return len(got) == 1 and same(got[0], expected, tolerance, floor)
    if isinstance(expected, str):
        return isinstance(got, str | None) and spelling(str(got)) == spelling(expected)
    if is_number(expected) and is_number(got):
        if isinstance(expected, int):
            return bool(abs(got - expected) <= 1e-9)
        both_nan = math.isnan(got) and math.isnan(expected)
        return both_nan or math.isclose(got, expected, rel_tol=tolerance, abs_tol=floor)
    return got is None and expected is None


def shaped_like(got: Any, expected: Any) -> Any:
    """`got` without the differences of form that `same` overlooks.

    >>> shaped_like({"Best Depth": [3], "rows": [1]}, {"best_depth": 2, "rows": [4, 5]})
    {'best_depth': 3, 'rows': [1]}
    """
    if isinstance(got, dict) and isinstance(expected, dict):
        labels = {spelling(label): label for label in expected}
        parts = {labels.get(spelling(label), label): value for label, value in got.items()}
        return {label: shaped_like(value, expected.get(label)) for label, value in parts.items()}
    is_wrapped = isinstance(got, list) and len(got) == 1 and isinstance(expected, str | int | float)
    return shaped_like(got[0], expected) if is_wrapped else got


def numbers_in(value: Any) -> list[float]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [number for item in value for number in numbers_in(item)]
    return [value] if is_number(value) else []


def is_finite(value: Any) -> bool:
    return all(map(math.isfinite, numbers_in(value)))


def is_rounded(got: Any, expected: Any) -> bool:
    """Whether `got` is `expected` to a few decimal places, and still close to it.

    >>> is_rounded([3.6, 2.0], [3.594, 2.04]), is_rounded(0.0, 0.04)
    (True, False)
    """

    def rounded(value: Any, places: int) -> Any:
        if isinstance(value, dict):
            return {label: rounded(item, places) for label, item in value.items()}
        if isinstance(value, list):
            return [rounded(item, places) for item in value]
        return round(value, places) if isinstance(value, float) else value

    return same(got, expected, 0.1) and any(same(got, rounded(expected, n), 0) for n in range(1, 7))


def looks_typed(value: Any) -> bool:
    """Whether every number has so few digits that someone may have rounded it.

    >>> looks_typed([17.47, 100 * 0.123, 10182.12]), looks_typed(17.525193)
    (True, False)
    """
    return all(
        any(math.isclose(n, short, rel_tol=1e-12) for short in (float(f"{n:.5g}"), round(n, 3)))
        for n in numbers_in(value)
    )


def part(result: dict[str, Any], label: str) -> Any:
    return {spelling(key): value for key, value in result.items()}.get(spelling(label))


def has_part(result: dict[str, Any], label: str) -> bool:
    return spelling(label) in map(spelling, result)


def wrong_parts(got: Any, expected: Any, tolerance: float, floor: float = 1e-9) -> list[str]:
    """The labels under which two dicts disagree. Other results have no parts."""
    if not (isinstance(got, dict) and isinstance(expected, dict)):
        return []
    return [
        label
        for label, value in expected.items()
        if not (has_part(got, label) and same(part(got, label), value, tolerance, floor))
    ]


def kind(value: Any) -> str:
    """A result's form, in words.

    >>> kind([[1, 2], [3, 4], [5, 6]])
    '3 rows of 2 values'
    """
    if isinstance(value, list):
        widths = {len(row) if isinstance(row, list) else None for row in value}
        if len(widths) == 1 and (width := widths.pop()) is not None:
            return f"{count(len(value), 'row')} of {count(width, 'value')}"
        return count(len(value), "value")
    if isinstance(value, dict):
        return "a dictionary"
    if isinstance(value, bool):
        return "True or False"
    if isinstance(value, str):
        return "text"
    return "nothing" if value is None else "one number"


def brief(value: Any, room: int = 6) -> str:
    """A result, short enough for a message.

    >>> brief([1 / 3, 4972553.2])
    '[0.333333, 4972553]'
    """
    if isinstance(value, list):
        shown = [brief(item, max(room // 2, 1)) for item in value[:room]]
        return f"[{', '.join(shown + ['…'] * (len(value) > room))}]"
    if isinstance(value, dict):
        return brief(list(value.values()), room)
    if isinstance(value, float) and 1e5 <= abs(value) < 1e12:
        return f"{value:.0f}"
    # An exact fit's error is 0, whatever is left in the last bits.
    return f"{round(value, 12):z.6g}" if isinstance(value, float) else repr(value)[:80]
