"""Counts and results as short text, rounded so that it is the same on every machine."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np


def count(number: int, noun: str) -> str:
    """
    >>> count(1, "row"), count(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def figure(value: float, negligible: float = 0) -> str:
    """Four significant digits. What is only rounding error shows as 0.

    >>> figure(24.2315), figure(19.0), figure(123456.7), figure(1e-28, negligible=1e-20)
    ('24.23', '19.00', '123,500', '0')
    """
    if abs(value) <= negligible:
        return "0"
    rounded = float(f"{value:.4g}")
    return f"{rounded:,.0f}" if 1000 <= abs(rounded) < 1e9 else f"{value:#.4g}"


def negligible_error(y: Any) -> float:
    """A squared error below which only rounding is left."""
    return float(1e-18 * np.var(y) + 1e-28 * np.mean(y) ** 2)


def table(columns: Mapping[str, Sequence[str]]) -> str:
    """Aligned text: the first column to the left, the others to the right."""
    padded: list[list[str]] = []
    for heading, cells in columns.items():
        width, align = max(map(len, [heading, *cells])), ">" if padded else "<"
        padded.append([f"{cell:{align}{width}}" for cell in [heading, *cells]])
    return "\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True))


class Result:
    """The base of frozen results: their arrays cannot be changed either."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False
