"""Choosing a degree and refitting. The forms differ in the rule, and in what is predicted."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

RULES = {
    "lowest": "the degree with the lowest pooled error",
    "near": "the **lowest degree** whose pooled MSE is at most 1.1 times the best one",
    "climb": "the **first degree**, counting up from 0, whose pooled MSE is lower than the next "
    "degree's",
    "shortlist": "the **lowest degree** among the three with the best pooled MSEs",
}
FORECASTS = {
    "extra": "how much more energy, in kWh per 100 km, the model that you would hand over predicts "
    "for a trip at −8 °C than for one at 18 °C",
    "round": "the energy, in kWh, that the model that you would hand over predicts for a delivery round of "
    "40 km at −9 °C and then 110 km at 2 °C",
    "reach": "how many kilometres a battery of 60 kWh lasts at 33 °C, according to the model that "
    "you would hand over",
    "percent": "by how many percent the model that you would hand over predicts more energy at "
    "−5 °C than at 20 °C",
}
FORMULAS = {
    "extra": "f(−8) − f(18)",
    "round": "0.4 × f(−9) + 1.1 × f(2)",
    "reach": "100 × 60 / f(33)",
    "percent": "100 × (f(−5) − f(20)) / f(20)",
}


class Form(Choices):
    rule: str = "lowest"
    forecast: str = "extra"


FORMS = [
    Form(rule=rule, forecast=forecast)
    for rule in ("near", "climb", "shortlist")
    for forecast in ("round", "reach", "percent")
]


def question(form: Form) -> str:
    return f"""
### Task 9: give the dispatcher a model (3 points)

The firm's rule is to compare polynomials of degree 0 to 8 by 10-fold cross-validation, all on the
folds of `cl.KFold(10, seed=1)`, and to use {RULES[form.rule]}. Follow the rule
on your log, and make a dictionary `decision` with these keys:

| Key | Value |
|---|---|
| `"degree"` | the degree chosen |
| `"rmse"` | its cross-validated RMSE, in kWh per 100 km |
| `"{form.forecast}"` | {FORECASTS[form.forecast]} |

You may use anything in `cl`. Think about which rows the model that you hand over should be fitted to.
"""


def solution(form: Form, temperature: Any, energy: Any) -> Any:
    candidates = [cl.Polynomial(degree) for degree in range(9)]
    errors = cl.error_curve(candidates, temperature, energy, cl.KFold(10, seed=1)).cv_mse
    if form.rule == "near":
        degree = np.flatnonzero(errors <= 1.1 * errors.min())[0]
    elif form.rule == "climb":
        degree = np.flatnonzero(errors[:-1] < errors[1:])[0]
    elif form.rule == "shortlist":
        degree = np.argsort(errors)[:3].min()
    else:
        degree = errors.argmin()
    model = candidates[degree].fit(temperature, energy)
    if form.forecast == "round":
        forecast = model.predict([-9, 2]) @ np.array([40, 110]) / 100
    elif form.forecast == "reach":
        forecast = 100 * 60 / model.predict([33])[0]
    elif form.forecast == "percent":
        cold, mild = model.predict([-5, 20])
        forecast = 100 * (cold - mild) / mild
    else:
        cold, mild = model.predict([-8, 18])
        forecast = cold - mild
    return {"degree": degree, "rmse": np.sqrt(errors[degree]), form.forecast: forecast}


def visible(form: Form) -> Task:
    return Task("decision", points=3, form={"degree": int, "rmse": float, form.forecast: float})


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.data.variants import a3

    x, y = a3.telling_van_log(student_id) if form.private else a3.van_log(student_id)
    models, folds = [cl.Polynomial(degree) for degree in range(9)], cl.KFold(10, seed=1)
    curve = cl.error_curve(models, x, y, folds)

    def chosen(errors: Any) -> int:
        if form.rule == "near":
            return min(d for d in range(9) if errors[d] / min(errors) <= 1.1)
        if form.rule == "climb":
            return min((d for d in range(8) if errors[d] < errors[d + 1]), default=8)
        if form.rule == "shortlist":
            return min(d for d in range(9) if sum(errors < errors[d]) < 3)
        return min(range(9), key=lambda d: errors[d])

    best = chosen(curve.cv_mse)

    def refitted(degree: int, rows: Any) -> Any:
        return np.polynomial.Polynomial.fit(x[rows], y[rows], degree)

    def report(degree: int, errors: Any = curve.cv_mse, rows: Any = slice(None)) -> Any:
        at = refitted(degree, rows)
        if form.forecast == "round":
            forecast = 0.4 * at(-9) + 1.1 * at(2)
        elif form.forecast == "reach":
            forecast = 6000 / at(33)
        elif form.forecast == "percent":
            forecast = 100 * at(-5) / at(20) - 100
        else:
            forecast = at(-8) - at(18)
        return {"degree": degree, "rmse": errors[degree] ** 0.5, form.forecast: forecast}

    def reference() -> Any:
        return report(best)

    def no_root() -> Any:
        return report(best, curve.cv_mse**2)

    def quoted_training_error() -> Any:
        return report(best, curve.train_mse)

    def chose_by_training_error() -> Any:
        return report(8, curve.train_mse)

    def kept_the_last_fit() -> Any:
        return report(best, rows=list(folds.split(x))[-1][0])

    def default_seed() -> Any:
        errors = cl.error_curve(models, x, y, cl.KFold(10)).cv_mse
        return report(chosen(errors), errors)

    others = []
    if form.rule != "lowest":

        def took_the_lowest() -> Any:
            return report(int(curve.cv_mse.argmin()))

        message = "This is the degree with the lowest error. The firm's rule picks another."
        others.append(cl.Mistake(took_the_lowest, message, credit=1 / 3))

    def working() -> Any:
        _, test = next(folds.split(x))
        other = 2 if best == 1 else 1  # The chosen degree's MSE would give its RMSE away.
        return {
            "the first fold's three lowest test row numbers": np.sort(test)[:3],
            f"pooled MSE of degree {other}": curve.cv_mse[other],
            "rows that the final model is fitted to": len(x),
            "its prediction at 10 °C": refitted(best, slice(None))(10),
        }

    return cl.Exercise(
        name="decision",
        reference=reference,
        exact=True,
        working=working,
        section="Lesson 09: Refit on all the rows",
        clues={
            "degree": "Print the nine pooled MSEs from `cl.KFold(10, seed=1)`, beside their "
            f"degrees, 0 to 8. The rule takes {RULES[form.rule]}.",
            "rmse": "It should be the root of the chosen degree's own MSE, pooled over the "
            "held-out rows of `cl.KFold(10, seed=1)`.",
            form.forecast: f"It should be {FORMULAS[form.forecast]}, where f is the chosen "
            "degree refitted to all 60 trips, and predicts kWh per 100 km.",
        },
        mistakes=[
            cl.Mistake(no_root, "The error given is the MSE. Take its square root.", credit=0.85),
            cl.Mistake(
                quoted_training_error,
                "The RMSE is too low, and matches the final model's training error. Quote the "
                "root of the chosen degree's own MSE, pooled over the held-out rows.",
            ),
            cl.Mistake(
                chose_by_training_error,
                "This goes by training error, which always favours the highest degree. Compare "
                "the cross-validated errors.",
            ),
            cl.Mistake(
                kept_the_last_fit,
                "The forecast matches the last fold's model, which saw nine tenths of the log. "
                f"It should be {FORMULAS[form.forecast]}, where f is the chosen degree refitted "
                "to all the trips.",
            ),
            cl.Mistake(
                default_seed,
                "This matches the folds of seed 0. The firm's rule uses `cl.KFold(10, seed=1)`, "
                "and the RMSE is the root of the chosen degree's own pooled MSE.",
                credit=2 / 3,
            ),
            *others,
        ],
    )
