"""Inputs small enough to work by hand, modelled on a probe's calls but with none of their values.

A few rows are kept, and each number is replaced by a small one in the same order and with the
same sign, so ties, gaps, labels and row numbers still mean what they meant.
"""

import itertools
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from course_lib.stats.estimator import Estimator
from course_lib.teaching.checks.calls import (
    Arguments,
    Call,
    Function,
    OnePass,
    arguments_of,
    is_branch,
    leaves,
    patiently,
    result_of,
    steps_of,
)
from course_lib.teaching.plain import is_finite, same
from course_lib.teaching.probing import quiet

ROWS = (2, 3, 4, 5, 6)
TRIES_PER_SIZE = 6
CASES_PER_SIZE = 3
MOST_VALUES = 40
_MODULES = {"np": "numpy", "pd": "pandas", "cl": "course_lib"}


def small_cases(reference: Function, calls: Sequence[Call]) -> list[Call]:
    """Smallest first. There are none if an argument is of a kind that cannot be typed in."""
    rng, cases = np.random.default_rng(0), {}
    kept = dict.fromkeys(ROWS, 0)
    patterns = itertools.cycle(call.arguments for call in calls if _can_be_typed(call.arguments))
    with warnings.catch_warnings(), patiently(reference):
        warnings.simplefilter("error")  # as of an empty mean, or too few rows for a fit
        for rows, pattern in zip(np.repeat(ROWS, TRIES_PER_SIZE), patterns, strict=False):
            arguments = _with_small_numbers(_with_few_rows(pattern, rows, rng), pattern, rng)
            sizes = [_size({name: value}) for name, value in arguments.items()]
            if kept[rows] == CASES_PER_SIZE:
                continue
            if all(sizes) and sum(sizes) <= MOST_VALUES and _counts_still_fit(arguments, pattern):
                expected = result_of(reference, arguments)
                if _is_clear_cut(reference, arguments, expected):
                    kept[rows] += as_code(arguments) not in cases
                    cases[as_code(arguments)] = Call(arguments, expected, as_code(arguments))
    return sorted(cases.values(), key=lambda case: _size(case.arguments))


def written_cases(reference: Function, examples: Sequence[str]) -> list[Call]:
    """The calls whose arguments an exercise's author has written out, with `np`, `pd` and `cl`."""
    cases = []
    for code in examples:
        # Only what the code names is imported: most lessons are judged without pandas.
        names = {name: import_module(_MODULES[name]) for name in _MODULES if f"{name}." in code}
        arguments = eval(f"read({code})", names | {"read": partial(arguments_of, reference)})
        with quiet():
            cases.append(Call(arguments, result_of(reference, arguments), code))
    return cases


def as_code(value: Any) -> str:
    """Arguments as a learner would type them.

    >>> as_code({"y": np.array([1.0, np.nan]), "pair": (2, [3])})
    'y=np.array([1.0, np.nan]), pair=(2, [3])'
    """
    if isinstance(value, dict):
        if not all(name.isidentifier() for name in value):
            return ", ".join(map(as_code, value.values()))
        return ", ".join(f"{name}={as_code(item)}" for name, item in value.items())
    if isinstance(value, np.ndarray):
        return f"np.array({as_code(value.tolist())})"
    if isinstance(value, list | tuple):
        items = ", ".join(map(as_code, value))
        if isinstance(value, tuple):
            return f"({items}{',' * (len(value) == 1)})"
        return f"iter([{items}])" if isinstance(value, OnePass) else f"[{items}]"
    if isinstance(value, Estimator):
        return f"cl.{value!r}"
    return "np.nan" if isinstance(value, float) and np.isnan(value) else repr(value)


def _with_few_rows(arguments: Arguments, rows: int, rng: np.random.Generator) -> Arguments:
    """Axes of one length keep the same rows, and axes of different lengths mostly still differ."""
    longest = _longest(arguments)

    def is_row_numbers(leaf: Any) -> bool:
        if not (isinstance(leaf, np.ndarray) and leaf.dtype.kind == "i" and leaf.ndim == 1):
            return False
        return len(set(leaf) & set(range(longest))) == len(leaf) < longest

    tables = [leaf for leaf in leaves(arguments) if np.ndim(leaf) and not is_row_numbers(leaf)]
    counts = {length: max(rows // 2, 2) for table in tables for length in np.shape(table)}
    for place, length in enumerate(sorted({len(table) for table in tables}, reverse=True)):
        counts[length] = max(rows - place, 2)
    kept = {length: np.sort(rng.permutation(length)[:count]) for length, count in counts.items()}

    def cut(leaf: Any) -> Any:
        if is_row_numbers(leaf):
            return np.searchsorted(kept[longest], leaf[np.isin(leaf, kept[longest])])
        if not np.ndim(leaf):
            return leaf
        table = np.asarray(leaf)[np.ix_(*(kept[length] for length in np.shape(leaf)))]
        if table.dtype.kind in "iuU":  # labels or counts
            ranks = np.unique(table, return_inverse=True)[1].reshape(table.shape)
            is_text = table.dtype.kind == "U"
            table = np.vectorize(chr)(ranks + ord("a")) if is_text else ranks + (np.min(leaf) > 0)
            if not is_text and table.ndim == 2 and np.max(leaf) < longest:  # bootstrap samples
                table = ranks % counts[longest]
        return table.tolist() if isinstance(leaf, list) else table

    return dict(_mapped(cut, arguments))


def _with_small_numbers(few: Arguments, pattern: Arguments, rng: np.random.Generator) -> Arguments:
    def scale_of(leaf: Any) -> str:
        if np.asarray(leaf).dtype.kind == "f":
            return "measure"
        return "count" if type(leaf) is int or isinstance(leaf, np.integer) else ""

    def ladder(values: Any, are_shares: bool) -> dict[float, float]:
        steps = {0.0: 0.0}
        for sign in (1, -1):
            sizes = np.unique(sign * values[sign * values > 0])
            heights = np.cumsum(rng.integers(1, 3, len(sizes)))
            if are_shares and len(sizes):
                heights = np.clip(np.round(heights / (heights[-1] + 1), 1), 0.1, 0.9)
            steps |= dict(zip(sign * sizes, (sign * heights).tolist(), strict=True))
        return steps

    # Shares stay between 0 and 1. Other measures have one ladder, so they compare as they did.
    scales: dict[tuple[str, bool], list[float]] = {}
    is_share = {name: _is_share(value) for name, value in pattern.items()}
    for name, value in few.items():
        for leaf in filter(scale_of, leaves(value)):
            scales.setdefault((scale_of(leaf), is_share[name]), []).extend(np.ravel(leaf))
    ladders = {key: ladder(np.array(values), key[1]) for key, values in scales.items()}

    def replace(name: str, leaf: Any) -> Any:
        if not (scale := scale_of(leaf)):
            return leaf
        steps = ladders[scale, is_share[name]]
        small = np.array([steps.get(value, np.nan) for value in np.ravel(leaf)], dtype=float)
        small = small.reshape(np.shape(leaf)).astype(int if scale == "count" else float)
        return small if isinstance(leaf, np.ndarray) else small.tolist()

    return {name: _mapped(partial(replace, name), value) for name, value in few.items()}


def _is_share(value: Any) -> bool:
    arrays = [np.asarray(leaf) for leaf in leaves(value)]
    return all(leaf.dtype.kind == "f" and ((leaf >= 0) & (leaf < 1)).all() for leaf in arrays)


def _counts_still_fit(small: Arguments, pattern: Arguments) -> bool:
    """A position or a count that lay within the rows must still do so."""
    return all(
        small[name] < _longest(small)
        for name, value in pattern.items()
        if isinstance(value, int | np.integer) and value < _longest(pattern)
    )


def _is_clear_cut(reference: Function, arguments: Arguments, expected: Any) -> bool:
    """Whether there is a result, and it does not hang on a chance tie that could go either way."""

    def nudge(amount: float, leaf: Any) -> Any:
        if np.asarray(leaf).dtype.kind != "f":
            return leaf
        nudged = leaf + amount * np.sin(np.square(leaf))
        return nudged.tolist() if isinstance(leaf, list) else nudged

    nearby = (_mapped(partial(nudge, amount), arguments) for amount in (1e-8, -1e-8))
    return (
        expected not in (None, [])
        and is_finite(expected)
        and all(same(result_of(reference, each), expected, 1e-5, 1e-5) for each in nearby)
        and not _ranks_a_tie(reference, Call(arguments, expected))
    )


def _ranks_a_tie(reference: Function, call: Call) -> bool:
    """No nudge breaks some ties, as between correlations over two rows, which are all 1 or -1."""
    if "argsort" not in reference.__code__.co_names:
        return False
    steps = itertools.chain(*steps_of(reference, call).values())
    lists = (step for step in steps if isinstance(step, list) and len(step) > 1)
    return any(same(step[1:], step[:-1], 1e-9) for step in lists)


def _mapped(change: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _mapped(change, item) for name, item in value.items()}
    if not is_branch(value):
        return change(value)
    items = [_mapped(change, item) for item in value]
    if isinstance(value, tuple):
        return tuple(items)
    # A split that has lost all its held-out rows goes, as do most items of a long list.
    whole = [item for item in items if all(map(np.size, leaves(item)))]
    return type(value)(whole[:2] if len(whole) > max(ROWS) else whole)


def _can_be_typed(arguments: Arguments) -> bool:
    return not any(isinstance(value, dict) for value in arguments.values()) and all(
        isinstance(leaf, int | float | np.number | list | Estimator)
        or (isinstance(leaf, np.ndarray) and leaf.ndim and leaf.dtype.kind in "biufU")
        for leaf in leaves(arguments)
    )


def _longest(arguments: Arguments) -> int:
    return max((len(leaf) for leaf in leaves(arguments) if np.ndim(leaf)), default=0)


def _size(arguments: Arguments) -> int:
    return sum(map(np.size, leaves(arguments)))
