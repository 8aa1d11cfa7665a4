"""A stratified split. The forms differ in how many rows of each label are held out."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

RULES = {
    "nearest": "hold out `round(count * test_fraction)`, chosen at random.",
    "at least the share": "hold out the fewest that make up **at least** the share\n"
    "  `test_fraction` of them, chosen at random.",
    "at least two": "hold out `round(count * test_fraction)`, chosen at random, but\n"
    "  **never fewer than two**. Every label has at least three rows.",
    "as the rarest": "hold out `round(rarest * test_fraction)`, chosen at random, where\n"
    "  `rarest` is the count of the **rarest** label. So every label is tested equally often.",
    "rare ones train": "hold out `round(count * test_fraction)`, chosen at random. But a\n"
    "  label with **fewer than six** rows cannot spare any, so hold out none of those.",
    "capped": "hold out `round(count * test_fraction)`, chosen at random, but\n"
    "  **never more** than the number of rows that the rarest label has in all.",
}
# For feedback: each label's rows, and how many of them a fraction of 0.25 holds out.
WORKED = {
    "nearest": ([8, 1, 7, 9], [2, 0, 2, 2]),
    "at least the share": ([8, 1, 7, 9], [2, 1, 2, 3]),
    "at least two": ([12, 3, 15, 13], [3, 2, 4, 3]),
    "as the rarest": ([12, 7, 9, 20], [2, 2, 2, 2]),
    "rare ones train": ([5, 6, 11, 9], [0, 2, 3, 2]),
    "capped": ([21, 3, 7, 9], [3, 1, 2, 2]),
}


class Form(Choices):
    rule: str = "nearest"


FORMS = [Form(rule=rule) for rule in RULES if rule != "nearest"]


def question(form: Form) -> str:
    return f"""
A courier firm runs electric vans. Heating the cab in winter and cooling it in summer both drain the
battery, so the dispatcher wants to predict a trip's energy use from the weather forecast.

You have a simulated log of 60 trips, in two NumPy arrays: `temperature` outside, in °C, and
`energy` used, in kWh per 100 km. The log lists the coldest trip first and the hottest last. There
are no other trips to test on. Add cells of your own if you want to plot it or try things out.

## The test-set method

### Task 1: a fair share of every kind of row (3 points)

The firm's other logs label each trip, for instance as `"dry"` or `"snow"`. Snow is rare, and a
plain random split can put all of it on one side.

Write `stratified_split(labels, test_fraction, seed)`. `labels` is a NumPy array with one label for
each row. Labels may be text or numbers, and there may be any number of different ones.

- Of the `count` rows that share a label, {RULES[form.rule]}
  All other rows are for training.
- The same `seed` must give the same split, and another seed must draw afresh.
- Return `train, test`: two arrays or lists of **row numbers**, each in any order.

Use NumPy, without `cl.HoldOut` or scikit-learn. `np.unique(labels)` gives the different labels, and
`np.flatnonzero(labels == label)` gives the numbers of the rows that have one of them.
"""


def solution(form: Form, labels: Any, test_fraction: float, seed: int) -> Any:
    rng = np.random.default_rng(seed)
    if form.rule in ("as the rarest", "capped"):
        rarest = min(np.sum(labels == label) for label in np.unique(labels))
    train, test = [], []  # type: ignore[var-annotated]
    for label in np.unique(labels):
        rows = rng.permutation(np.flatnonzero(labels == label))
        if form.rule == "at least the share":
            size = int(np.ceil(len(rows) * test_fraction))
        elif form.rule == "at least two":
            size = max(2, round(len(rows) * test_fraction))
        elif form.rule == "as the rarest":
            size = round(rarest * test_fraction)
        elif form.rule == "rare ones train":
            size = round(len(rows) * test_fraction) if len(rows) >= 6 else 0
        elif form.rule == "capped":
            size = min(rarest, round(len(rows) * test_fraction))
        else:
            size = round(len(rows) * test_fraction)
        test.extend(rows[:size])
        train.extend(rows[size:])
    return train, test


def visible(form: Form) -> Task:
    if form.private:
        return Task(
            "stratified_split",
            points=3,
            # 27 dry trips, then five in snow. For each of three seeds, the numbers of training
            # rows, of test rows, and of snowy test rows.
            example=lambda f: [
                [len(train), len(test), sum(row >= 27 for row in test)]
                for train, test in (f(np.repeat(["dry", "snow"], [27, 5]), 0.25, s) for s in range(3))
            ],
            gives=...,
        )  # fmt: skip
    return Task(
        "stratified_split",
        points=3,
        # Eight dry trips, then four in snow. For each of five seeds, the numbers of training rows,
        # of test rows, and of snowy test rows.
        example=lambda f: [
            [len(train), len(test), sum(row >= 8 for row in test)]
            for train, test in (f(np.repeat(["dry", "snow"], [8, 4]), 0.25, seed) for seed in range(5))
        ],
        gives=[[9, 3, 1]] * 5,
    )  # fmt: skip


def hidden(form: Form, student_id: str) -> cl.Exercise:
    def split(labels: Any, fraction: float, seed: int | None, whole: Any = None) -> Any:
        kinds, counts = np.unique(labels, return_counts=True)
        if whole is None:
            whole = np.ceil if form.rule == "at least the share" else np.round
        sizes = whole(counts * fraction).astype(int)
        if form.rule == "at least two":
            sizes[sizes < 2] = 2
        elif form.rule == "as the rarest":
            sizes[:] = sizes.min()
        elif form.rule == "rare ones train":
            sizes[counts < 6] = 0
        elif form.rule == "capped":
            sizes = sizes.clip(max=counts.min())
        order = np.random.default_rng(seed).permutation(len(labels))
        held = np.zeros(len(labels), dtype=bool)
        for kind, size in zip(kinds, sizes, strict=True):
            held[order[labels[order] == kind][:size]] = True
        return np.flatnonzero(~held), np.flatnonzero(held)

    def reference(labels: Any, test_fraction: float, seed: int) -> Any:
        return split(labels, test_fraction, seed)

    def ignored_labels(labels: Any, test_fraction: float, seed: int) -> Any:
        order = np.random.default_rng(seed).permutation(len(labels))
        size = round(len(labels) * test_fraction)
        return order[size:], order[:size]

    def never_shuffled(labels: Any, test_fraction: float, seed: int) -> Any:
        return split(labels, test_fraction, 0)

    def unseeded(labels: Any, test_fraction: float, seed: int) -> Any:
        return split(labels, test_fraction, None)

    def sides_swapped(labels: Any, test_fraction: float, seed: int) -> Any:
        return split(labels, test_fraction, seed)[::-1]

    def rounded_down(labels: Any, test_fraction: float, seed: int) -> Any:
        return split(labels, test_fraction, seed, np.floor)

    def numbered_within_label(labels: Any, test_fraction: float, seed: int) -> Any:
        within = np.array([np.sum(labels[:row] == label) for row, label in enumerate(labels)])
        return [within[side] for side in split(labels, test_fraction, seed)]

    others = []
    if form.rule != "at least the share":

        def rounded_up(labels: Any, test_fraction: float, seed: int) -> Any:
            return split(labels, test_fraction, seed, np.ceil)

        message = "The number held out was rounded up. `round` takes the nearest whole number."
        others.append(cl.Mistake(rounded_up, message, credit=0.5))

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        def tried(kinds: Any, counts: Any, fraction: float) -> Any:
            labels = rng.permutation(np.repeat(kinds, counts))
            return [labels, [answer(labels.copy(), fraction, seed) for seed in (0, 0, 1, 2, 3)]]

        # Some shares are whole numbers of rows, and one rounds to none. None is halfway.
        return {
            "text labels": [tried(["dry", "snow", "hail", "fog", "wind"], [43, 17, 3, 8, 5], 0.25)],
            "numbered labels": [
                tried([2, 5, 7, 8, 11], [23, 6, 33, 10, 16], 0.375),
                tried([0, 1], [9 if form.rule == "as the rarest" else 3, 46], 0.125),
            ],
        }

    def described(labels: Any, splits: Any) -> str:
        if any(sorted(train + test) != list(range(len(labels))) for train, test in splits):
            return "not every row once"
        held = {tuple(sorted(labels[int(row)] for row in test)) for _, test in splits}
        if len(held) > 1:
            return "the shares depend on the seed"
        tests = [frozenset(test) for _, test in splits]
        return f"{held}, repeatable: {tests[0] == tests[1]}, random: {len(set(tests)) > 1}"

    return cl.Exercise(
        name="stratified_split",
        reference=reference,
        probe=probe,
        properties=lambda results: {
            case: [described(*each) for each in found] for case, found in results.items()
        },
        forbids=("HoldOut", "train_test_split", "StratifiedShuffleSplit", "StratifiedKFold"),
        section="Lesson 07: A rare spike",
        clues={
            "": f"With a fraction of 0.25, `np.repeat([2, 5, 7, 8], {WORKED[form.rule][0]})` "
            f"should have {WORKED[form.rule][1]} test rows of its four labels. So should text "
            "labels, in any order. Each row number must be returned once, and the split must "
            "change with the seed (0 is one too), and only then.",
        },
        mistakes=[
            cl.Mistake(
                ignored_labels,
                "The number of test rows with each label is left to chance. Shuffle and cut each "
                "label's rows separately, then join the pieces.",
            ),
            cl.Mistake(
                never_shuffled,
                "The shares are right, but every seed gives the same split. Shuffle each label's "
                "rows with a generator made from `seed`.",
                credit=0.5,
            ),
            cl.Mistake(
                unseeded,
                "The shares are right, but the same seed gives different splits. Draw from "
                "`np.random.default_rng(seed)`.",
                credit=0.7,
            ),
            cl.Mistake(
                sides_swapped,
                "The sides are swapped. `test_fraction` is the share held out, and the training "
                "rows are returned first.",
                credit=0.7,
            ),
            cl.Mistake(
                numbered_within_label,
                "The two sides together do not hold each row number exactly once. Return row "
                "numbers of the whole table (not labels, True/False, or positions within one "
                "label), draw without replacement, and put every other row in `train`.",
            ),
            cl.Mistake(
                rounded_down,
                "The number held out was rounded down, as `int` and `//` do, so some labels are "
                "a test row short.",
                credit=0.5,
            ),
            *others,
        ],
    )
