"""Choosing a tree by cross-validation. The forms differ in how errors are counted."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

COUNTED = {
    "cold": "Range matters only in winter, so the MSE here is over the **trips below 10 °C**, though "
    "every tree learns from all its training trips.",
    "percent": "The MSE here takes each error as a **percentage** of that trip's real energy use.",
    "double": "Running out of charge is the worse fault, so the MSE here **doubles** an error, before "
    "squaring it, if the prediction was too low.",
    "reserve": "A van has a reserve, so the MSE here **takes 1 kWh off** the size of each error, and "
    "counts a smaller error as 0.",
}


class Form(Choices):
    counted: str = ""


FORMS = [Form(counted=counted) for counted in COUNTED]


def question(form: Form) -> str:
    counted = (
        f"\n\n{COUNTED[form.counted]} A result of `cl.cross_validate` holds each row's held-out "
        "prediction in `.predictions`. Your choice of tree counts only if its MSE is right too."
        if form.private
        else ""
    )
    return f"""
## Task 3: choose a tree for your trips (3 points)

The company wants one tree that predicts `energy` from `X_trips`. There are ten candidates: constant
leaves with `max_depth` from 1 to 7, and linear leaves with `max_depth` from 1 to 3. Their other settings
stay at the defaults.{counted}

Choose the one that you expect to predict new trips best, by the lowest error. Wherever you need folds,
use `cl.KFold(5, seed=0)`. Set `tree_choice` to a dictionary with these keys:

| Key | Value |
|---|---|
| `"leaf"` | `"constant"` or `"linear"` |
| `"depth"` | its `max_depth` |
| `"mse"` | the MSE on which you chose it{"" if form.private else ", in kWh²"} |
"""


def solution(form: Form, X_trips: Any, energy: Any) -> Any:
    def mse(tree: Any) -> Any:
        result = cl.cross_validate(tree, X_trips, energy, cl.KFold(5, seed=0))
        errors = energy - result.predictions
        if form.counted == "cold":
            errors = errors[X_trips[:, 2] < 10]
        elif form.counted == "percent":
            errors = 100 * errors / energy
        elif form.counted == "double":
            errors = np.where(errors > 0, 2 * errors, errors)
        elif form.counted == "reserve":
            errors = np.maximum(np.abs(errors) - 1, 0)
        return np.mean(errors**2)

    candidates = [cl.RegressionTree(depth) for depth in range(1, 8)]
    candidates += [cl.RegressionTree(depth, leaf="linear") for depth in range(1, 4)]
    scores = [mse(tree) for tree in candidates]
    best = candidates[np.argmin(scores)]
    return {"leaf": best.leaf, "depth": best.max_depth, "mse": min(scores)}


def visible(form: Form) -> Task:
    return Task(
        "tree_choice", points=3, form={"leaf": ("constant", "linear"), "depth": int, "mse": float}
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from functools import cache

    from course_lib.data.variants import a6

    X, y = a6.trips(student_id)
    trees = [cl.RegressionTree(depth) for depth in range(1, 8)]
    trees += [cl.RegressionTree(depth, leaf="linear") for depth in (1, 2, 3)]

    def score(predicted: Any, real: Any = y, degrees: Any = X[:, 2]) -> Any:
        if form.counted == "cold":
            return np.average((real - predicted) ** 2, weights=degrees < 10)
        if form.counted == "percent":
            return np.mean((100 - 100 * predicted / real) ** 2)
        if form.counted == "double":
            return np.mean((real - predicted) ** 2 * (1 + 3 * (predicted < real)))
        if form.counted == "reserve":
            return cl.mse(real, np.clip(real, predicted - 1, predicted + 1))
        return cl.mse(real, predicted)

    @cache
    def predictions(k: Any) -> Any:
        return [result.predictions for result in cl.error_curve(trees, X, y, cl.KFold(k)).results]

    def held_out(k: Any) -> Any:
        return [score(predicted) for predicted in predictions(k)]

    def lowest(scores: Any) -> Any:
        tree = trees[np.argmin(scores)]
        return {"leaf": tree.leaf, "depth": tree.max_depth, "mse": min(scores)}

    def reference() -> Any:
        return lowest(held_out(5))

    def by_training_error() -> Any:
        return lowest([score(tree.fit(X, y).predict(X)) for tree in trees])

    def gave_rmse() -> Any:
        return lowest(np.sqrt(held_out(5)))

    def default_folds() -> Any:
        return lowest(held_out(10))

    def essence(choice: Any) -> Any:
        # The two parts of the choice count as one, so that a guess earns little.
        tree = [choice["leaf"].strip(), round(choice["depth"])]
        if form.private:
            return {"the tree and its MSE together": [*tree, choice["mse"]], "MSE": choice["mse"]}
        return {"the tree": tree, "its MSE": choice["mse"]}

    def working() -> Any:
        return {
            "rows given to `cl.cross_validate`": len(y),
            "the first fold's first test rows": next(iter(cl.KFold(5).split(X)))[1][:3],
            "row 0's held-out prediction with constant leaves and depth 2": predictions(5)[1][0],
            "with linear leaves and depth 2": predictions(5)[8][0],
            "the MSE with constant leaves and depth 7": held_out(5)[6],
            "the second lowest of the ten MSEs": sorted(held_out(5))[1],
        }

    worked = score(*np.array([[13, 16, 42, 25], [10, 20, 40, 25], [5, 10, 8, 15]]))
    scoring = (
        "It is the lowest of the ten candidates' cross-validated scores. Try your MSE on four "
        "made-up trips at 5, 10, 8 and 15 °C: real values of [10, 20, 40, 25] and predictions of "
        f"[13, 16, 42, 25] should score {worked:.4g}."
    )
    choosing = (
        "Print each of the ten candidates' `leaf` and `max_depth` beside its cross-validated "
        "MSE, and report those of the lowest."
    )
    return cl.Exercise(
        name="tree_choice",
        reference=reference,
        exact=True,
        working=working,
        properties=essence,
        section="Lesson 14: How deep?",
        clues={
            "": 'It is a dictionary: text under "leaf", and numbers under "depth" and "mse".',
            "the tree and its MSE together" if form.private else "the tree": choosing,
            "MSE" if form.private else "its MSE": scoring,
        },
        mistakes=[
            cl.Mistake(
                by_training_error,
                "This is the lowest training error, which favours the largest trees. Choose "
                "by cross-validation.",
            ),
            cl.Mistake(
                gave_rmse, "The tree is right, but this is its RMSE. Give the MSE.", credit=0.75
            ),
            cl.Mistake(
                default_folds,
                "This is close to the result of ten folds, the default. Check that the folds are "
                "`cl.KFold(5, seed=0)`, and that the MSE is the one described.",
                credit=0.6,
            ),
        ],
    )
