"""How often a small test misleads. The forms differ in how boxes are made, and in the score."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

BOXES = {
    "cut": "Cut the rows, in order, into boxes of `size` rows, leaving out any at the end that do "
    "not fill a box.",
    "sliding": "Take **every run** of `size` neighbouring rows as a box, so that boxes overlap: the "
    "first starts at row 0, the next at row 1, and the last ends at the last row.",
    "dealt": "There are `len(y) // size` boxes. **Deal** the rows into them like cards (row 0 to the "
    "first box, row 1 to the second, and round again after the last) until each has `size` rows. "
    "Leave out any rows that remain.",
    "latest": "Leave out as few rows **from the start** as you must, so that the rest fill boxes of "
    "`size` rows exactly. Cut the rest, in order, into such boxes.",
}
# For feedback: the boxes of two that seven rows make.
PAIRS = {
    "cut": [[0, 1], [2, 3], [4, 5]],
    "sliding": [[0, 1], [1, 2], [2, 3], [3, 4], [4, 5], [5, 6]],
    "dealt": [[0, 3], [1, 4], [2, 5]],
    "latest": [[1, 2], [3, 4], [5, 6]],
}


class Form(Choices):
    boxes: str = "cut"
    score: str = "MSE"


FORMS = [
    *(Form(boxes=boxes, score=score) for boxes in ("sliding", "dealt") for score in ("MSE", "MAE")),
    Form(boxes="latest", score="MAE"),
]


def question(form: Form) -> str:
    score = "**mean absolute error** (MAE)" if form.score == "MAE" else "MSE"
    return f"""
## Task 6: how often does the worse model win? (3 points)

The factory compares models on small boxes of test tiles. To show how far that can be trusted, you have two
models' predictions for one long run of test tiles.

Write `upset_rate(y, first, second, size)`. The first three arguments are NumPy arrays of equal length: the
measured strengths, and each model's predictions. The *worse* model is the one with the higher {score} on **all**
the rows, and it may be either of the two.

{BOXES[form.boxes]} Return the
share of boxes, from 0 to 1, in which the worse model has the lower {form.score}. You may assume that there are no ties.
"""


def solution(form: Form, y: Any, first: Any, second: Any, size: Any) -> Any:
    score = cl.mae if form.score == "MAE" else cl.mse
    better, worse = (second, first) if score(y, first) > score(y, second) else (first, second)
    if form.boxes == "sliding":
        boxes = [slice(start, start + size) for start in range(len(y) - size + 1)]
    elif form.boxes == "dealt":
        count = len(y) // size
        boxes = [slice(start, count * size, count) for start in range(count)]
    elif form.boxes == "latest":
        boxes = [slice(start, start + size) for start in range(len(y) % size, len(y), size)]
    else:
        boxes = [slice(start, start + size) for start in range(0, len(y) - size + 1, size)]
    return np.mean([score(y[box], worse[box]) < score(y[box], better[box]) for box in boxes])


def visible(form: Form) -> Task:
    if form.private:

        def example(f: Any) -> Any:
            """The same two models, in either order: in boxes of two, and then of three."""
            steady, uneven = (
                np.ones(11),
                np.array([0.8, 0.4, 0.1, 1.3, 1.2, 2.4, 1.1, 0.6, 1.1, 0.5, 0.5]),
            )
            return [f(np.zeros(11), steady, uneven, 2), f(np.zeros(11), uneven, steady, 3)]

        return Task("upset_rate", points=3, example=example, gives=...)
    return Task(
        "upset_rate",
        points=3,
        # The same two models, in either order: in boxes of two, and then in boxes of three.
        example=lambda f: [
            f(np.zeros(10), np.ones(10), np.array([2.0, 2, 2, 0, 0, 1, 3, 1, 2, 2]), 2),
            f(np.zeros(10), np.array([2.0, 2, 2, 0, 0, 1, 3, 1, 2, 2]), np.ones(10), 3),
        ],
        gives=[0.2, 0.3333],
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    def gaps(y: Any, first: Any, second: Any) -> Any:
        if form.score == "MAE":
            return abs(y - first) - abs(y - second)
        return (y - first) ** 2 - (y - second) ** 2

    def by_box(gap: Any, size: Any) -> Any:
        if form.boxes == "sliding":
            return np.convolve(gap, np.ones(size), "valid")
        filled = len(gap) // size * size
        if form.boxes == "dealt":
            return gap[:filled].reshape(size, -1).sum(axis=0)
        if form.boxes == "latest":
            return gap[-filled:].reshape(-1, size).sum(axis=1)
        return gap[:filled].reshape(-1, size).sum(axis=1)

    def upsets(y: Any, first: Any, second: Any, size: Any) -> Any:
        gap = gaps(y, first, second)
        return by_box(gap, size) * gap.sum() < 0

    def reference(y: Any, first: Any, second: Any, size: Any) -> Any:
        return upsets(y, first, second, size).mean()

    def second_assumed_worse(y: Any, first: Any, second: Any, size: Any) -> Any:
        return np.mean(by_box(gaps(y, first, second), size) > 0)

    def first_assumed_worse(y: Any, first: Any, second: Any, size: Any) -> Any:
        return np.mean(by_box(gaps(y, first, second), size) < 0)

    def counted_the_better(y: Any, first: Any, second: Any, size: Any) -> Any:
        return 1 - reference(y, first, second, size)

    def count_not_share(y: Any, first: Any, second: Any, size: Any) -> Any:
        return upsets(y, first, second, size).sum()

    others: list[cl.Mistake] = []
    if form.boxes == "sliding":

        def lost_the_last_run(y: Any, first: Any, second: Any, size: Any) -> Any:
            return upsets(y, first, second, size)[:-1].mean()

        message = "The last box, which ends at the last row, is missed."
        others.append(cl.Mistake(lost_the_last_run, message, credit=2 / 3))
    elif form.boxes == "cut":

        def kept_the_leftovers(y: Any, first: Any, second: Any, size: Any) -> Any:
            gap = gaps(y, first, second)
            return np.mean(np.add.reduceat(gap, range(0, len(y), size)) * gap.sum() < 0)

        def lost_the_last_box(y: Any, first: Any, second: Any, size: Any) -> Any:
            return upsets(y, first, second, size)[: (len(y) - 1) // size].mean()

        message = "When the rows divide exactly, the last full box is missed."
        others.append(cl.Mistake(lost_the_last_box, message, credit=2 / 3))
        message = "The rows left over were scored as a short box."
        others.append(cl.Mistake(kept_the_leftovers, message))

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        def rates(size: Any, spare: Any, first_sd: Any, second_sd: Any) -> Any:
            # Several runs, since two ways of counting can give the same share by chance.
            runs = [rng.normal(50, 5, boxes * size + spare) for boxes in (97, 101, 103)]
            return [
                answer(y, rng.normal(y, first_sd), rng.normal(y, second_sd), size) for y in runs
            ]

        def with_a_blunder(size: Any, miss: Any, by_the_first: Any) -> Any:
            """One model is the closer, but for one miss in a row that may be left over."""
            y = rng.normal(50, 5, 299 + size)
            close, loose = rng.normal(y, 2), rng.normal(y, 2.8)
            close[0 if form.boxes == "latest" else -1] += miss
            return answer(y, close, loose, size) if by_the_first else answer(y, loose, close, size)

        # A miss of 70 makes the closer model the worse by MSE but not by MAE. One of 900 does both.
        return {
            "the second model is worse": [
                *rates(3, 0, 2, 2.8),
                with_a_blunder(1, 70, form.score == "MAE"),
            ],
            "the first model is worse": rates(4, 0, 2.8, 2),
            "rows are left over": [
                *rates(5, 4, 2, 2.8),
                with_a_blunder(5, 900, False),
                # In short runs, the rows left over could tip most boxes.
                *(answer(*rng.normal(50, 2, (3, 17)), 6) for _ in range(20)),
            ],
        }

    return cl.Exercise(
        name="upset_rate",
        reference=reference,
        probe=probe,
        section="Lesson 06: Test-data variation",
        examples=[
            "np.full(7, 10.0), np.full(7, 12.1), np.array([10.0, 11, 15, 9, 7, 11, 14]), 2",
            "np.full(7, 10.0), np.full(7, 12.1), np.array([11.0, 14, 8, 9, 14, 11, 11]), 2",
            "np.full(8, 10.0), np.array([9.0, 10, 13, 7, 9, 7, 10, 15]), np.full(8, 12.1), 2",
            "np.full(7, 10.0), np.full(7, 12.1), np.array([8.0, 10, 8, 7, 9, 13, 9]), 2",
            "np.full(8, 10.0), np.full(8, 12.1), np.array([15.0, 10, 11, 8, 7, 10, 12, 10]), 2",
            "np.full(8, 10.0), np.array([13.0, 10, 11, 6, 11, 10, 12, 15]), np.full(8, 12.1), 3",
        ],
        clues={
            "": f"Find the worse model once, by its {form.score} on every row. Then list each "
            f"box's row numbers, and the two models' {form.score}s in it. Seven rows with `size` "
            f"2 should make the boxes {PAIRS[form.boxes]}, and the share is out of that many.",
        },
        mistakes=[
            cl.Mistake(
                second_assumed_worse,
                "This assumes that the second model is the worse. Find out from all the rows.",
            ),
            cl.Mistake(
                first_assumed_worse,
                "This assumes that the first model is the worse. Find out from all the rows.",
            ),
            cl.Mistake(
                counted_the_better,
                "This is the share of boxes that the better model wins.",
                credit=0.5,
            ),
            cl.Mistake(
                count_not_share,
                "This counts the upsets. Divide by the number of boxes.",
                credit=0.75,
            ),
            *others,
        ],
    )
