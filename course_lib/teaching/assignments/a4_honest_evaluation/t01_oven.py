"""Choose, refit, test once. The forms differ in the test rows, the limit and the final score."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

TESTS = {
    "last": "The **last 25** rows are the test rows.",
    "fourth": "**Every fourth** row, starting with row 0, is a test row. The others keep their order.",
}
RULES = {
    "one": "The one-standard-error rule makes the choice.",
    "margin": "The one-standard-error rule makes the choice, but with a **margin**: raise its limit by "
    "a further 5% of the lowest cross-validated MSE.",
    "larger": "The one-standard-error rule makes the choice, but with a **wider limit**. Take the "
    "standard errors of the two candidates with the lowest MSEs, and add **twice the larger** of "
    "them to the lowest MSE.",
}
SCORES = {
    "test_rmse": "the refitted model's RMSE on the test rows, in mAh",
    "test_mae": "the refitted model's mean absolute error on the test rows, in mAh",
    "test_ratio": "the refitted model's MSE on the test rows, divided by the baseline's there. The "
    "baseline predicts the mean of the rows that are not test rows",
    "test_worst": "the size of the refitted model's largest miss on the test rows, in mAh",
}
LIMITS = {
    "one": "the lowest cross-validated MSE, plus that same candidate's standard error",
    "margin": "1.05 × the lowest cross-validated MSE, plus that same candidate's standard error",
    "larger": "the lowest cross-validated MSE, plus twice the larger standard error of the two "
    "best candidates",
}
TEST_ROWS = {
    "last": "75 to 99",
    "fourth": "0, 4, …, 96",
}


class Form(Choices):
    test: str = "last"
    rule: str = "one"
    score: str = "test_rmse"


FORMS = [
    Form(test="fourth", rule="margin", score="test_mae"),
    Form(test="fourth", rule="larger", score="test_ratio"),
    Form(test="last", rule="margin", score="test_ratio"),
    Form(test="last", rule="larger", score="test_worst"),
]


def question(form: Form) -> str:
    return f"""
## Task 1: choose, then test (3 points)

`temperature` holds the drying temperature of 100 batteries (°C), and `capacity` their capacity (mAh).
The batteries are independent and already in random order. The factory has agreed this plan.

- {TESTS[form.test]} All choosing is done without them.
- The candidates are polynomials of degree 1 to 8, scored with `cl.KFold(5, seed=0)`.
- {RULES[form.rule]}
- The chosen degree is refitted to all the rows that are not test rows, and tested once.

Carry out the plan, with any of the library's tools. Set `oven` to a dictionary with three keys:

| Key | Value |
|---|---|
| `"limit"` | the cross-validated MSE that the rule requires a candidate not to exceed |
| `"degree"` | the degree that the rule chooses |
| `"{form.score}"` | {SCORES[form.score]} |

The degree earns its point only if the limit is right too.
"""


def solution(form: Form, temperature: Any, capacity: Any) -> Any:
    is_test = np.arange(100) % 4 == 0 if form.test == "fourth" else np.arange(100) >= 75
    x_rest, y_rest = temperature[~is_test], capacity[~is_test]
    candidates = [cl.Polynomial(degree) for degree in range(1, 9)]
    curve = cl.error_curve(candidates, x_rest, y_rest, cl.KFold(5, seed=0))
    lowest = np.argmin(curve.cv_mse)
    if form.rule == "margin":
        limit = 1.05 * curve.cv_mse[lowest] + curve.standard_error[lowest]
    elif form.rule == "larger":
        limit = curve.cv_mse[lowest] + 2 * curve.standard_error[np.argsort(curve.cv_mse)[:2]].max()
    else:
        limit = curve.cv_mse[lowest] + curve.standard_error[lowest]
    chosen = candidates[np.flatnonzero(curve.cv_mse <= limit)[0]].fit(x_rest, y_rest)
    y_test, predicted = capacity[is_test], chosen.predict(temperature[is_test])
    if form.score == "test_mae":
        score = cl.mae(y_test, predicted)
    elif form.score == "test_ratio":
        score = cl.mse(y_test, predicted) / np.mean((y_test - y_rest.mean()) ** 2)
    elif form.score == "test_worst":
        score = np.max(np.abs(y_test - predicted))
    else:
        score = cl.rmse(y_test, predicted)
    return {"limit": limit, "degree": chosen.degree, form.score: score}


def visible(form: Form) -> Task:
    return Task("oven", points=3, form={"limit": float, "degree": int, form.score: float})


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from functools import cache

    from course_lib.data.variants import a4
    from course_lib.teaching.plain import part

    x, y = a4.telling_oven_trial(student_id)
    test = slice(0, 100, 4) if form.test == "fourth" else slice(75, 100)

    def rows(with_test_rows: Any) -> Any:
        return (x, y) if with_test_rows else (np.delete(x, test), np.delete(y, test))

    @cache
    def fold_errors(with_test_rows: Any) -> Any:
        models = [cl.Polynomial(degree) for degree in range(1, 9)]
        hot, held = rows(with_test_rows)
        return np.array(
            [each.fold_mse for each in cl.error_curve(models, hot, held, cl.KFold(5)).results]
        )

    def curve(with_test_rows: Any, divisor: Any) -> Any:
        folds = fold_errors(with_test_rows)
        return folds.mean(axis=1), folds.std(axis=1, ddof=1) / divisor

    def score(misses: Any) -> Any:
        if form.score == "test_mae":
            return abs(misses).mean()
        if form.score == "test_ratio":
            return sum(misses**2) / sum((y[test] - np.delete(y, test).mean()) ** 2)
        if form.score == "test_worst":
            return max(abs(misses))
        return np.mean(misses**2) ** 0.5

    def plan(
        choose_on_all: Any = False,
        fit_on_all: Any = False,
        divisor: Any = 5**0.5,
        take_lowest: Any = False,
        scored: Any = score,
    ) -> Any:
        means, errors = curve(choose_on_all, divisor)
        if form.rule == "larger":
            limit = means.min() + 2 * max(errors[means <= sorted(means)[1]])
        else:
            limit = means.min() + errors[means.argmin()]
        if form.rule == "margin":
            limit += means.min() / 20
        degree = 1 + int(means.argmin() if take_lowest else np.argmax(means <= limit))
        model = cl.Polynomial(degree).fit(*rows(fit_on_all))
        return {
            "limit": limit,
            "degree": degree,
            form.score: scored(y[test] - model.predict(x[test])),
        }

    def reference() -> Any:
        return plan()

    def chose_with_test_rows() -> Any:
        return plan(choose_on_all=True)

    def refitted_with_test_rows() -> Any:
        return plan(fit_on_all=True)

    def never_locked_away() -> Any:
        return plan(choose_on_all=True, fit_on_all=True)

    def took_the_lowest() -> Any:
        return plan(take_lowest=True)

    def one_standard_deviation() -> Any:
        return plan(divisor=1)

    def no_ddof() -> Any:
        return plan(divisor=2.5)

    def gave_mse() -> Any:
        return plan(scored=lambda misses: np.mean(misses**2))

    others = []
    if form.score == "test_rmse":

        def gave_sd() -> Any:
            return plan(scored=np.std)

        message = (
            "The test score matches the SD of the misses, which forgives a model for being too "
            "high or too low throughout. The RMSE is the root of their mean square."
        )
        others.append(cl.Mistake(gave_sd, message, credit=0.85))

    def by_part(result: Any) -> Any:
        # A degree is easy to guess, so it counts only with the limit that chose it.
        limit, degree, error = (part(result, key) for key in ("limit", "degree", form.score))
        return {"limit": limit, "limit and degree together": [limit, degree], form.score: error}

    rule = "Lesson 10: When the mock exam is too close to call"

    def working() -> Any:
        # The worst candidate's figures take no part in the limit.
        (means, errors), (hot, held) = curve(False, 5**0.5), rows(False)
        worst = means.argmax()
        model = cl.Polynomial(reference()["degree"]).fit(hot, held)
        steps = {
            "mean capacity of the rows that are not test rows": held.mean(),
            f"cross-validated MSE of degree {worst + 1}": means[worst],
            "its standard error": errors[worst],
            "degree with the lowest MSE": means.argmin() + 1,
            "the refitted model's prediction for the first test row": model.predict(x[test])[0],
        }
        if form.score == "test_ratio":
            steps["the baseline's MSE on the test rows"] = np.mean((y[test] - held.mean()) ** 2)
        return steps

    return cl.Exercise(
        name="oven",
        reference=reference,
        exact=True,
        working=working,
        properties=by_part,
        section="Lesson 10: Exercises, mock exam, real exam",
        clues={
            "limit": f"It should be {LIMITS[form.rule]}. Those should come from degrees 1 to 8 "
            f"and `cl.KFold(5, seed=0)`, on the 75 rows left without rows {TEST_ROWS[form.test]}. "
            "A standard error is the SD of the five folds' MSEs, with `ddof=1`, over √5.",
            "limit and degree together": "This point needs the limit, and the lowest "
            "degree whose MSE is within it. The candidate at position 0 has degree 1.",
            form.score: "It needs the rule's degree, refitted to the 75 other rows and scored "
            f"on rows {TEST_ROWS[form.test]}. It should be {SCORES[form.score]}.",
        },
        mistakes=[
            cl.Mistake(
                chose_with_test_rows,
                "The limit matches a cross-validation on all 100 rows, in which test rows would "
                f"help to choose. It should be {LIMITS[form.rule]}, from the 75 other rows.",
            ),
            cl.Mistake(
                refitted_with_test_rows,
                "The test score matches a fit to all 100 rows, which would make it a training "
                "error. Refit the rule's degree to the 75 other rows, and give "
                f"{SCORES[form.score]}.",
            ),
            cl.Mistake(
                never_locked_away,
                "The test rows took part in both choosing and fitting. Set them aside first.",
            ),
            cl.Mistake(
                took_the_lowest,
                "This degree has the lowest error. The rule takes the simplest under the limit.",
                section=rule,
                credit=0.5,
            ),
            cl.Mistake(
                one_standard_deviation,
                "The limit is too high, as when the SD of the folds is not divided by √K to make "
                f"a standard error. It should be {LIMITS[form.rule]}.",
                section=rule,
                credit=0.5,
            ),
            cl.Mistake(
                no_ddof,
                "The limit is a little low, as when the SD of the folds is taken without "
                f"`ddof=1`. It should be {LIMITS[form.rule]}.",
                section=rule,
                credit=0.85,
            ),
            cl.Mistake(
                gave_mse,
                "The test error is a plain MSE, which is not the score that the table asks for.",
                credit=0.85,
            ),
            *others,
        ],
    )
