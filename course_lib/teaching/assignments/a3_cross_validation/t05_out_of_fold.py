"""The K-fold loop. The forms differ in each fold's training rows, and in what a row gets."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

ENTRIES = {
    "clipped": "that prediction, **kept within the range** of the targets that its model was "
    "fitted to.\nOne above the highest of them becomes the highest, and likewise below",
    "gain": "what the model **saves** on that row: the baseline's absolute error minus the "
    "model's.\nThe baseline predicts the mean of the targets that the model was fitted to",
    "scaled": "the row's **scaled error**: its target minus that prediction, divided by the "
    "model's\nRMSE on the rows that it was fitted to",
}


class Form(Choices):
    entry: str = "prediction"
    spares_next: bool = False


FORMS = [Form(entry=entry, spares_next=spares) for entry in ENTRIES for spares in (False, True)]


def question(form: Form) -> str:
    rows = "all the other folds"
    if form.spares_next:
        rows += (
            " **except the next one**,\nwhich the firm keeps for tuning. After fold K − 1, the "
            "next is fold 0"
        )
    result = (
        f".\n\nReturn one array **in the order of the rows**. A row's entry is {ENTRIES[form.entry]}"
        if form.private
        else ", and return one array\nof predictions **in the order of the rows**, so that entry "
        "`i` is the prediction for `x[i]`"
    )
    return f"""
## K-fold

### Task 5: a held-out prediction for every row (2 points)

The dispatcher wants to see each trip beside a prediction from a model that never saw it.

Write `out_of_fold(degree, x, y, fold)`. `x`, `y` and `fold` are NumPy arrays of the same length, and
`fold[i]` says which of the folds 0, 1, …, K − 1 row `i` belongs to. Folds may differ in size.
Predict each fold from a `cl.Polynomial(degree)` fitted to {rows}{result}.

Write the loop yourself, without `cl.cross_validate`, `cl.error_curve` or scikit-learn's versions.
`np.zeros(len(y))` makes an array that you can fill in.
"""


def solution(form: Form, degree: int, x: Any, y: Any, fold: Any) -> Any:
    entries = np.zeros(len(y))
    for number in np.unique(fold):
        test = fold == number
        train = ~test & (fold != (number + 1) % (fold.max() + 1)) if form.spares_next else ~test
        model = cl.Polynomial(degree).fit(x[train], y[train])
        predicted = model.predict(x[test])
        if form.entry == "clipped":
            entries[test] = np.clip(predicted, y[train].min(), y[train].max())
        elif form.entry == "gain":
            entries[test] = np.abs(y[test] - y[train].mean()) - np.abs(y[test] - predicted)
        elif form.entry == "scaled":
            entries[test] = (y[test] - predicted) / cl.rmse(y[train], model.predict(x[train]))
        else:
            entries[test] = predicted
    return entries


def visible(form: Form) -> Task:
    if form.private:
        return Task(
            "out_of_fold",
            points=2,
            # A line, on nine rows that are dealt in turn into three folds.
            example=lambda f: f(
                1, np.arange(9), np.array([1, 4, 3, 9, 6, 11, 15, 13, 16]), np.arange(9) % 3
            ),
            gives=...,
        )
    return Task(
        "out_of_fold",
        points=2,
        # Degree 0 predicts the mean, so each of these two folds is predicted by the other's mean.
        example=lambda f: f(0, np.arange(4), np.array([1, 10, 4, 21]), np.array([0, 1, 0, 1])),
        gives=[15.5, 2.5, 15.5, 2.5],
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.teaching.plain import brief

    def entries(degree: int, x: Any, y: Any, seen_by_row: Any) -> Any:
        found = []
        for row, seen in enumerate(seen_by_row):
            fitted = np.polyval(np.polyfit(x[seen], y[seen], degree), x)
            if form.entry == "clipped":
                found.append(np.median([min(y[seen]), fitted[row], max(y[seen])]))
            elif form.entry == "gain":
                found.append(abs(y[row] - np.mean(y[seen])) - abs(y[row] - fitted[row]))
            elif form.entry == "scaled":
                found.append((y - fitted)[row] / np.mean((y - fitted)[seen] ** 2) ** 0.5)
            else:
                found.append(fitted[row])
        return np.array(found)

    def training_rows(fold: Any) -> Any:
        if form.spares_next:
            return [(fold - k) % (max(fold) + 1) > 1 for k in fold]
        return [fold != k for k in fold]

    def reference(degree: int, x: Any, y: Any, fold: Any) -> Any:
        return entries(degree, x, y, training_rows(fold))

    def in_fold_order(degree: int, x: Any, y: Any, fold: Any) -> Any:
        return reference(degree, x, y, fold)[np.argsort(fold, kind="stable")]

    def fitted_on_all(degree: int, x: Any, y: Any, fold: Any) -> Any:
        return entries(degree, x, y, [fold >= 0] * len(y))

    def fitted_on_the_fold(degree: int, x: Any, y: Any, fold: Any) -> Any:
        return entries(degree, x, y, [fold == k for k in fold])

    def missed_the_last_fold(degree: int, x: Any, y: Any, fold: Any) -> Any:
        return np.where(fold < max(fold), reference(degree, x, y, fold), 0)

    def cut_to_whole_numbers(degree: int, x: Any, y: Any, fold: Any) -> Any:
        return reference(degree, x, y, fold).astype(int)

    others = []
    if form.spares_next:

        def did_not_wrap_round(degree: int, x: Any, y: Any, fold: Any) -> Any:
            return entries(degree, x, y, [(fold != k) & (fold != k + 1) for k in fold])

        message = "The last fold's model was fitted to fold 0, which is its next fold."
        others.append(cl.Mistake(did_not_wrap_round, message, credit=0.75))

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        results = {}
        for case, degree, sizes in [
            ("equal folds", 1, [6] * 3),
            ("unequal folds", 2, [5, 7, 6, 8]),
        ]:
            fold = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
            # Whole numbers, as in the visible example: an array made like them loses decimals.
            x = rng.permutation(40)[: len(fold)]
            if form.entry == "clipped":
                x[:2] = -25, 90  # Far enough out to be predicted beyond the other rows' targets.
            y = 3 * x + x**2 // 30 - 70 + rng.integers(-15, 16, len(x))
            results[case] = answer(degree, x, y, fold)
        return results

    def clue() -> Any:
        if form.entry in ("clipped", "gain"):
            degree, x, y = 1, [1, 2, 3, 4, 5, 9], [3, 6, 7, 12, 10, 20]
        else:
            degree, x, y = 0, [0, 1, 2, 3, 4, 5], [2, 7, 4, 9, 3, 12]
        seen = np.flatnonzero(training_rows(np.arange(6) % 3)[5])
        targets = np.take(y, seen)
        fitted = np.polyval(np.polyfit(np.take(x, seen), targets, degree), x)
        words = (
            f"Print your steps for degree {degree}, `x` = {x}, `y` = {y} and `fold` = "
            f"[0, 1, 2, 0, 1, 2]. Fold 2's model should be fitted to rows {seen.tolist()}, and "
            f"predict {brief(fitted[2::3].tolist())} for rows 2 and 5."
        )
        if form.entry == "clipped":
            words += f" Those are then kept between {min(targets)} and {max(targets)}."
        elif form.entry == "gain":
            words += f" Its baseline should predict {brief(targets.mean())}."
        elif form.entry == "scaled":
            rmse = cl.rmse(targets, fitted[seen])
            words += f" Its RMSE on the rows that it was fitted to should be {brief(rmse)}."
        return words

    return cl.Exercise(
        name="out_of_fold",
        reference=reference,
        probe=probe,
        forbids=("cross_validate", "error_curve", "cross_val_predict"),
        section="Lesson 09: Three folds by hand",
        examples=[
            "1, np.array([1, 2, 3, 4, 5, 9]), np.array([3, 6, 7, 12, 10, 20]), np.arange(6) % 3"
            if form.entry in ("clipped", "gain")
            else "0, np.arange(6), np.array([2, 7, 4, 9, 3, 12]), np.arange(6) % 3",
            "1, np.arange(10), np.array([2, 7, 4, 8, 3, 12, 5, 14, 9, 20]), "
            "np.array([1, 0, 2, 0, 1, 2, 3, 0, 3, 2])",
        ],
        clues={"": clue()},
        mistakes=[
            cl.Mistake(
                in_fold_order,
                "The entries are right, but they come fold by fold. Store each at its own row's "
                "position.",
                credit=0.5,
            ),
            cl.Mistake(
                fitted_on_all,
                "Every prediction comes from a fit to all the rows, so none is held out. Refit "
                "for each fold, without that fold's rows.",
            ),
            cl.Mistake(
                fitted_on_the_fold,
                "Each model was fitted to the very fold that it predicts. Fit it to other folds.",
            ),
            cl.Mistake(
                cut_to_whole_numbers,
                "The method is right, but the results were stored in an array of whole numbers, "
                "which cut off their decimals. Start from `np.zeros(len(y))`.",
                credit=0.75,
            ),
            cl.Mistake(
                missed_the_last_fold,
                "The last fold is never predicted. `range` stops one short of the number that you "
                "give it.",
                credit=0.5,
            ),
            *others,
        ],
    )
