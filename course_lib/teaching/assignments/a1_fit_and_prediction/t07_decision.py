"""Choosing by optimism. The forms differ in the two models, and in where σ comes from."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

COLUMNS = {
    "none": "",
    "mean": " and one more: the **mean** of the flat's ten ratings",
    "ends": " and two more: the **highest** of the flat's ten ratings, and the **lowest**",
    "fives": " and one more: **how many** of the flat's ten ratings are 5",
    "ratings": " and the ten columns of `ratings`",
    "squares": ", the ten columns of `ratings`, and the **square** of each of those ten",
}
NOISES = {
    "known": r"Take the noise to have SD $\sigma = 100$ pounds.",
    "percent": r"Take the noise SD, $\sigma$, to be **8% of the training rows' mean rent**.",
    "residuals": r"Nobody knows the noise, so for both models take $\sigma^2$ to be the **large** "
    "model's training RSS divided by $n - p$, its number of rows less its number of parameters.",
}
VARIANCES = {
    "known": "100²",
    "percent": "the square of 8% of the first 48 rents' mean",
    "residuals": "the large model's RSS (a sum, not a mean) over 48 − its p, so it needs that "
    "model's columns too",
}


class Form(Choices):
    small: str = "none"
    large: str = "ratings"
    noise: str = "known"


FORMS = [
    Form(small="mean", large="ratings", noise="residuals"),
    Form(small="ends", large="squares", noise="residuals"),
    Form(small="fives", large="ratings", noise="percent"),
    Form(small="mean", large="squares", noise="percent"),
    Form(small="fives", large="squares", noise="known"),
]


def question(form: Form) -> str:
    facts = "the four columns of `X`" if form.private else "those"
    return f"""
## Task 7: are the ratings worth having? (3 points)

The manager wants to choose between two linear models without spending the test rows on it.

- `"small"` uses the four columns of `X`{COLUMNS[form.small]}.
- `"large"` uses {facts}{COLUMNS[form.large]}.

{NOISES[form.noise]} Fit each model to the **training rows**. Then correct its training MSE for optimism, to estimate its MSE on the same 48 flats if they were rented again with new noise.

Set `decision` to a dictionary of the two estimates, in pounds², and the model that they favour, in the form `{{"small": 1.0, "large": 2.0, "keep": "small"}}`. The ratings matter in some students' towns and not in others. The choice earns its point only if both estimates are right too.
"""


def solution(form: Form, X: Any, ratings: Any, rent: Any) -> Any:
    if form.small == "mean":
        small = np.column_stack([X, ratings.mean(axis=1)])
    elif form.small == "ends":
        small = np.column_stack([X, ratings.max(axis=1), ratings.min(axis=1)])
    elif form.small == "fives":
        small = np.column_stack([X, np.sum(ratings == 5, axis=1)])
    else:
        small = X
    if form.large == "squares":
        large = np.column_stack([X, ratings, ratings**2])
    else:
        large = np.column_stack([X, ratings])

    def training_mse(table: Any) -> Any:
        return cl.mse(rent[:48], cl.Linear().fit(table[:48], rent[:48]).predict(table[:48]))

    if form.noise == "residuals":
        noise_variance = 48 * training_mse(large) / (48 - large.shape[1] - 1)
    elif form.noise == "percent":
        noise_variance = (0.08 * rent[:48].mean()) ** 2
    else:
        noise_variance = 100**2
    corrected = {
        size: training_mse(table) + 2 * noise_variance * (table.shape[1] + 1) / 48
        for size, table in {"small": small, "large": large}.items()
    }
    return corrected | {"keep": "small" if corrected["small"] < corrected["large"] else "large"}


def visible(form: Form) -> Task:
    return Task("decision", points=3, form={"small": float, "large": float, "keep": ("small", "large")})  # fmt: skip


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.data.variants.a1 import telling_flats
    from course_lib.teaching.plain import part

    X, ratings, rent = telling_flats(student_id)
    few = np.c_[np.ones(60), X]
    many = (
        np.c_[few, ratings, ratings * ratings] if form.large == "squares" else np.c_[few, ratings]
    )
    if form.small == "mean":
        few = np.c_[few, ratings.sum(axis=1)]
    elif form.small == "ends":
        few = np.c_[few, np.sort(ratings)[:, [0, -1]]]
    elif form.small == "fives":
        few = np.c_[few, (ratings // 5).sum(axis=1)]

    def fitted(design: Any, n: Any) -> Any:
        return design[:n] @ np.linalg.lstsq(design[:n], rent[:n])[0]

    def rss(design: Any, n: Any) -> Any:
        return np.sum((rent[:n] - fitted(design, n)) ** 2)

    def noise_sd(n: Any) -> Any:
        if form.noise == "residuals":
            return (rss(many, n) / (n - len(many.T))) ** 0.5
        if form.noise == "percent":
            return sum(rent[:n]) / n * 8 / 100
        return 100

    def estimates(
        times: Any = 2, power: Any = 2, uncounted: Any = 0, n: Any = 48, divisor: Any = 48
    ) -> Any:
        sigma = noise_sd(n)
        small, large = (
            rss(design, n) / n + times * sigma**power * (len(design.T) - uncounted) / divisor
            for design in (few, many)
        )
        return {"small": small, "large": large, "keep": "small" if small < large else "large"}

    def reference() -> Any:
        return estimates()

    def uncorrected() -> Any:
        return estimates(times=0)

    def intercept_not_counted() -> Any:
        return estimates(uncounted=1)

    def half_the_gap() -> Any:
        return estimates(times=1)

    def sigma_not_squared() -> Any:
        return estimates(power=1)

    def divided_by_sixty() -> Any:
        return estimates(divisor=60)

    def used_every_row() -> Any:
        return estimates(n=60, divisor=60)

    def by_part(result: Any) -> Any:
        # The choice is easy to guess, so it counts only with the estimates behind it.
        small, large, keep = (part(result, key) for key in ("small", "large", "keep"))
        return {
            "small": small,
            "large": large,
            "estimates and choice together": [small, large, keep],
        }

    def working() -> Any:
        correction = 2 * noise_sd(48) ** 2 * len(few.T) / 48
        steps = {
            "p of the small model and of the large": [len(few.T), len(many.T)],
            "their predictions for row 0": [fitted(few, 48)[0], fitted(many, 48)[0]],
            "as a trial, the training MSE of a line in area alone": rss(few[:, :2], 48) / 48,
        }
        if form.noise == "residuals":
            # In full, this σ would give the large model's estimate away.
            steps["the divisor of the RSS in σ²"] = 48 - len(many.T)
            steps["σ, to the nearest 10 pounds"] = round(noise_sd(48), -1)
            steps["the small model's correction, to the nearest 500"] = (
                round(correction / 500) * 500
            )
        else:
            steps["σ²"] = noise_sd(48) ** 2
            steps["the small model's correction"] = correction
        return steps

    return cl.Exercise(
        name="decision",
        reference=reference,
        exact=True,
        working=working,
        properties=by_part,
        section="Lesson 02: Optimism",
        clues={
            "small": "It should be the model's MSE on the 48 training rows, plus 2σ²p/48. "
            "The model should have the four columns of "
            f"`X`{COLUMNS[form.small]}; p counts those and the intercept; σ² is "
            f"{VARIANCES[form.noise]}.",
            "large": "It should be the model's MSE on the 48 training rows, plus 2σ²p/48, with "
            "the same σ² as the small model's. It should have the four columns of "
            f"`X`{COLUMNS[form.large]}, and p counts those and the intercept.",
            "estimates and choice together": "This point needs both estimates, "
            "and the name of the model with the lower one.",
        },
        mistakes=[
            cl.Mistake(
                uncorrected,
                "These are the training errors, or barely more, and those flatter the larger "
                f"model most. Add the optimism, 2σ²p/n, where σ² is {VARIANCES[form.noise]}.",
            ),
            cl.Mistake(
                intercept_not_counted,
                "The correction is too small, as it is with one parameter too few. In 2σ²p/n, p "
                f"counts the intercept too, and σ² is {VARIANCES[form.noise]}.",
                credit=0.75,
            ),
            cl.Mistake(
                half_the_gap, "This adds σ²p/n, which is only half of the optimism.", credit=0.5
            ),
            cl.Mistake(
                sigma_not_squared,
                "The correction is far too small, as it is with σ in place of σ². The optimism "
                f"is 2σ²p/n, where σ² is {VARIANCES[form.noise]}.",
                credit=0.5,
            ),
            cl.Mistake(
                divided_by_sixty,
                "The correction is four fifths of what it should be, as with n = 60. In 2σ²p/n, "
                "n counts only the training rows.",
                credit=0.75,
            ),
            cl.Mistake(
                used_every_row,
                "These models were fitted to all 60 flats. Use the training rows only.",
                credit=0.5,
            ),
        ],
    )
