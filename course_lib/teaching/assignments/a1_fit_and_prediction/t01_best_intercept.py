"""The best intercept for a given slope. The forms differ in the line, and in whose misses count."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

LINE = r"the line $\hat y = b_0 + \text{slope} \times x$ the smallest RSS"
AIMS = {
    "plain": f"{LINE} on these rows",
    "larger": f"{LINE} on the **larger flats**: the rows whose `x` is at least the mean of `x`",
    "twice": f"{LINE}, when each row whose `x` is above the mean of `x` **counts twice**, as if it "
    "were listed twice",
    "extra": r"the line $\hat y = b_0 + \text{slope} \times (x - m)$ the smallest RSS on these "
    "rows. Here $m$ is the smallest `x`, so only a flat's **extra** area is charged for",
    "capped": r"the rule $\hat y = b_0 + \text{slope} \times \min(x, m)$ the smallest RSS on these "
    "rows. Here $m$ is the mean of `x`, so area **beyond the average is free**. `np.minimum` "
    "takes the smaller of two values, row by row",
    "fee": r"the line $\hat y = 1.2 \times (b_0 + \text{slope} \times x)$ the smallest RSS on "
    "these rows. The 1.2 adds the agency's **fee**, which every `y` includes",
}


class Form(Choices):
    aim: str = "plain"


FORMS = [Form(aim=aim) for aim in AIMS if aim != "plain"]


def question(form: Form) -> str:
    return f"""
## Task 1: when the slope is given (2 points)

Head office insists on a fixed price for each square metre, so your branch may choose only the intercept of its line.

Write `best_intercept(slope, x, y)`. `slope` is a number, and `x` and `y` are arrays of the same length. Return the one number $b_0$ that gives {AIMS[form.aim]}. You need no search: think about what is left of each `y` once the slope has done its part.
"""


def solution(form: Form, slope: Any, x: Any, y: Any) -> Any:
    if form.aim == "larger":
        return np.mean((y - slope * x)[x >= x.mean()])
    if form.aim == "twice":
        left = y - slope * x
        return np.mean(np.concatenate([left, left[x > x.mean()]]))
    if form.aim == "extra":
        return np.mean(y - slope * (x - x.min()))
    if form.aim == "capped":
        return np.mean(y - slope * np.minimum(x, x.mean()))
    if form.aim == "fee":
        return np.mean(y / 1.2 - slope * x)
    return np.mean(y - slope * x)


def visible(form: Form) -> Task:
    if form.private:
        return Task(
            "best_intercept",
            points=2,
            example=lambda f: f(
                10, np.array([40.0, 45, 60, 70, 80]), np.array([700.0, 820, 970, 990, 1290])
            ),
            gives=...,
        )
    return Task(
        "best_intercept",
        points=2,
        example=lambda f: f(10, np.array([40.0, 50.0, 60.0]), np.array([700.0, 820.0, 970.0])),
        gives=330.0,
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.teaching.plain import brief

    def left_over(slope: Any, x: Any, y: Any) -> Any:
        if form.aim == "larger":
            x, y = x[x >= np.mean(x)], y[x >= np.mean(x)]
        elif form.aim == "twice":
            x, y = (np.repeat(column, 1 + (x > np.mean(x))) for column in (x, y))
        elif form.aim == "extra":
            x = x - min(x)
        elif form.aim == "capped":
            x = x.clip(max=np.mean(x))
        elif form.aim == "fee":
            y = y * 5 / 6
        return y - x * slope

    def reference(slope: Any, x: Any, y: Any) -> Any:
        return left_over(slope, x, y).mean()

    def fitted_the_slope_too(slope: Any, x: Any, y: Any) -> Any:
        return cl.Linear().fit(x, y).intercept_

    def mean_of_y(slope: Any, x: Any, y: Any) -> Any:
        return np.mean(y)

    def median_left_over(slope: Any, x: Any, y: Any) -> Any:
        return np.median(left_over(slope, x, y))

    def sign_reversed(slope: Any, x: Any, y: Any) -> Any:
        return -reference(slope, x, y)

    def summed(slope: Any, x: Any, y: Any) -> Any:
        return left_over(slope, x, y).sum()

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        def flats(n: Any) -> Any:
            area = rng.uniform(35, 100, n)
            return area, 600 + 12 * area + rng.normal(0, 100, n)

        # Two flats are exactly at the mean area, and two tie for the smallest.
        area = rng.integers(60, 80) + rng.permutation([-17.0, -17, -4, 0, 0, 2, 3, 9, 24])
        rent = 600 + 12 * area + rng.normal(0, 100, len(area))
        return {
            "a rising line": [
                answer(rng.uniform(4, 8), *flats(15)),
                answer(5.5, area, rent),
                # So steep that most of what is left is below zero.
                answer(rng.uniform(90, 110), *flats(18)),
            ],
            "a falling line": answer(rng.uniform(-8, -4), *flats(20)),
        }

    def clue() -> Any:
        x, y = [3, 1, 8, 4, 5, 3], [9, 7, 30, 18, 13, 19]
        left = brief(left_over(2.0, np.array(x), np.array(y)).tolist(), 12)
        return (
            "The intercept is a mean of what is left once the slope has done its part. With slope "
            f"2, `x` = {x} and `y` = {y}, it is the mean of {left}."
        )

    return cl.Exercise(
        name="best_intercept",
        reference=reference,
        probe=probe,
        section="Lesson 01: Least squares",
        examples=[
            "2, np.array([3.0, 1, 8, 4, 5, 3]), np.array([9.0, 7, 30, 18, 13, 19])",
            "-0.5, np.array([5.0, 1, 2]), np.array([4.0, 9, 6])",
            "10, np.array([3.0, 1, 8, 4]), np.array([9.0, 17, 30, 18])",
        ],
        clues={"": clue()},
        mistakes=[
            cl.Mistake(
                fitted_the_slope_too,
                "This intercept goes with the least squares slope. Use the slope that is given.",
            ),
            cl.Mistake(
                mean_of_y,
                "This is the mean of `y`, whatever the slope. The slope's part must count too.",
            ),
            cl.Mistake(
                median_left_over,
                "The median makes the absolute misses smallest. For squared misses it is the mean.",
                credit=0.5,
            ),
            cl.Mistake(
                sign_reversed,
                "The sign is reversed: subtract the slope's part from `y`.",
                credit=0.5,
            ),
            cl.Mistake(
                summed,
                "This adds up what is left of each `y`. The intercept is the mean.",
                credit=0.25,
            ),
        ],
    )
