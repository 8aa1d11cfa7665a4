"""R² and adjusted R². The forms differ in the predictors, the target and the rows."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

PLANS = {
    "everything": """\
The manager would like to use everything. Fit a linear model to the **training rows**, with the four columns of `X` and the ten of `ratings` side by side as its predictors.""",
    "per metre": "The manager thinks in rent **per square metre**. Fit a linear model of `rent` "
    "divided by `area` to the **training rows**, with `distance`, `age`, `garden` and the ten "
    "columns of `ratings` as its predictors.",
    "gardens": "The manager would like a model for garden flats. Fit a linear model to the "
    "**training rows that have a garden**, with `area`, `distance`, `age` and the ten columns of "
    "`ratings` as its predictors.",
    "viewing": "The manager would like a model that needs only a viewing. Fit a linear model to "
    "the **training rows**, with three predictors: `area`, `garden` and the **mean** of the "
    "flat's ten ratings.",
    "ends": "The manager suspects that only a flat's best and worst points matter. Fit a linear "
    "model to the **training rows**, with four predictors: `distance`, `age`, the **highest** of "
    "the flat's ten ratings, and the **lowest**.",
    "older": "The manager would like a model for older flats. Fit a linear model to the "
    "**training rows whose `age` is at least the training rows' median**, with `area`, "
    "`distance` and the ten columns of `ratings` as its predictors.",
}


class Form(Choices):
    plan: str = "everything"


FORMS = [Form(plan=plan) for plan in PLANS if plan != "everything"]


def question(form: Form) -> str:
    return f"""
## Task 3: how well does it fit? (2 points)

{PLANS[form.plan]}

Set `fit_scores` to a dictionary of its R² and adjusted R² on those rows, in the form `{{"r2": 0.5, "adjusted": 0.4}}`.
"""


def solution(form: Form, X: Any, ratings: Any, rent: Any) -> Any:
    if form.plan == "per metre":
        table, target = np.column_stack([X[:, 1:], ratings])[:48], (rent / X[:, 0])[:48]
    elif form.plan == "gardens":
        chosen = np.flatnonzero(X[:48, 3] == 1)
        table, target = np.column_stack([X[:, :3], ratings])[chosen], rent[chosen]
    elif form.plan == "viewing":
        table, target = np.column_stack([X[:, [0, 3]], ratings.mean(axis=1)])[:48], rent[:48]
    elif form.plan == "ends":
        table = np.column_stack([X[:, 1:3], ratings.max(axis=1), ratings.min(axis=1)])[:48]
        target = rent[:48]
    elif form.plan == "older":
        chosen = np.flatnonzero(X[:48, 2] >= np.median(X[:48, 2]))
        table, target = np.column_stack([X[:, :2], ratings])[chosen], rent[chosen]
    else:
        table, target = np.column_stack([X, ratings])[:48], rent[:48]
    fitted = cl.Linear().fit(table, target).predict(table)
    return {"r2": cl.r2(target, fitted), "adjusted": cl.adjusted_r2(target, fitted, table.shape[1])}


def visible(form: Form) -> Task:
    return Task("fit_scores", points=2, form={"r2": float, "adjusted": float})


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.data.variants.a1 import telling_flats

    X, ratings, rent = telling_flats(student_id)
    area, distance, age, garden = X.T
    views, wanted = list(ratings.T), np.full(60, True)
    if form.plan == "per metre":
        facts, rent = [distance, age, garden], rent / area
    elif form.plan == "gardens":
        facts, wanted = [area, distance, age], garden > 0
    elif form.plan == "viewing":
        facts, views = [area, garden], [sum(views) / 10]
    elif form.plan == "ends":
        facts, views = [distance, age], list(np.sort(ratings).T[[0, -1]])
    elif form.plan == "older":
        facts, wanted = [area, distance], age >= np.quantile(age[:48], 0.5)
    else:
        facts = [area, distance, age, garden]

    def fit(columns: Any, last: Any = 48) -> Any:
        rows = np.flatnonzero(wanted[:last])
        table, y = np.transpose(columns)[rows], rent[rows]
        return table, y, cl.Linear().fit(table, y).predict(table)

    def scores(columns: Any, last: Any = 48, overcharge: Any = 0) -> Any:
        _, y, predicted = fit(columns, last)
        left = np.var(y - predicted) / np.var(y)
        n, k = len(y), len(columns) + overcharge
        return {"r2": 1 - left, "adjusted": 1 - left * (n - 1) / (n - k - 1)}

    def reference() -> Any:
        return scores(facts + views)

    def used_every_row() -> Any:
        return scores(facts + views, last=60)

    def left_out_the_ratings() -> Any:
        return scores(facts)

    def counted_the_intercept() -> Any:
        return scores(facts + views, overcharge=1)

    def ratings_not_charged() -> Any:
        return scores(facts + views, overcharge=-len(views))

    def working() -> Any:
        table, y, predicted = fit(facts + views)
        return {
            "rows fitted": len(y),
            "columns of predictors": table.shape[1],
            "sum of all the predictors in those rows": table.sum(),
            "mean of their target": y.mean(),
            "prediction for the first of them": predicted[0],
            "TSS": len(y) * y.var(),
        }

    return cl.Exercise(
        name="fit_scores",
        reference=reference,
        exact=True,
        working=working,
        section="Lesson 01: More than one predictor",
        clues={
            "r2": "It should be 1 − RSS/TSS, on the rows that the model was fitted to. "
            "Columns 0 to 3 of `X` are area, distance, age and garden.",
            "adjusted": "It should be 1 − (1 − R²)(n − 1)/(n − k − 1), so it needs the right R² "
            "first. n counts the rows that were fitted, and k the columns of predictors, without "
            "the intercept.",
        },
        mistakes=[
            cl.Mistake(
                used_every_row,
                "Test rows went into these scores. Use the training rows only.",
                credit=0.5,
            ),
            cl.Mistake(
                left_out_the_ratings,
                "This model has only columns of `X`, and nothing from the ratings.",
                credit=0.25,
            ),
            cl.Mistake(
                counted_the_intercept,
                "R² is right, but the adjustment is too large, as with one predictor too many. "
                "It should be 1 − (1 − R²)(n − 1)/(n − k − 1), where n counts the rows fitted "
                "and k leaves out the intercept.",
                credit=0.75,
            ),
            cl.Mistake(
                ratings_not_charged,
                "R² is right, but the adjustment is too small, as when the ratings are not "
                "counted. In (n − 1)/(n − k − 1), n counts only the rows fitted, and k every "
                "column of predictors.",
            ),
        ],
    )
