"""Lesson 00, Getting started: exercises, votes and quiz."""

from typing import Any

import numpy as np

from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Guess

Piles = tuple[Any, Any]
_DEALS = [(30, 12, 5), (30, 12, 5), (30, 12, 6), (17, 13, 0)]  # n, k and seed


def average_miss(promised: Floats, actual: Floats) -> Any:
    misses = np.abs(actual - promised)
    return np.mean(misses)


def _probe_average_miss(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    promised = rng.uniform(15, 30, 6)
    late = rng.uniform(1, 3, 6) * [2, 2, -1, 2, -1, 2]
    return {
        "a mostly late evening": answer(promised, promised + late),
        "a mostly early evening": answer(promised[:4], promised[:4] - late[:4]),
        "misses that add up to zero": answer(np.array([20.0, 25, 18]), np.array([23.0, 22, 18])),
    }


AVERAGE_MISS = Exercise(
    name="average_miss",
    reference=average_miss,
    probe=_probe_average_miss,
    examples=["promised=np.array([10, 20, 15]), actual=np.array([17, 18, 15])"],
    clues={
        "": "Every delivery has one miss, early or late, and no miss is negative. The result is "
        "their mean."
    },
    section="Arithmetic on whole arrays",
    hints=[
        "Six minutes early should count as a miss of 6, not of -6.",
        "`np.abs` removes the signs. Use it on the differences, and take the mean afterwards.",
    ],
    mistakes=[
        mistake(
            "Early deliveries count as negative here, so they cancel the late ones. "
            "A miss in either direction should add to the score.",
            signs_cancel=lambda promised, actual: np.mean(actual - promised),
        ),
        mistake(
            "Subtracting in the other order reverses every sign, and early and late still cancel.",
            subtracted_the_other_way=lambda promised, actual: np.mean(promised - actual),
        ),
        mistake(
            "The sign is removed too late: the misses have already cancelled in the mean. Put "
            "`np.abs` inside `np.mean`.",
            dropped_the_sign_last=lambda promised, actual: np.abs(np.mean(actual - promised)),
        ),
        mistake(
            "This is the total of the misses. The task asks for their mean.",
            total_miss=lambda promised, actual: np.sum(np.abs(actual - promised)),
        ),
        mistake(
            "These are the right misses, one for each row. Now take their mean.",
            every_miss=lambda promised, actual: np.abs(actual - promised),
        ),
        mistake(
            "Squaring stops the cancelling, and lesson 01 will use it. But the result is no longer "
            "in minutes. Remove the signs instead.",
            squared_miss=lambda promised, actual: np.mean((actual - promised) ** 2),
        ),
    ],
)


def long_trip_time(km: Floats, minutes: Floats, limit: float) -> Any:
    long_trip_minutes = minutes[km > limit]
    return np.mean(long_trip_minutes)


def _probe_long_trips(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    def trips(*km: float) -> tuple[Floats, Floats]:
        shuffled = rng.permutation(km)
        return shuffled, 2 * shuffled + rng.uniform(0, 3, len(km))

    return {
        "a limit of 3 km": answer(*trips(0.5, 1, 3, 3, 3.5, 4, 7, 7, 9), 3),
        "a limit of 6 km": answer(*trips(1, 2.5, 4, 5.5, 6, 6.5, 8), 6),
        "a limit of 1.5 km": answer(*trips(0.5, 1.2, 1.5, 1.8, 2, 5), 1.5),
    }


LONG_TRIP_TIME = Exercise(
    name="long_trip_time",
    reference=long_trip_time,
    probe=_probe_long_trips,
    examples=["km=np.array([5, 2, 3, 8, 4]), minutes=np.array([14, 6, 9, 24, 10]), limit=3"],
    clues={
        "": "Print the times that you average. There should be one for each trip that is further "
        "than `limit`, and no others."
    },
    section="Picking out rows",
    hints=[
        "`km > limit` is a mask that is `True` for the long trips.",
        "Put the mask in square brackets after `minutes`, and take the mean of what is left.",
    ],
    mistakes=[
        mistake(
            "These are the right rows, but this is their mean distance. Use the mask on `minutes`.",
            averaged_distance=lambda km, minutes, limit: np.mean(km[km > limit]),
        ),
        mistake(
            "This is the mean of the mask, which is the share of trips that are long. Use the mask "
            "to select rows from `minutes`.",
            averaged_the_mask=lambda km, minutes, limit: np.mean(km > limit),
        ),
        mistake(
            "These are the short trips. Reverse the comparison.",
            short_trips=lambda km, minutes, limit: np.mean(minutes[km < limit]),
        ),
        mistake(
            "A trip of exactly `limit` km is not further than the limit: use `>`, not `>=`.",
            included_the_limit=lambda km, minutes, limit: np.mean(minutes[km >= limit]),
        ),
        mistake(
            "The limit is a distance, so compare it with `km`.",
            masked_on_minutes=lambda km, minutes, limit: np.mean(minutes[minutes > limit]),
        ),
        mistake(
            "These are the right times. Return their mean.",
            every_long_trip=lambda km, minutes, limit: minutes[km > limit],
        ),
        mistake(
            "This is the long trips' total time, divided by the number of all the trips. Take the "
            "mean of the long trips alone: a short trip should not count, even as a zero.",
            divided_by_all=lambda km, minutes, limit: np.mean(minutes * (km > limit)),
        ),
    ],
)


def deal(n: int, k: int, seed: int) -> Piles:
    order = np.random.default_rng(seed).permutation(n)
    return order[:k], order[k:]


def shuffled_twice(n: int, k: int, seed: int) -> Piles:
    rng = np.random.default_rng(seed)
    return rng.permutation(n)[:k], rng.permutation(n)[k:]


def unseeded(n: int, k: int, seed: int) -> Piles:
    order = np.random.default_rng().permutation(n)
    return order[:k], order[k:]


def skipped_a_row(n: int, k: int, seed: int) -> Piles:
    first, rest = deal(n, k, seed)
    return first, rest[1:]


def _fair_deal(deals: list[list[list[int]]]) -> dict[str, bool]:
    (first, rest), same_seed, other_seed, _ = deals
    dealt = [one + other for one, other in deals]
    sizes = [(len(one), len(other)) for one, other in deals]
    return {
        "piles of k and n - k rows": sizes == [(k, n - k) for n, k, _ in _DEALS],
        "dealing every row": all(
            set(rows) == set(range(n)) for rows, (n, _, _) in zip(dealt, _DEALS, strict=True)
        ),
        "dealing no row twice": all(len(set(rows)) == len(rows) for rows in dealt),
        # Too short a shuffle loses the last row number. A bad cut loses one at random.
        "skipping no row number": all(set(rows) == set(range(len(set(rows)))) for rows in dealt),
        "shuffling": set(first) != set(range(len(first))),
        "the same piles from the same seed": same_seed == [first, rest],
        "other piles from another seed": other_seed != [first, rest],
    }


DEAL = Exercise(
    name="deal",
    reference=deal,
    probe=lambda answer, rng: [answer(*given) for given in _DEALS],
    properties=_fair_deal,
    section="Chance that repeats",
    hints=[
        "Make a generator inside the function, with `np.random.default_rng(seed)`. Its "
        "`permutation(n)` gives the shuffled row numbers.",
        "Give that array a name, and cut it at `k` as `km[:2]` and `km[2:]` cut `km` at 2.",
    ],
    clues={
        "": "Return two arrays of row numbers: a slice of the first `k`, and a slice of the rest.",
        "piles of k and n - k rows": (
            "`deal(5, 2, 0)` should give 2 row numbers, and then the other 3."
        ),
        "dealing every row": (
            "Together, the piles of `deal(5, 2, 0)` should hold 0, 1, 2, 3 and 4, once each."
        ),
        "shuffling": (
            "The first pile holds the lowest row numbers. Shuffle all the rows before you cut."
        ),
        "the same piles from the same seed": (
            "Every random draw must come from a generator that the function makes from `seed`."
        ),
        "other piles from another seed": "The shuffle should depend on `seed`.",
    },
    mistakes=[
        mistake(
            "The first pile is just the first `k` rows. Cut the shuffled numbers: `permutation` "
            "returns them as a new array.",
            never_shuffled=lambda n, k, seed: (np.arange(k), np.arange(k, n)),
        ),
        Mistake(
            shuffled_twice,
            "Some rows appear twice, and some are missing. Both piles must come from a single "
            "`permutation(n)`, and their slices must not overlap. (`integers` and `choice` can "
            "draw a row twice.)",
        ),
        Mistake(
            unseeded,
            "The same seed gave different piles. The shuffle must come from a generator that the "
            "function makes from `seed`. Any other, such as the notebook's `rng` or "
            "`np.random.permutation`, gives new draws at every call.",
        ),
        mistake(
            "Every seed gives the same piles. Pass `seed` to the generator.",
            fixed_seed=lambda n, k, seed: deal(n, k, 1),
        ),
        Mistake(
            skipped_a_row,
            "The piles do not hold every row. The shuffle must have all of 0 to `n - 1`, and the "
            "two slices must meet: `[:k]` stops just before position `k`, and `[k:]` runs from "
            "there to the end.",
        ),
        mistake(
            "The shuffle has the wrong number of rows. `permutation(n)` already gives the row "
            "numbers 0 to `n - 1`.",
            shuffled_one_too_few=lambda n, k, seed: deal(n - 1, k, seed),
        ),
    ],
)

EXERCISES = [AVERAGE_MISS, LONG_TRIP_TIME, DEAL]

VOTES = [
    Guess(
        "highest_mean",
        "What will the highest of the 100 means be?",
        answer=22.3,
        close=(21.5, 23.5),
        unit="minutes",
        why="A mean of ten times varies less than one time does, but it still varies.",
    ),
]

QUIZ = [
    Question(
        "You open yesterday's notebook in JupyterLab, run a cell in the middle, and get a "
        "`NameError`. Why?",
        right=(
            "The cells above it have not been run today.",
            "The page keeps your text, but Python starts with an empty memory. Run from the top.",
        ),
        wrong={
            "You did not answer an earlier exercise.": "No later cell depends on your answers.",
            "The notebook was not saved properly.": (
                "Saving keeps the code and its output. It never keeps Python's memory."
            ),
        },
    ),
    Question(
        "`a = np.array([5, 6, 7, 8])`. What is in `a[:2] * 2`?",
        right=("10, 12", "`a[:2]` is rows 0 and 1, and each of them is doubled."),
        wrong={
            "10, 12, 14": "`a[:2]` stops just before row 2, so it has two numbers.",
            "5, 6, 5, 6": "A plain list would repeat itself. An array does arithmetic.",
            "14, 16": "That is `a[2:] * 2`, the rest of the array.",
        },
    ),
    Question(
        "`X` has shape (100, 3). What is `X[:, 0]`?",
        right=("The first column: 100 numbers", "Rows come first, and `:` takes all of them."),
        wrong={
            "The first row: 3 numbers": "That is `X[0]`, or `X[0, :]`.",
            "The first entry: 1 number": "That is `X[0, 0]`.",
        },
    ),
    Question(
        "You and a friend each draw ten delivery times with true mean 20, using different seeds. "
        "Your means are 19.1 and 20.8. What should you conclude?",
        right=(
            "Nothing is wrong: means of ten draws vary.",
            "Each is partly chance. With thousands of draws, both would be very close to 20.",
        ),
        wrong={
            "Your friend's seed is the more accurate one.": (
                "No seed is better than another. It only decides which draws you get."
            ),
            "One of you may have a mistake in the code.": (
                "Right code gives different draws from different seeds, and so different means."
            ),
        },
    ),
]
