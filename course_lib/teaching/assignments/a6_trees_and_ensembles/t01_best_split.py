"""The search for a split. The forms differ in how a split is scored."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

SCORES = {
    "absolute": "the **mean absolute error** over all the rows, when each side predicts its own "
    "mean. Lower is better",
    "root": "the mean of the two sides' **RMSEs** about their own means, each weighted by its share "
    "of the rows. Lower is better",
    "worse": "the **larger** of the two sides' sums of squared errors about their own means. Lower "
    "is better",
    "gap": "the size of the **gap** between the two sides' mean targets. Higher is better",
}


class Form(Choices):
    score: str = "squared"


FORMS = [Form(score=score) for score in SCORES]


def question(form: Form) -> str:
    wanted = (
        f"- This company does not use the weighted MSE. A split's score is {SCORES[form.score]}.\n\n"
        "Return `(column, threshold, score)` for the allowed split with the best score"
        if form.private
        else "\nReturn the pair `(column, threshold)` of the allowed split with the lowest weighted MSE"
    )
    return f"""
## Task 1: the best split of a table (3 points)

Lesson 14 searched one predictor. Write `best_split(X, y, min_leaf)`, which searches them all.

- `X` is a NumPy array with a column for each predictor, and `y` is an array of targets. A column may
  hold repeated values.
- A column's thresholds are the midpoints between its neighbouring different values.
- A split is allowed only if each side has **at least** `min_leaf` rows. Some split always will be.
{wanted}, counting
columns from 0. There will be no ties. Do not use a library's tree.
"""


def solution(form: Form, X: Any, y: Any, min_leaf: int) -> Any:
    allowed = []
    for column, x in enumerate(X.T):
        values = np.unique(x)
        for threshold in (values[:-1] + values[1:]) / 2:
            sides = y[x <= threshold], y[x > threshold]
            if form.score == "absolute":
                score = sum(np.abs(side - side.mean()).sum() for side in sides) / len(y)
            elif form.score == "root":
                score = sum(len(side) * side.std() for side in sides) / len(y)
            elif form.score == "worse":
                score = max(len(side) * side.var() for side in sides)
            elif form.score == "gap":
                score = abs(sides[0].mean() - sides[1].mean())
            else:
                score = sum(len(side) * side.var() for side in sides) / len(y)
            if min(map(len, sides)) >= min_leaf:
                allowed.append((column, threshold, score))
    if form.score == "gap":
        return max(allowed, key=lambda split: split[2])
    if form.private:
        return min(allowed, key=lambda split: split[2])
    return min(allowed, key=lambda split: split[2])[:2]


def visible(form: Form) -> Task:
    return Task(
        "best_split",
        points=3,
        example=lambda f: f(
            np.array([[5.0, 10], [3, 20], [2, 30], [4, 40], [1, 50]]), np.array([1.0, 2, 3, 4, 20]), 2
        ),
        gives=... if form.private else (1, 35.0),
    )  # fmt: skip


def hidden(form: Form, student_id: str) -> cl.Exercise:
    def score(low: Any, high: Any, weighted: Any) -> Any:
        errors = low - np.mean(low), high - np.mean(high)
        weights = [len(low), len(high)] if weighted else None
        if form.score == "absolute":
            return np.average([np.mean(abs(side)) for side in errors], weights=weights)
        if form.score == "root":
            return np.average([np.mean(side**2) ** 0.5 for side in errors], weights=weights)
        if form.score == "worse":
            return max(side @ side if weighted else np.mean(side**2) for side in errors)
        if form.score == "gap":
            return abs(np.mean(high) - np.mean(low))
        return np.average([np.mean(side**2) for side in errors], weights=weights)

    def splits(X: Any, y: Any, least: Any, weighted: bool = True, midway: bool = True) -> Any:
        found = []
        for column, order in enumerate(np.argsort(X, axis=0).T):
            x, targets = X[order, column], y[order]
            for k in range(least, len(y) - least + 1):
                if x[k - 1] < x[k]:
                    threshold = (x[k - 1] + x[k]) / 2 if midway else x[k - 1]
                    found.append((score(targets[:k], targets[k:], weighted), column, threshold))
        return found

    def best_of(found: Any, y: Any) -> Any:
        scores = sorted(each[0] for each in found)
        rivals = scores[-2:] if form.score == "gap" else scores[:2]
        if len(y) < 10 and len(rivals) == 2 and np.isclose(*rivals):
            raise ValueError("The question promises no ties, so this table is no example.")
        best = max(found) if form.score == "gap" else min(found)
        return (*best[1:], best[0]) if form.private else best[1:]

    def reference(X: Any, y: Any, min_leaf: int) -> Any:
        scores, columns, allowed_thresholds = map(
            np.array, zip(*splits(X, y, min_leaf), strict=True)
        )
        return best_of(list(zip(scores, columns.tolist(), allowed_thresholds, strict=True)), y)

    def min_leaf_ignored(X: Any, y: Any, min_leaf: int) -> Any:
        return best_of(splits(X, y, 1), y)

    def more_than_min_leaf(X: Any, y: Any, min_leaf: int) -> Any:
        return best_of(splits(X, y, min_leaf + 1), y)

    def cut_at_a_value(X: Any, y: Any, min_leaf: int) -> Any:
        return best_of(splits(X, y, min_leaf, midway=False), y)

    others = []
    if form.score != "gap":

        def unweighted(X: Any, y: Any, min_leaf: int) -> Any:
            return best_of(splits(X, y, min_leaf, weighted=False), y)

        message = "This scores each side by a mean, and takes no account of how many rows it has."
        others.append(cl.Mistake(unweighted, message))

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        def table(column: Any, target: Any) -> Any:
            """Rows on which `target` runs in the order of one column. The others tell little."""
            X = rng.uniform(0, 1, (len(target), 3))
            X[:, column] = np.cumsum(rng.uniform(1, 2, len(target)))
            for other in {0, 1, 2} - {column}:
                X[:, other] = np.arange(len(target)) % (2 + other) * rng.uniform(1, 2)
            rows = rng.permutation(len(target))
            return X[rows], (np.array(target) + rng.normal(0, 0.01, len(target)))[rows]

        def small_table() -> Any:
            """Most of a grid, so that values repeat and no two splits part the rows alike."""
            # Unless the number of rows is prime, two splits can have the same absolute error.
            cells = np.column_stack(np.divmod(rng.permutation(15)[:13], 3))
            return rng.normal(0, 5, 5)[cells][:, rng.permutation(2)], rng.normal(0, 3, 13)

        uneven = [0, 3, 0, 3, 0, 3, 3, 0, 2, 5, 5, 2, 2, 5, 5, 9]
        return {
            "min_leaf 1": answer(*table(2, uneven), 1),
            "a high outlier, min_leaf 3": answer(*table(1, [0] * 15 + [30]), 3),
            "a low outlier, min_leaf 2": answer(*table(0, [-30] + [0] * 12), 2),
            "small tables": [answer(*small_table(), 1 + turn % 2) for turn in range(40)],
        }

    return cl.Exercise(
        name="best_split",
        reference=reference,
        probe=probe,
        examples=[
            f"np.array([[1.0, 4], [1, 2], [3, 8], [5, 2], [5, 8]]), np.array({y}), min_leaf={least}"
            for y, least in [
                ([2.0, 1, 7, 4, 13], 1),
                ([2.0, 1, 7, 4, 13], 2),
                ([1.0, 3, 2, 12, 8], 1),
                ([0.0, 4, 9, 3, 5], 1),
            ]
        ]
        + [
            f"np.c_[np.arange(7.0)], np.array({y}), min_leaf={least}"
            for y, least in [([20.0, 9, 1, 2, 4, 3, 1], 3), ([0.0, 0, 0, 3, 4, 6, 9], 1)]
        ],
        clues={
            "": "List every column's thresholds, each with its two sides' sizes and its score, and "
            "compare them with those that your function tries."
        },
        forbids=("RegressionTree", "BaseDecisionTree", "DecisionTreeRegressor"),
        section="Lesson 14: Choosing a threshold",
        mistakes=[
            cl.Mistake(
                min_leaf_ignored,
                "Splits with too few rows get through. Each of the two sides needs at least "
                "`min_leaf`.",
            ),
            cl.Mistake(
                more_than_min_leaf,
                "Splits with exactly `min_leaf` rows on a side are passed over. They are allowed.",
                credit=0.7,
            ),
            cl.Mistake(
                cut_at_a_value,
                "The rows are split correctly, but the threshold belongs midway between two "
                "values.",
                credit=0.7,
            ),
            *others,
        ],
    )
