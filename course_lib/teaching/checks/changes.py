"""Simple changes that turn the right result into the answer's: a root, a sign, a factor of n.

Each description states a relation that held on every input tried. What commonly causes it is
offered as such, because the relation alone does not prove it.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lib.teaching.checks.calls import Arguments, Call
from course_lib.teaching.plain import is_finite, numbers_in, numbers_then_text, same, to_plain

Agree = Callable[[Any, Any], bool]


@dataclass(frozen=True)
class Finding:
    name: str  # the same for everyone who made this slip, so that a class can be counted
    words: str


# fmt: off
_OF_NUMBERS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "sign_reversed": (np.negative, "has the right size and the wrong sign. Is a subtraction the "
                                   "wrong way round?"),
    "sign_dropped": (np.abs, "has the right size, but has lost its sign. It can be negative."),
    "square_root": (np.sqrt, "is the square root of the right one, as an RMSE is of an MSE, or an "
                             "SD of a variance."),
    "squared": (np.square, "is the square of the right one, as an MSE is of an RMSE, or a "
                           "variance of an SD."),
    "percentage": (lambda x: 100 * x, "is 100 times the right one."),
    "hundredth": (lambda x: x / 100, "is a hundredth of the right one."),
    "doubled": (lambda x: 2 * x, "is twice the right one."),
    "halved": (lambda x: x / 2, "is half the right one."),
    "complement": (lambda x: 1 - x, "is 1 minus the right one."),
    "reciprocal": (lambda x: 1 / x, "is 1 divided by the right one. Is a fraction upside down?"),
    "one_too_high": (lambda x: x + 1, "is too high by exactly 1."),
    "one_too_low": (lambda x: x - 1, "is too low by exactly 1."),
    "fraction_lost": (np.trunc, "has lost what follows the decimal point, as happens with `//`, "
                                "`int` or an array of whole numbers."),
    "rounded": (np.round, "is the right one rounded to a whole number. Leave it unrounded."),
}
_OF_LISTS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "reversed": (lambda x: x[::-1], "has the right values in reverse order."),
    "transposed": (np.transpose, "has the right values, with rows and columns exchanged."),
    "first_missing": (lambda x: x[1:], "lacks the first value. The others are right."),
    "last_missing": (lambda x: x[:-1], "lacks the last value. The others are right."),
    "first_only": (lambda x: x[0], "is only the first of the right values. Is `return` inside a "
                                   "loop?"),
    "last_only": (lambda x: x[-1], "is only the last of the right values. Keep every one."),
    "averaged": (np.mean, "is the mean of the right values. Give each of them."),
    "added_up": (np.sum, "is the sum of the right values. Give each of them."),
    "running_total": (np.cumsum, "is a running total of the right values. Start each afresh."),
}
# These go the other way: they turn the answer's result into the right one.
_REPAIRS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "not_averaged": (np.mean, "has several values, whose mean is the right result."),
    "not_added_up": (np.sum, "has several values, whose sum is the right result."),
    "extra_first": (lambda x: x[1:], "has one value too many at the start. The rest are right."),
    "extra_last": (lambda x: x[:-1], "has one value too many at the end. The rest are right."),
    "mask": (lambda x: np.flatnonzero(x) if x.dtype == bool else None,
             "is a mask of the right rows. `np.flatnonzero` turns it into row numbers."),
}
_OF_SIZE: dict[str, tuple[Callable[[int], float], str]] = {
    "times_n": (lambda n: n, "is n times the right one, where n is {n}, as a sum is n times a "
                             "mean."),
    "over_n": (lambda n: 1 / n, "is the right one divided by {n}, as a mean is of a sum."),
    "times_root_n": (lambda n: n**0.5, "is √n times the right one, where n is {n}."),
    "over_root_n": (lambda n: n**-0.5, "is the right one divided by √n, where n is {n}."),
    "n_minus_one": (lambda n: n / (n - 1), "is what comes of dividing by n − 1 in place of n, "
                                           "where n is {n}."),
    "n_for_n_minus_one": (lambda n: (n - 1) / n, "is (n − 1)/n of the right one, where n is {n}."),
    "n_minus_two": (lambda n: n / (n - 2), "is what comes of dividing by n − 2 in place of n, "
                                           "where n is {n}."),
    "n_plus_one": (lambda n: n / (n + 1), "is what comes of dividing by n + 1 in place of n, "
                                          "where n is {n}."),
    "sd_ddof_1": (lambda n: (n / (n - 1)) ** 0.5, "is √(n/(n − 1)) times the right one, where n "
                                                  "is {n}, as when an SD has `ddof=1` for 0."),
    "sd_ddof_0": (lambda n: (1 - 1 / n) ** 0.5, "is √((n − 1)/n) times the right one, where n is "
                                                "{n}, as when an SD lacks `ddof=1`."),
}
# fmt: on


def simple_change(results: Sequence[Any], calls: Sequence[Call], agree: Agree) -> Finding | None:
    """The first change that relates every result to the right one. Its words lack a subject."""
    for finding, holds in _relations(results, calls, agree):
        with (
            suppress(ArithmeticError, LookupError, TypeError, ValueError),
            np.errstate(all="ignore"),
        ):
            if all(holds(got, call) for got, call in zip(results, calls, strict=True)):
                return finding
    return None


def in_another_order(got: Any, expected: Any) -> bool:
    """
    >>> in_another_order([[2, 1], "a"], ["a", [1, 2]]), in_another_order([1, "b"], [1, "a"])
    (True, False)
    """

    def in_order(value: Any) -> list[Any]:
        if not isinstance(value, list):
            return [value]
        leaves = (leaf for item in value for leaf in in_order(item))
        return sorted(leaves, key=numbers_then_text)

    both_lists = isinstance(got, list) and isinstance(expected, list)
    return both_lists and same(in_order(got), in_order(expected), 1e-6)


def _relations(
    results: Sequence[Any], calls: Sequence[Call], agree: Agree
) -> Iterator[tuple[Finding, Callable[[Any, Call], bool]]]:
    """Each relation is tested before the next is made, so it may use the loop's variables."""
    # ruff: disable[B023]

    def equal(got: Any, changed: Any) -> bool:
        changed = to_plain(changed)
        return changed is not None and is_finite(changed) and agree(got, changed)

    def right(call: Call) -> Any:
        return np.array(call.expected, dtype=float)

    if len(calls) > 1:
        yield Finding("zero", "is always 0."), lambda got, call: equal(got, 0 * right(call))
    lists = all(isinstance(call.expected, list) for call in calls)
    for name, (change, words) in (_OF_NUMBERS | (_OF_LISTS if lists else {})).items():
        yield Finding(name, words), lambda got, call: equal(got, change(right(call)))
    for name, (repair, words) in _REPAIRS.items():
        if any(isinstance(got, list) and len(got) > 1 for got in results):
            yield (
                Finding(name, words),
                lambda got, call: equal(call.expected, repair(np.array(got))),
            )
    for size in _sizes(calls[0].arguments):
        for name, (factor, words) in _OF_SIZE.items():
            yield (
                Finding(name, words.format(n=f"`{size}`")),
                lambda got, call: equal(got, right(call) * factor(_sizes(call.arguments)[size])),
            )
        yield (
            Finding("root_of_mean", f"is the right one divided by `{size}`, under a square root."),
            lambda got, call: equal(got, np.sqrt(right(call) / _sizes(call.arguments)[size])),
        )
    for used, needed in itertools.permutations(_sizes(calls[0].arguments), 2):
        words = f"is what comes of dividing by `{used}` where it needs `{needed}`."
        yield (
            Finding("wrong_divisor", words),
            lambda got, call: equal(
                got, right(call) * _sizes(call.arguments)[needed] / _sizes(call.arguments)[used]
            ),
        )
    yield (
        Finding("reordered", "has the right values in another order."),
        lambda got, call: in_another_order(got, call.expected) and len(got) == len(call.expected),
    )
    if lists and any(len(call.expected) > 2 for call in calls):
        yield (
            Finding("shifted_late", "is shifted: it starts at the second of the right values."),
            lambda got, call: equal(got[:-1], right(call)[1:]),
        )
        yield (
            Finding("shifted_early", "is shifted: the right values start in its second place."),
            lambda got, call: equal(got[1:], right(call)[:-1]),
        )
    for argument in calls[0].arguments:
        yield (
            Finding("argument_returned", f"is `{argument}`, just as it was given."),
            lambda got, call: equal(got, np.array(call.arguments[argument], dtype=float)),
        )

    # Some factor and some difference relate any two numbers, so these need several.
    rights = numbers_in([call.expected for call in calls])
    gots = [float(number) for number in numbers_in(list(results))]
    if len(set(rights)) > 2 and len(gots) == len(rights) and np.ptp(gots) > 1e-9:
        owners = [call for call in calls for _ in numbers_in(call.expected)]
        largest = int(np.argmax(np.abs(rights)))
        ratio, gap = gots[largest] / rights[largest], gots[largest] - rights[largest]
        yield (
            Finding("constant_factor", "has every value out by the same factor."),
            lambda got, call: equal(got, right(call) * ratio),
        )
        yield (
            Finding(
                "constant_gap",
                f"has every value too {'high' if gap > 0 else 'low'} by the same amount.",
            ),
            lambda got, call: equal(call.expected, np.array(got) - gap),
        )
        for size in _sizes(calls[0].arguments):
            share = ratio / (_sizes(owners[largest].arguments).get(size) or 1)
            yield (
                Finding(
                    "fixed_divisor", f"is what comes of dividing by a fixed number, not `{size}`."
                ),
                lambda got, call: equal(got, right(call) * share * _sizes(call.arguments)[size]),
            )
    # ruff: enable[B023]


def _sizes(arguments: Arguments) -> dict[str, int]:
    """The counts that a result may have been multiplied or divided by, as code."""
    sizes = {}
    for name, value in arguments.items():
        if isinstance(value, int | np.integer):
            sizes[name] = int(value)
        elif isinstance(value, list) or getattr(value, "shape", None):
            sizes[f"len({name})"] = len(value)
            if isinstance(value, np.ndarray) and value.ndim > 1:
                sizes[f"{name}.shape[1]"] = value.shape[1]
    return sizes
