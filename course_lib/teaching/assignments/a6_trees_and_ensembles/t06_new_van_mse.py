"""An out-of-bag error that leaks between a van's rows. The forms differ in how errors count."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

COUNTED = {
    "late": "Only **overruns** upset the schedule, so in both MSEs a prediction that was too high counts "
    "as an error of 0.",
    "percent": "In both MSEs, take each error as a **percentage** of the real charging time.",
    "slack": "The schedule has some spare time, so in both MSEs **take 5 minutes off** the size of each error, "
    "and count a smaller error as 0.",
    "worn": "The vans on offer have all done more than 80,000 km, so take both MSEs over the **charges "
    "with an odometer above 80**, though each fit learns from all its training rows.",
}


class Form(Choices):
    counted: str = ""


FORMS = [Form(counted=counted) for counted in COUNTED]


def question(form: Form) -> str:
    counted = (
        f"{COUNTED[form.counted]} A result of `cl.cross_validate` holds each row's held-out "
        "prediction in `.predictions`."
        if form.private
        else "Both are in minutes²."
    )
    return f"""
## Task 6: a cheerful out-of-bag error (3 points)

The company is about to buy second-hand vans, and wants to predict their charging times. A report says:

> We fitted `cl.Bagging(cl.RegressionTree(), n_models=10, seed=0)` to `X_charges` and `minutes`. Its
> `oob_mse_` is small. No tree was scored on a row that it had seen, so this is the error to expect on the
> vans that we buy.

The code is right this time, and the conclusion is wrong. Estimate fairly that same model's MSE on the
vans to be bought. Use `cl.cross_validate`, with whichever of the course's splitters suits the question,
five folds and `seed=0`. On the same folds, score the baseline that predicts its training rows' mean,
`cl.RegressionTree(max_depth=0)`.

Set `new_van_mse` to a dictionary of the two MSEs, with the keys `"bag"` and `"baseline"`. {counted}
"""


def solution(form: Form, X_charges: Any, minutes: Any, van: Any) -> Any:
    def mse(model: Any) -> Any:
        result = cl.cross_validate(model, X_charges, minutes, cl.GroupKFold(5, seed=0), groups=van)
        errors = minutes - result.predictions
        if form.counted == "late":
            errors = np.maximum(errors, 0)
        elif form.counted == "percent":
            errors = 100 * errors / minutes
        elif form.counted == "slack":
            errors = np.maximum(np.abs(errors) - 5, 0)
        elif form.counted == "worn":
            errors = errors[X_charges[:, 0] > 80]
        return np.mean(errors**2)

    bag = cl.Bagging(cl.RegressionTree(), n_models=10, seed=0)
    return {"bag": mse(bag), "baseline": mse(cl.RegressionTree(max_depth=0))}


def visible(form: Form) -> Task:
    return Task("new_van_mse", points=3, form={"bag": float, "baseline": float})


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from functools import cache

    from course_lib.data.variants import a6

    X, y, van = a6.fleet_charges(student_id)
    bag, by_van = cl.Bagging(cl.RegressionTree(), n_models=10), cl.GroupKFold(5)

    def score(predicted: Any, real: Any = y, odometer: Any = X[:, 0]) -> Any:
        # A row that every member drew has no out-of-bag prediction.
        if form.counted == "late":
            return np.nanmean((real - np.minimum(predicted, real)) ** 2)
        if form.counted == "percent":
            return np.nanmean((100 - 100 * predicted / real) ** 2)
        if form.counted == "slack":
            return np.nanmean((real - np.clip(real, predicted - 5, predicted + 5)) ** 2)
        if form.counted == "worn":
            return np.nanmean(((real - predicted) ** 2)[odometer > 80])
        return np.nanmean((real - predicted) ** 2)

    @cache
    def predictions(folds: Any) -> Any:
        by_bag, by_mean = np.zeros((2, len(y)))
        for train, test in folds.split(X, y, van if folds is by_van else None):
            by_bag[test] = bag.fit(X[train], y[train]).predict(X[test])
            by_mean[test] = y[train].mean()
        return by_bag, by_mean

    def report(folds: Any) -> Any:
        by_bag, by_mean = predictions(folds)
        return {"bag": score(by_bag), "baseline": score(by_mean)}

    def reference() -> Any:
        return report(by_van)

    def gave_rmse() -> Any:
        return {name: error**0.5 for name, error in reference().items()}

    def out_of_bag() -> Any:
        return reference() | {"bag": score(bag.fit(X, y).oob_predictions_)}

    def shuffled_folds() -> Any:
        return report(cl.KFold(5))

    def one_tree() -> Any:
        tree = cl.cross_validate(cl.RegressionTree(), X, y, by_van, groups=van)
        return reference() | {"bag": score(tree.predictions)}

    def baseline_not_held_out() -> Any:
        return reference() | {"baseline": score(y.mean())}

    def working() -> Any:
        _, test = next(iter(by_van.split(X, y, van)))
        by_bag, by_mean = predictions(by_van)
        return {
            "rows given to `cl.cross_validate`": len(y),
            "the vans in the first fold's test rows": np.unique(van[test]),
            "the bag's held-out prediction for row 0": by_bag[0],
            "the baseline's": by_mean[0],
            "the bag's MSE over rows `[::2]` alone": score(by_bag[::2], y[::2], X[::2, 0]),
        }

    worked = score(*np.array([[58, 68, 43, 60], [50, 80, 40, 60], [90, 80, 120, 30]]))
    steps = (
        "The bag is the report's, with its ten members and its seed, and each MSE is over the "
        "held-out predictions of all five folds together. "
        "Try your MSE on four made-up charges with odometers of 90, 80, 120 and 30: real times "
        f"of [50, 80, 40, 60] and predictions of [58, 68, 43, 60] should score {worked:.4g}."
    )
    return cl.Exercise(
        name="new_van_mse",
        reference=reference,
        exact=True,
        working=working,
        section="Lesson 15: Out-of-bag error",
        clues={"": steps},
        mistakes=[
            cl.Mistake(
                out_of_bag,
                "The bag's MSE is close to its out-of-bag one, which is too low: a tree that missed a "
                "row has usually seen other charges of the same van. Hold out whole vans.",
            ),
            cl.Mistake(
                shuffled_folds,
                "Shuffled folds leak as the bootstrap does, with one van on both sides. Hold "
                "out whole vans.",
            ),
            cl.Mistake(
                gave_rmse, "The split is right, but these are RMSEs. Give the MSEs.", credit=0.75
            ),
            cl.Mistake(
                one_tree,
                "The split is right, but the model is not the report's: its MSE is close to a single "
                "tree's. Score `cl.Bagging(cl.RegressionTree(), n_models=10, seed=0)`.",
                credit=0.5,
            ),
            cl.Mistake(
                baseline_not_held_out,
                "This baseline is close to the score of the mean of all the charges, held-out ones "
                "included. It should use the bag's folds, and the mean of each fold's training rows.",
            ),
        ],
    )
