"""A learning curve. The forms differ in the rows that each fit uses, and in the score."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

SCORES = {
    "MSE": "",
    "MAE": " MAE is the mean absolute error.",
    "relative MSE": " A **relative MSE** is the model's MSE divided by the baseline's on the same "
    "rows. The baseline predicts the mean of the `n` targets that the model was fitted to.",
    "percentage error": " The **percentage error** is the mean, over the rows, of the size of the "
    "miss as a percentage of that row's target.",
    "bad-miss RMSE": " The **bad-miss RMSE** is the root of the mean of the three largest squared "
    "errors. Every `n` is at least three.",
}


class Form(Choices):
    end: str = "first"
    score: str = "MSE"

    @property
    def easiest_degree(self) -> int:
        """At degree 0 the model is the baseline, so every relative MSE is 1."""
        return int(self.score == "relative MSE")


FORMS = [
    Form(end="last", score="MAE"),
    Form(end="last", score="relative MSE"),
    Form(end="first", score="relative MSE"),
    Form(end="last", score="percentage error"),
    Form(end="first", score="bad-miss RMSE"),
]


def question(form: Form) -> str:
    return f"""
## Task 1: would more tiles help? (2 points)

Testing a tile destroys it, so the factory wants a learning curve from the tiles it already has.

Write `learning_curve(degree, x, y, x_test, y_test, sizes)`. For each `n` in the list `sizes`, fit a
polynomial of that degree to the **{form.end} `n`** rows of `x` and `y`. Record its training {form.score}, and its {form.score} on
all the test rows. The four data arguments are NumPy arrays.{SCORES[form.score]}

Return two lists or arrays, each with one number per size: the training {form.score}s, then the test {form.score}s.
"""


def solution(form: Form, degree: Any, x: Any, y: Any, x_test: Any, y_test: Any, sizes: Any) -> Any:
    training, test = [], []  # type: ignore[var-annotated]
    for n in sizes:
        x_used, y_used = (x[-n:], y[-n:]) if form.end == "last" else (x[:n], y[:n])
        model = cl.Polynomial(degree).fit(x_used, y_used)
        for scores, hours, strength in [(training, x_used, y_used), (test, x_test, y_test)]:
            misses = strength - model.predict(hours)
            if form.score == "MAE":
                scores.append(np.mean(np.abs(misses)))
            elif form.score == "relative MSE":
                scores.append(np.mean(misses**2) / np.mean((strength - y_used.mean()) ** 2))
            elif form.score == "percentage error":
                scores.append(np.mean(100 * np.abs(misses) / strength))
            elif form.score == "bad-miss RMSE":
                scores.append(np.sqrt(np.mean(np.sort(misses**2)[-3:])))
            else:
                scores.append(np.mean(misses**2))
    return training, test


def visible(form: Form) -> Task:
    if form.private:
        return Task(
            "learning_curve",
            points=2,
            example=lambda f: f(
                1,
                np.arange(5),
                np.array([2, 6, 5, 11, 9]),
                np.arange(5),
                np.array([3, 4, 8, 7, 14]),
                [3, 4, 5],
            ),
            gives=...,
        )
    return Task(
        "learning_curve",
        points=2,
        example=lambda f: f(
            0, np.arange(3), np.array([1, 3, 8]), np.arange(3), np.array([2, 6, 7]), [2, 3]
        ),
        gives=[[1.0, 8.667], [13.667, 5.667]],
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.teaching.plain import brief

    def used(n: Any, *columns: Any) -> Any:
        return [
            column[len(column) - n :] if form.end == "last" else column[:n] for column in columns
        ]

    def scores(degree: Any, fitted_to: Any, *scored_on: Any) -> Any:
        found = []
        for x, y in scored_on:
            misses = abs(np.polyval(np.polyfit(*fitted_to, degree), x) - y)  # type: ignore[call-overload]
            if form.score == "MAE":
                found.append(misses.mean())
            elif form.score == "relative MSE":
                found.append(sum(misses**2) / sum((y - np.mean(fitted_to[1])) ** 2))
            elif form.score == "percentage error":
                found.append(np.mean(misses / y) * 100)
            elif form.score == "bad-miss RMSE":
                found.append(np.linalg.norm(sorted(misses)[-3:]) / 3**0.5)
            else:
                found.append(misses @ misses / len(y))
        return found

    def pair_per_size(degree: Any, x: Any, y: Any, x_test: Any, y_test: Any, sizes: Any) -> Any:
        return [scores(degree, used(n, x, y), used(n, x, y), (x_test, y_test)) for n in sizes]

    def reference(degree: Any, x: Any, y: Any, x_test: Any, y_test: Any, sizes: Any) -> Any:
        return np.transpose(pair_per_size(degree, x, y, x_test, y_test, sizes))

    def scored_unused_rows(
        degree: Any, x: Any, y: Any, x_test: Any, y_test: Any, sizes: Any
    ) -> Any:
        return np.transpose(
            [scores(degree, used(n, x, y), (x, y), (x_test, y_test)) for n in sizes]
        )

    def fitted_every_row(degree: Any, x: Any, y: Any, x_test: Any, y_test: Any, sizes: Any) -> Any:
        return np.transpose(
            [scores(degree, (x, y), used(n, x, y), (x_test, y_test)) for n in sizes]
        )

    def cut_the_test_rows(degree: Any, x: Any, y: Any, x_test: Any, y_test: Any, sizes: Any) -> Any:
        cut = [(used(n, x, y), used(min(n, len(y_test)), x_test, y_test)) for n in sizes]
        return np.transpose([scores(degree, training, training, test) for training, test in cut])

    def swapped(degree: Any, x: Any, y: Any, x_test: Any, y_test: Any, sizes: Any) -> Any:
        return reference(degree, x, y, x_test, y_test, sizes)[::-1]

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        def case(degree: Any, n: Any, n_test: Any, sizes: Any) -> Any:
            x = rng.uniform(2, 14, n + n_test)
            y = 50 + 8 * np.sin(x / 2) + rng.normal(0, 2, len(x))
            return answer(degree, x[:n], y[:n], x[n:], y[n:], sizes)

        # Whole numbers, each tile twice, so that misses tie.
        hours = np.repeat(rng.permutation(12)[:8] + 2, 2)
        strength = np.repeat(rng.permutation(20)[:8] + 40, 2)
        twins = answer(1, hours[:12], strength[:12], hours[12:], strength[12:], [8, 12])
        return {
            "degree 1": [case(1, 40, 30, [5, 12, 40]), twins],
            "degree 2": case(2, 33, 45, [20, 9, 30]),
            "degree 3": case(3, 45, 25, [10, 15, 25, 35]),
        }

    def clue() -> Any:
        targets = [2, 6, 4, 12, 11]
        x, y = used(4, np.arange(5), np.array(targets))
        line = brief(np.polyval(np.polyfit(x, y, 1), x).tolist())
        (score,) = scores(1, (x, y), (x, y))
        words = (
            "Give the training scores and then the test scores, in the order of `sizes`. With "
            f"`x` = [0, 1, 2, 3, 4], `y` = {targets} and n = 4, a line should be fitted to the "
            f"targets {y.tolist()}, predict {line} for them, and score {brief(score)} there."
        )
        if form.score == "relative MSE":
            words += (
                f" Its baseline predicts {brief(y.mean())} for training and test rows alike, and "
                "is scored on the same rows as the line."
            )
        return words

    return cl.Exercise(
        name="learning_curve",
        reference=reference,
        probe=probe,
        examples=[
            f"{form.easiest_degree}, np.arange(5.0), np.array([2.0, 6, 4, 12, 11]), "
            "np.arange(4.0), np.array([3.0, 5, 8, 10]), [4, 3]",
            "1, np.arange(4.0), np.array([2.0, 7, 6, 11]), "
            "np.arange(1.0, 4), np.array([5.0, 6, 12]), [3, 4]",
            "2, np.arange(5), np.array([2, 7, 6, 11, 19]), "
            "np.array([1, 1, 3, 5]), np.array([8, 8, 12, 22]), [4, 5]",
        ],
        section="Lesson 03: What more data changes",
        clues={"": clue()},
        mistakes=[
            cl.Mistake(
                scored_unused_rows,
                "The training error includes rows that the model was not fitted to. Score "
                "it on its own n rows.",
                credit=0.5,
            ),
            cl.Mistake(
                fitted_every_row, "Every model was fitted to all the rows. Fit each to its n rows."
            ),
            cl.Mistake(
                cut_the_test_rows,
                "The test rows were cut to n as well. Every size should face the same, whole test.",
                credit=0.5,
            ),
            cl.Mistake(
                swapped, "The numbers are right, but training errors go first.", credit=0.75
            ),
            cl.Mistake(
                pair_per_size,
                "The numbers are right, but come as a pair for each size. The task asks "
                "for two lists.",
                credit=0.75,
            ),
        ],
    )
