"""A bias–variance study to mend. The forms differ in its flaw, and in the method under study."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.assignments.specialising import specialised
from course_lib.teaching.task import Task

METHODS = {
    "plain": "",
    "clipped": "never predicts beyond the weakest and strongest tiles of its training set",
    "shrunk": "moves each prediction a fifth of the way to the mean strength of its training set",
    "trimmed": "leaves the weakest tile of its training set out of the fit",
    "halves": "averages two fits, one to the even rows of its training set and one to the odd rows",
    "cautious": "takes half of its training RMSE off each prediction, for safety",
}


class Form(Choices):
    method: str = "plain"
    flaw: str = "pooled"


FORMS = [
    Form(method=method, flaw=("pooled", "axis")[n % 2])
    for n, method in enumerate(METHODS)
    if method != "plain"
]


def colleague(form: Form, degree: Any, training_sets: Any, grid: Any, truth: Any) -> Any:
    misses: Any = []
    for x, y in training_sets:
        if form.method == "trimmed":
            model = cl.Polynomial(degree).fit(x[y > y.min()], y[y > y.min()])
        elif form.method == "halves":
            model, other = (cl.Polynomial(degree).fit(x[k::2], y[k::2]) for k in (0, 1))
        else:
            model = cl.Polynomial(degree).fit(x, y)
        if form.method == "clipped":
            misses.append(np.clip(model.predict(grid), y.min(), y.max()) - truth)
        elif form.method == "shrunk":
            misses.append(0.8 * model.predict(grid) + 0.2 * y.mean() - truth)
        elif form.method == "halves":
            misses.append((model.predict(grid) + other.predict(grid)) / 2 - truth)
        elif form.method == "cautious":
            misses.append(model.predict(grid) - cl.rmse(y, model.predict(x)) / 2 - truth)
        else:
            misses.append(model.predict(grid) - truth)
    misses = np.array(misses)
    if form.flaw == "axis":
        bias_squared = np.mean([np.mean(row) ** 2 for row in misses])
        variance = np.mean([np.var(row) for row in misses])
    else:
        bias_squared = misses.mean() ** 2
        variance = misses.var()
    return bias_squared, variance


def question(form: Form) -> str:
    method = (
        f"\nThe factory's method {METHODS[form.method]}. That is deliberate, so keep it."
        if form.private
        else ""
    )
    code = specialised(colleague, form).as_function("error_parts")
    bias = "little" if form.private else "almost no"
    return f"""
## Task 4: repair a bias–variance study (3 points)

A colleague simulated many training sets from a kiln whose truth is known, to break a polynomial's error into
bias² and variance. `training_sets` is a list of `(x, y)` pairs, `grid` is an array of hours, and `truth` holds
the true strength at each of those hours.{method}

```python
{code}
```

He reports that a straight line, fitted to a strongly curved truth, has {bias} bias and a large variance
that more tiles do not shrink. He is sure that the code is right, because the two numbers add up to the mean
squared gap between the fits and the truth, just as they should.

His conclusion should make you suspicious. Write a corrected `error_parts`, with the same arguments, that
returns bias² and variance, in that order, each averaged over the grid. Use plain averages throughout, as
lesson 05 does.
"""


def solution(form: Form, degree: Any, training_sets: Any, grid: Any, truth: Any) -> Any:
    def predictions(x: Any, y: Any) -> Any:
        if form.method == "trimmed":
            x, y = np.delete(x, y.argmin()), np.delete(y, y.argmin())
        if form.method == "halves":
            fits = [cl.Polynomial(degree).fit(x[start::2], y[start::2]) for start in (0, 1)]
            return np.mean([fit.predict(grid) for fit in fits], axis=0)
        curve = cl.Polynomial(degree).fit(x, y)
        if form.method == "clipped":
            return np.clip(curve.predict(grid), y.min(), y.max())
        if form.method == "shrunk":
            return 0.8 * curve.predict(grid) + 0.2 * y.mean()
        if form.method == "cautious":
            return curve.predict(grid) - cl.rmse(y, curve.predict(x)) / 2
        return curve.predict(grid)

    table = np.array([predictions(x, y) for x, y in training_sets])
    return np.mean((table.mean(axis=0) - truth) ** 2), np.mean(table.var(axis=0))


def visible(form: Form) -> Task:
    if form.private:
        return Task(
            "error_parts",
            points=3,
            example=lambda f: f(
                1,
                [(np.arange(4), np.array([1, 3, 4, 8])), (np.arange(4), np.array([4, 2, 7, 6]))],
                np.array([0, 2, 5]),
                np.array([3, 4, 12]),
            ),
            gives=...,
        )
    return Task(
        "error_parts",
        points=3,
        example=lambda f: f(
            0,
            [(np.arange(2), np.array([1, 3])), (np.arange(2), np.array([3, 5]))],
            np.arange(2),
            np.array([1, 7]),
        ),
        gives=[10.0, 1.0],
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.teaching.plain import brief

    def misses_of(degree: Any, training_sets: Any, grid: Any, truth: Any) -> Any:
        fits = []
        for x, y in training_sets:
            if form.method == "trimmed":
                weights = np.polyfit(x[y.argsort()[1:]], np.sort(y)[1:], degree)
            elif form.method == "halves":
                weights = np.polyfit(x[::2], y[::2], degree) / 2
                weights += np.polyfit(x[1::2], y[1::2], degree) / 2
            else:
                weights = np.polyfit(x, y, degree)
            fit = np.polyval(weights, grid)
            if form.method == "clipped":
                fit = np.minimum(np.maximum(fit, min(y)), max(y))
            elif form.method == "shrunk":
                fit += (np.mean(y) - fit) / 5
            elif form.method == "cautious":
                fit -= np.std(y - np.polyval(weights, x)) / 2
            fits.append(fit)
        return np.array(fits) - truth

    def reference(degree: Any, training_sets: Any, grid: Any, truth: Any) -> Any:
        misses = misses_of(degree, training_sets, grid, truth)
        return np.mean(misses.mean(axis=0) ** 2), np.mean((misses - misses.mean(axis=0)) ** 2)

    def unchanged(degree: Any, training_sets: Any, grid: Any, truth: Any) -> Any:
        misses = misses_of(degree, training_sets, grid, truth)
        return misses.mean() ** 2, misses.var()

    def bias_still_cancels(degree: Any, training_sets: Any, grid: Any, truth: Any) -> Any:
        misses = misses_of(degree, training_sets, grid, truth)
        return misses.mean() ** 2, misses.var(axis=0).mean()

    def variance_still_pooled(degree: Any, training_sets: Any, grid: Any, truth: Any) -> Any:
        misses = misses_of(degree, training_sets, grid, truth)
        return np.mean(misses.mean(axis=0) ** 2), misses.var()

    def wrong_axis(degree: Any, training_sets: Any, grid: Any, truth: Any) -> Any:
        misses = misses_of(degree, training_sets, grid, truth)
        return np.mean(misses.mean(axis=1) ** 2), misses.var(axis=1).mean()

    def squared_every_miss(degree: Any, training_sets: Any, grid: Any, truth: Any) -> Any:
        misses = misses_of(degree, training_sets, grid, truth)
        return np.mean(misses**2), misses.var(axis=0).mean()

    def one_fewer(degree: Any, training_sets: Any, grid: Any, truth: Any) -> Any:
        misses = misses_of(degree, training_sets, grid, truth)
        return np.mean(misses.mean(axis=0) ** 2), misses.var(axis=0, ddof=1).mean()

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        def case(degree: Any, n_sets: Any, n_hours: Any) -> Any:
            kiln = cl.Population(lambda hours: 2 + 8 * np.sin(hours / 2), 2, (2, 14))
            sets, grid = [kiln.sample(19 + k, rng) for k in range(n_sets)], kiln.grid(n_hours)
            if form.method == "clipped":
                grid = 2 * grid - 8  # So far out that a curve leaves its tiles' range both ways.
            return answer(degree, sets, grid, kiln.truth(grid))

        found = [case(1, 6, 9), case(2, 4, 12), case(3, 7, 5)]
        return {"bias²": [each[0] for each in found], "variance": [each[1] for each in found]}

    def clue() -> Any:
        x, y, grid = [2, 3, 4, 5], [1, 3, 4, 8], [0, 3, 8]
        (predicted,) = misses_of(1, [(np.array(x), np.array(y))], np.array(grid), 0)
        return (
            f"At degree 1, a set with `x` = {x} and `y` = {y} should predict "
            f"{brief(predicted.tolist())} on the grid {grid}. At each hour, the bias is the mean "
            "of the sets' predictions minus the truth, and the variance is their mean squared "
            "distance from that mean. Square the bias, and then average each over the grid."
        )

    return cl.Exercise(
        name="error_parts",
        reference=reference,
        probe=probe,
        section="Lesson 05: The parts across all doses",
        examples=[
            "0, [(np.arange(4.0), np.array([1.0, 3, 2, 6])), (np.arange(4.0), "
            "np.array([5.0, 9, 4, 10]))], np.array([0.0, 2, 5]), np.array([2.0, 4, 12])",
            "1, [(np.arange(2, 6), np.array([1, 3, 4, 8])), (np.arange(2, 6), "
            "np.array([9, 6, 5, 2])), (np.arange(2, 7), np.array([4, 2, 7, 6, 11]))], "
            "np.array([0, 3, 8]), np.array([3, 4, 12])",
        ],
        clues={"": clue()},
        mistakes=[
            cl.Mistake(
                unchanged,
                "This pools all the hours. Bias and variance are measured at each x, "
                "and only then averaged.",
            ),
            cl.Mistake(
                bias_still_cancels,
                "The variance is repaired. The bias is averaged across hours before "
                "it is squared, so too high and too low cancel.",
            ),
            cl.Mistake(
                variance_still_pooled,
                "Bias² is repaired. The variance is the spread of all the misses, "
                "not of the predictions at each x.",
            ),
            cl.Mistake(
                wrong_axis,
                "This averages along each fitted curve. Bias and variance compare training sets "
                "at the same x, which is `axis=0` in a table with one row for each set.",
            ),
            cl.Mistake(
                squared_every_miss,
                "Squaring every fit's miss gives bias² plus variance. Average the fits first.",
            ),
            cl.Mistake(
                one_fewer,
                "The variance divides by one less than the number of training sets. The "
                "task asks for plain averages.",
                credit=0.9,
            ),
        ],
    )
