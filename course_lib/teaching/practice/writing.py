"""Small random choices, and arithmetic written out as on paper."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from numpy.random import Generator
from numpy.typing import NDArray

Item = TypeVar("Item")


def pick(rng: Generator, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]


def between(rng: Generator, low: int, high: int) -> int:
    """A whole number. Both ends are possible."""
    return int(rng.integers(low, high + 1))


def different(rng: Generator, low: int, high: int, size: int) -> NDArray[Any]:
    """Whole numbers from `low` to `high`, no two alike, in random order."""
    return low + rng.choice(high - low + 1, size, replace=False)


def num(value: float) -> str:
    """
    >>> num(12.0), num(-2 / 3), num(0.125), num(-1e-9)
    ('12', '−0.667', '0.125', '0')
    """
    return f"{round(float(value), 3) + 0.0:.3f}".rstrip("0").rstrip(".").replace("-", "−")


def term(value: float) -> str:
    """A number inside a sum or a product."""
    return f"({num(value)})" if value < 0 else num(value)


def listed(values: Iterable[float]) -> str:
    return ", ".join(map(num, values))


def added(values: Iterable[float]) -> str:
    return " + ".join(map(term, values))


def squares(values: Iterable[float]) -> str:
    """
    >>> squares([2, -3])
    '2² + (−3)²'
    """
    return " + ".join(f"{term(value)}²" for value in values)


def mean_of(values: NDArray[Any]) -> str:
    return f"({added(values)}) / {len(values)} = {num(values.mean())}"


def mean_square(values: NDArray[Any]) -> str:
    return f"({squares(values)}) / {len(values)} = {num((values**2).mean())}"


def line(intercept: float, slope: float) -> str:
    """
    >>> line(3, -1), line(3, 2)
    ('ŷ = 3 − x', 'ŷ = 3 + 2x')
    """
    size = "" if abs(slope) == 1 else num(abs(slope))
    return f"ŷ = {num(intercept)} {'−' if slope < 0 else '+'} {size}x"
