"""A model's gain on a baseline. The forms differ in the score and in the baseline."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

SCORES = {
    "MSE": "",
    "MAE": " MAE is the mean absolute error.",
    "worst miss": " The worst miss is the largest absolute error.",
}
BASELINES = {
    "mean": "is lesson 02's",
    "median": "always predicts the **median** of the training targets",
    "latest": "always predicts the mean of the **last three** training targets",
    "line": "is a line in the **first column** alone, fitted to the training rows",
}


class Form(Choices):
    score: str = "MSE"
    baseline: str = "mean"


FORMS = [
    Form(score=score, baseline=baseline)
    for score in ("MAE", "worst miss")
    for baseline in ("median", "latest", "line")
]


def question(form: Form) -> str:
    score = f"{form.score} on the test rows" if form.private else "test MSE"
    return rf"""
## Task 2: better than no effort? (3 points)

The agency wants one number for how much a model improves on the baseline, on flats that neither has seen:

$$\text{{gain}} = 1 - \frac{{\text{{the model's {score}}}}}{{\text{{the baseline's {score}}}}}$$

Write `gain(X_train, y_train, X_test, y_test)`, which returns that number. The model is a linear model in all the columns of `X_train`, and the baseline {BASELINES[form.baseline]}.{SCORES[form.score]} Each `X` is a table and each `y` an array, with any number of rows. A model that does worse than the baseline has a negative gain.
"""


def solution(form: Form, X_train: Any, y_train: Any, X_test: Any, y_test: Any) -> Any:
    predicted = cl.Linear().fit(X_train, y_train).predict(X_test)
    if form.baseline == "line":
        baseline = cl.Linear().fit(X_train[:, 0], y_train).predict(X_test[:, 0])
    elif form.baseline == "median":
        baseline = np.full(len(y_test), np.median(y_train))
    elif form.baseline == "latest":
        baseline = np.full(len(y_test), np.mean(y_train[-3:]))
    else:
        baseline = np.full(len(y_test), np.mean(y_train))
    if form.score == "MAE":
        return 1 - cl.mae(y_test, predicted) / cl.mae(y_test, baseline)
    if form.score == "worst miss":
        return 1 - np.max(np.abs(y_test - predicted)) / np.max(np.abs(y_test - baseline))
    return 1 - cl.mse(y_test, predicted) / cl.mse(y_test, baseline)


def visible(form: Form) -> Task:
    if form.private:
        return Task(
            "gain",
            points=3,
            example=lambda f: f(
                np.array([[1.0, 0], [2, 1], [3, 0], [4, 1], [5, 0]]),
                np.array([3.0, 9, 6, 14, 11]),
                np.array([[2.0, 0], [4, 1], [6, 1], [7, 0]]),
                np.array([4.0, 12, 19, 13]),
            ),
            gives=...,
        )
    return Task(
        "gain",
        points=3,
        example=lambda f: f(
            np.array([[1.0], [2.0], [3.0]]),
            np.array([3.0, 8.0, 7.0]),
            np.array([[4.0], [5.0]]),
            np.array([9.0, 13.0]),
        ),
        gives=0.9655,
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.teaching.plain import brief

    def model_misses(X_fit: Any, y_fit: Any, X: Any, y: Any) -> Any:
        # With fewer rows many fits are equally good, so feedback must not make up such a call.
        assert len(X_fit) > X_fit.shape[1]
        weights = np.linalg.lstsq(np.c_[np.ones(len(X_fit)), X_fit], y_fit)[0]
        return y - weights[0] - X @ weights[1:]

    def baseline_misses(X_fit: Any, y_fit: Any, X: Any, y: Any) -> Any:
        if form.baseline == "line":
            return model_misses(X_fit[:, :1], y_fit, X[:, :1], y)
        if form.baseline == "median":
            return y - np.quantile(y_fit, 0.5)
        if form.baseline == "latest":
            return y - sum(y_fit[-3:]) / 3
        return y - y_fit.mean()

    def score(misses: Any) -> Any:
        if form.score == "MAE":
            return abs(misses).mean()
        if form.score == "worst miss":
            return abs(misses).max()
        return np.mean(misses**2)

    def reference(X_train: Any, y_train: Any, X_test: Any, y_test: Any) -> Any:
        rows = X_train, y_train, X_test, y_test
        return 1 - score(model_misses(*rows)) / score(baseline_misses(*rows))

    def baseline_saw_the_test_rows(X_train: Any, y_train: Any, X_test: Any, y_test: Any) -> Any:
        model = score(model_misses(X_train, y_train, X_test, y_test))
        return 1 - model / score(baseline_misses(X_test, y_test, X_test, y_test))

    def scored_on_training(X_train: Any, y_train: Any, X_test: Any, y_test: Any) -> Any:
        return reference(X_train, y_train, X_train, y_train)

    def fitted_on_test(X_train: Any, y_train: Any, X_test: Any, y_test: Any) -> Any:
        model = score(model_misses(X_test, y_test, X_test, y_test))
        return 1 - model / score(baseline_misses(X_train, y_train, X_test, y_test))

    def baseline_scored_on_training(X_train: Any, y_train: Any, X_test: Any, y_test: Any) -> Any:
        model = score(model_misses(X_train, y_train, X_test, y_test))
        return 1 - model / score(baseline_misses(X_train, y_train, X_train, y_train))

    def used_rmse(X_train: Any, y_train: Any, X_test: Any, y_test: Any) -> Any:
        rows = X_train, y_train, X_test, y_test
        return 1 - np.linalg.norm(model_misses(*rows)) / np.linalg.norm(baseline_misses(*rows))

    def ratio_alone(X_train: Any, y_train: Any, X_test: Any, y_test: Any) -> Any:
        return 1 - reference(X_train, y_train, X_test, y_test)

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        def rows(n: Any, coefficients: Any) -> Any:
            X = rng.normal(size=(n, len(coefficients)))
            return X, 10 + X @ coefficients + rng.normal(size=n)

        few = [2, 1] if form.baseline == "line" else [2]
        return {
            "few predictors": answer(*rows(12, few), *rows(7, few)),
            "several predictors": answer(*rows(30, [1, -2, 1]), *rows(10, [1, -2, 1])),
            "useless predictors": [
                answer(*rows(9, [0] * 5), *rows(25, [0] * 5)),
                # The second predictor's effect turns round, so this gain is surely negative.
                answer(*rows(20, [0, 2]), *rows(15, [0, -2])),
            ],
        }

    def clue() -> Any:
        X, y = [[0, 1], [1, 0], [2, 0], [4, 1]], [4, 3, 5, 12]
        X_test, y_test = [[1, 1], [3, 0], [5, 1]], [7, 5, 18]
        rows = [np.array(each) for each in (X, y, X_test, y_test)]
        name = form.score
        model, baseline = (
            f"{brief((y_test - misses).tolist())}, for a test {name} of {brief(score(misses))}"
            for misses in (model_misses(*rows), baseline_misses(*rows))
        )
        return (
            f"Print your steps for training rows {X} with targets {y}, and test rows {X_test} "
            f"with targets {y_test}. The model, which has an intercept, should predict {model}. "
            f"The baseline should predict {baseline}."
        )

    return cl.Exercise(
        name="gain",
        reference=reference,
        probe=probe,
        section="Lesson 02: Real cars, against a baseline",
        examples=[
            "np.array([[0.0, 1], [1, 0], [2, 0], [4, 1]]), np.array([4.0, 3, 5, 12]), "
            "np.array([[1.0, 1], [3, 0], [5, 1]]), np.array([7.0, 5, 18])",
            "np.array([[0.0, 1], [1, 0], [2, 0], [4, 1]]), np.array([4.0, 3, 5, 12]), "
            "np.array([[1.0, 1], [3, 0], [5, 1]]), np.array([8.0, 3, 6])",
            "np.array([[0.0], [1], [2], [3], [4]]), np.array([2.0, 1, 6, 5, 11]), "
            "np.array([[1.0], [5]]), np.array([4.0, 10])",
        ],
        clues={"": clue()},
        mistakes=[
            cl.Mistake(
                baseline_saw_the_test_rows,
                "This baseline has learnt from the test rows, as the one in `cl.r2` does. It may "
                "learn only from the training rows.",
                credit=0.5,
            ),
            cl.Mistake(
                scored_on_training,
                "This is the gain on the training rows. Score the model and the baseline on the "
                "test rows.",
            ),
            cl.Mistake(
                fitted_on_test,
                "The model was fitted to the test rows. Fit it to the training rows alone.",
                section="Lesson 02: Hold some rows back",
            ),
            cl.Mistake(
                baseline_scored_on_training,
                "The baseline is scored on the training rows. Score it on the same rows as the "
                "model.",
                credit=0.5,
            ),
            cl.Mistake(
                used_rmse, f"This compares RMSEs. The gain goes by the {form.score}.", credit=0.5
            ),
            cl.Mistake(
                ratio_alone, "This is the right fraction. The gain is 1 minus it.", credit=0.5
            ),
        ],
    )
