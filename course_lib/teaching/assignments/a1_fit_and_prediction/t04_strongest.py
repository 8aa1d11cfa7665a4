"""Ranking standardised coefficients. The forms differ in what is held fixed, and in the rows."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

FITS = {
    "together": """\
Fit a linear model to the **training rows**, using only the four columns of `X`.""",
    "alone": "Fit **four separate lines** to the **training rows**, one for each column of `X` "
    "on its own.",
    "gardens": "Fit a linear model to the **training rows that have a garden**, using only the "
    "other three columns of `X`.",
    "larger": "Fit a linear model to the **training rows whose `area` is above the training "
    "rows' mean**, using only the four columns of `X`.",
    "rated": "Fit a linear model to the **training rows**, using the four columns of `X` and, so "
    "that they are held fixed, the ten of `ratings`. Then look at the columns of `X` alone.",
    "liked": "Fit a linear model to the **training rows whose ten ratings add up to 30 or "
    "more**, using only the four columns of `X`.",
}


class Form(Choices):
    fit: str = "together"


FORMS = [Form(fit=fit) for fit in FITS if fit != "together"]


def question(form: Form) -> str:
    rows = "those same rows" if form.private else "the training rows"
    count = "three" if form.fit == "gardens" else "four"
    return f"""
## Task 4: what goes with a high rent? (2 points)

{FITS[form.fit]} Which predictor goes with the biggest change in rent, up or down, once their different units are allowed for?

Set `strongest` to a dictionary in the form `{{"name": "garden", "pounds_per_sd": [-30.1, 20.2, ...]}}`. Give that predictor's name, and a list of the {count} standardised coefficients, each with its sign, from the biggest change to the smallest. Standardise as in lesson 01, using `np.std(..., axis=0)` on {rows} and leaving the rent in pounds. The name counts only if the numbers are right too.
"""


def solution(form: Form, X: Any, ratings: Any, rent: Any, names: Any) -> Any:
    if form.fit == "gardens":
        chosen = np.flatnonzero(X[:48, 3] == 1)
        facts, target = X[chosen, :3], rent[chosen]
    elif form.fit == "larger":
        chosen = np.flatnonzero(X[:48, 0] > X[:48, 0].mean())
        facts, target = X[chosen], rent[chosen]
    elif form.fit == "liked":
        chosen = np.flatnonzero(ratings[:48].sum(axis=1) >= 30)
        facts, target = X[chosen], rent[chosen]
    else:
        facts, target = X[:48], rent[:48]
    if form.fit == "alone":
        slopes = np.array([cl.Linear().fit(fact, target).coef_[0] for fact in facts.T])
    elif form.fit == "rated":
        slopes = cl.Linear().fit(np.column_stack([facts, ratings[:48]]), target).coef_[:4]
    else:
        slopes = cl.Linear().fit(facts, target).coef_
    per_sd = slopes * facts.std(axis=0)
    order = np.argsort(-np.abs(per_sd))
    return {"name": names[order[0]], "pounds_per_sd": per_sd[order].tolist()}


def visible(form: Form) -> Task:
    return Task(
        "strongest",
        points=2,
        form={"name": ("area", "distance", "age", "garden"), "pounds_per_sd": list},
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.data.variants.a1 import telling_flats
    from course_lib.teaching.plain import part

    X, ratings, rent = telling_flats(student_id)
    if form.fit == "gardens":
        X, wanted = X[:, :3], X[:, 3] > 0
    elif form.fit == "larger":
        wanted = X[:, 0] > sum(X[:48, 0]) / 48
    elif form.fit == "liked":
        wanted = ratings.mean(axis=1) >= 3
    else:
        wanted = np.full(60, True)

    def coefficients(last: Any = 48, power: Any = 1) -> Any:
        rows = np.flatnonzero(wanted[:last])
        scaled = X[rows] / np.std(X[rows], axis=0) ** power
        if form.fit == "alone":
            return np.array([np.polyfit(column, rent[rows], 1)[0] for column in scaled.T])
        if form.fit == "rated":
            return cl.Linear().fit(np.hstack([ratings[rows], scaled]), rent[rows]).coef_[10:]
        return cl.Linear().fit(scaled, rent[rows]).coef_

    def largest(values: Any, size: Any = abs) -> Any:
        pairs = zip(("area", "distance", "age", "garden"), values, strict=False)
        names, ranked = zip(*sorted(pairs, key=lambda pair: -size(pair[1])), strict=True)
        return {"name": names[0], "pounds_per_sd": list(ranked)}

    def reference() -> Any:
        return largest(coefficients())

    def raw_coefficients() -> Any:
        return largest(coefficients(power=0))

    def one_sd_for_the_table() -> Any:
        return largest(coefficients(power=0) * np.std(X[:48][wanted[:48]]))

    def divided_by_the_sd() -> Any:
        return largest(coefficients(power=-1))

    def most_positive() -> Any:
        return largest(coefficients(), size=float)

    def dropped_the_sign() -> Any:
        return largest(abs(coefficients()))

    def smallest_first() -> Any:
        return reference() | {"pounds_per_sd": sorted(coefficients(), key=abs)}

    def used_every_row() -> Any:
        return largest(coefficients(last=60))

    def by_part(result: Any) -> Any:
        # A name is easy to guess, so it counts only with the numbers.
        name, pounds = part(result, "name"), part(result, "pounds_per_sd")
        return {"pounds_per_sd": pounds, "name and numbers together": [name, pounds]}

    def working() -> Any:
        # Two different columns, since one column's pair would multiply to a graded number.
        rows = np.flatnonzero(wanted[:48])
        return {
            "rows fitted": len(rows),
            "their mean rent": rent[rows].mean(),
            "coefficient of area, before standardising": coefficients(power=0)[0],
            "SD of distance": np.std(X[rows, 1]),
        }

    return cl.Exercise(
        name="strongest",
        reference=reference,
        exact=True,
        working=working,
        properties=by_part,
        section="Lesson 01: Explaining or predicting",
        clues={
            "pounds_per_sd": "Each number should be a coefficient times its column's SD on the "
            "rows fitted, dividing by n. The list should run from the biggest size to the "
            "smallest, with the signs kept.",
            "name and numbers together": "This point needs the list, and the name "
            "of the column that its first number belongs to.",
        },
        mistakes=[
            cl.Mistake(
                raw_coefficients,
                "This compares raw coefficients, whose sizes depend on the units. Multiply each "
                "by its predictor's SD.",
            ),
            cl.Mistake(
                one_sd_for_the_table,
                "This uses one SD for the whole table, so it still ranks the raw coefficients. "
                "`axis=0` gives each column its own.",
                credit=0.5,
            ),
            cl.Mistake(
                divided_by_the_sd,
                "This divides each coefficient by its predictor's SD. Multiply instead.",
            ),
            cl.Mistake(
                most_positive,
                "These are the standardised coefficients, but not in order of size. Sort them "
                "ignoring the sign: a negative one can be the bigger change.",
                credit=0.5,
            ),
            cl.Mistake(
                dropped_the_sign,
                "The predictor and the sizes are right. Keep the signs: a negative coefficient "
                "goes with lower rents.",
                credit=0.75,
            ),
            cl.Mistake(
                smallest_first, "The numbers are right. Put the biggest change first.", credit=0.75
            ),
            cl.Mistake(
                used_every_row,
                "Test rows went into this. Use the training rows only.",
                credit=0.5,
            ),
        ],
    )
