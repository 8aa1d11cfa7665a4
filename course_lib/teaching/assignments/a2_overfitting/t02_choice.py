"""Ockham's razor on held-out rows. The forms differ in the score, and in what is good enough."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

SCORES = {
    "RMSE": "the RMSE, in MPa",
    "MAE": "the mean absolute error, in MPa",
    "percent": "the mean, over the tiles, of the size of the miss as a percentage of the tile's strength",
}
RULES = {
    "above": "up to **20% above** the best candidate's",
    "progress": "that has come at least **85% of the way** from degree 0's score down to the best "
    "candidate's",
}
LIMITS = {
    "half an MPa": "the lowest of the ten scores, plus 0.5",
    "above": "1.2 times the lowest of the ten scores",
    "progress": "degree 0's score, minus 85% of the gap between that and the lowest score",
}


class Form(Choices):
    score: str = "RMSE"
    rule: str = "half an MPa"

    @property
    def error_key(self) -> str:
        return "kept score" if self.private else "kept RMSE"


FORMS = [Form(score=score, rule=rule) for score in SCORES for rule in RULES]


def question(form: Form) -> str:
    if form.private:
        terms = f"score a candidate by {SCORES[form.score]}.\nThey will accept any score {RULES[form.rule]}"
        error = "the score"
    else:
        terms = "will accept an RMSE up to **0.5 MPa** above the best candidate's"
        error = "the RMSE, in MPa,"
    return f"""
## Task 2: choose a curve for the new clay (3 points)

A trial of a new clay gave 80 training tiles (`x_train` in hours, `y_train` in MPa) and 300 held-out tiles
(`x_held`, `y_held`). The candidates are polynomials of **degree 0 to 9**, fitted to the training tiles. The
engineers {terms}.

Apply Ockham's razor, and make a dictionary `choice` with these keys:

| Key | Value |
|---|---|
| `"limit"` | the highest score that the engineers will accept |
| `"kept degree"` | the degree that the razor keeps |
| `"{form.error_key}"` | {error} by which you judged the kept model |

The kept degree earns its point only if its score is right too.
"""


def solution(form: Form, x_train: Any, y_train: Any, x_held: Any, y_held: Any) -> Any:
    predictions = [cl.Polynomial(d).fit(x_train, y_train).predict(x_held) for d in range(10)]
    if form.score == "MAE":
        scores = np.array([cl.mae(y_held, each) for each in predictions])
    elif form.score == "percent":
        scores = np.array([np.mean(100 * np.abs(y_held - each) / y_held) for each in predictions])
    else:
        scores = np.array([cl.rmse(y_held, each) for each in predictions])
    if form.rule == "above":
        limit = 1.2 * scores.min()
    elif form.rule == "progress":
        limit = scores[0] - 0.85 * (scores[0] - scores.min())
    else:
        limit = scores.min() + 0.5
    kept = np.flatnonzero(scores <= limit)[0]
    return {"limit": limit, "kept degree": kept, form.error_key: scores[kept]}


def visible(form: Form) -> Task:
    return Task(
        "choice", points=3, form={"limit": float, "kept degree": int, form.error_key: float}
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.data.variants import a2
    from course_lib.teaching.plain import part

    x, y, x_held, y_held = a2.telling_clay_trial(student_id)
    fits = [np.polynomial.Polynomial.fit(x, y, degree) for degree in range(10)]

    def scores(hours: Any, strength: Any) -> Any:
        misses = abs(np.array([fit(hours) for fit in fits]) - strength)
        if form.score == "MAE":
            return misses.mean(axis=1)
        if form.score == "percent":
            return (misses / strength).mean(axis=1) * 100
        return (misses**2).mean(axis=1) ** 0.5

    def tolerance(errors: Any) -> Any:
        if form.rule == "above":
            return min(errors) / 5
        if form.rule == "progress":
            return 0.15 * (errors[0] - min(errors))
        return 0.5

    def report(errors: Any, kept: Any = None) -> Any:
        if kept is None:
            kept = min(d for d in range(10) if errors[d] - min(errors) <= tolerance(errors))
        limit = min(errors) + tolerance(errors)
        return {"limit": limit, "kept degree": kept, form.error_key: errors[kept]}

    held_out = scores(x_held, y_held)

    def reference() -> Any:
        return report(held_out)

    def training_error() -> Any:
        return report(scores(x, y))

    def squared_error() -> Any:
        return report(np.array([cl.mse(y_held, fit(x_held)) for fit in fits]))

    def kept_the_best() -> Any:
        return report(held_out, held_out.argmin())

    def stopped_early() -> Any:
        gains = -np.diff([*held_out, np.inf])
        return report(held_out, np.argmax(gains <= tolerance(held_out)))

    def by_part(result: Any) -> Any:
        # A degree is easy to guess, so it counts only with the number behind it.
        kept, error = part(result, "kept degree"), part(result, form.error_key)
        return {
            "limit": part(result, "limit"),
            form.error_key: error,
            "kept degree and its score together": [kept, error],
        }

    def working() -> Any:
        return {
            "candidates": len(fits),
            "degree 2's prediction for the first held-out tile": fits[2](x_held[0]),
            "degree 0's score": held_out[0],
            "degree with the lowest score": held_out.argmin(),
        }

    return cl.Exercise(
        name="choice",
        reference=reference,
        exact=True,
        working=working,
        properties=by_part,
        section="Lesson 04: How much worse is acceptable?",
        clues={
            "limit": f"It should be {LIMITS[form.rule]}. Each score should be "
            f"{SCORES[form.score]}, on the held-out tiles, of a degree from 0 to 9 that was "
            "fitted to the training tiles.",
            form.error_key: "It should be the held-out score of the lowest degree whose score "
            "is within the limit, so it needs the right scores and the right limit first.",
            "kept degree and its score together": "This point needs the lowest degree within the "
            "limit, counting from degree 0, and its score.",
        },
        mistakes=[
            cl.Mistake(
                training_error,
                "These come from training error, which favours high degrees. "
                "Judge the candidates on the held-out tiles.",
                section="Lesson 04: Two ways to be complex",
            ),
            cl.Mistake(
                squared_error, f"This goes by MSE. The engineers go by {SCORES[form.score]}."
            ),
            cl.Mistake(
                kept_the_best,
                "You kept the best degree, but a simpler one is within the tolerance.",
            ),
            cl.Mistake(
                stopped_early,
                "This degree's score is above the limit. Compare each degree with the best of "
                "all: a step that gains little can be followed by one that gains a lot.",
                section="Lesson 04: Stopping at the first flat stretch",
            ),
        ],
    )
