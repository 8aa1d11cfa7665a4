"""Choosing a memory, then testing it beside a baseline. The forms differ in which errors count."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

COUNTED = {
    "weekends": "Only **weekends** are hard to staff, so every RMSE here is over the days for which "
    "`position % 7` is 5 or 6.",
    "shortfall": "Only **running short** matters, so in every RMSE here a forecast above the real "
    "demand counts as an error of 0.",
    "percent": "In every RMSE here, each error is taken as a **percentage** of that day's real "
    "demand.",
    "double": "Running short is worse than pumping too much, so in every RMSE here an error is "
    "**doubled**, before it is squared, if the forecast was too low.",
    "tank": "A tank absorbs half a megalitre either way, so in every RMSE here **0.5 is taken off** "
    "the size of each error, and a smaller error counts as 0.",
}


class Form(Choices):
    counted: str = ""


FORMS = [Form(counted=counted) for counted in COUNTED]


def question(form: Form) -> str:
    counted = (
        f"\n\n{COUNTED[form.counted]} That goes for choosing too. In a `result` of "
        "`cl.cross_validate`, `result.rows` holds the positions of the days that were forecast, "
        "and `result.predictions[result.rows]` their forecasts."
        if form.private
        else ""
    )
    return f"""
### Task 2: choose the memory, then test it (2 points)

The pumping schedule needs `demand` **three days ahead**. The candidates are `cl.Autoregression` with
`season=7` and a memory of 1, 2, 4, 7 or 14.

1. Lock away the last 40 days. On the first 240, choose the memory with the lowest error, by a rolling
   origin whose first fit has 200 values and which moves on a day at a time.
2. Test that memory on the whole series, by a rolling origin whose first fit has 240 values. Test
   the baseline in the same way. Demand follows the week and returns to its usual level, so the baseline is
   the mean of the past days that fell on the same weekday: `cl.Autoregression(0, season=7)`.{counted}

Make a dictionary `plan` with the keys `"memory"`, `"test_rmse"` and `"baseline_rmse"`. You may use
anything in `cl`. The memory counts only if its test RMSE is right too.
"""


def solution(form: Form, demand: Any) -> Any:
    def rmse(memory: int, series: Any, first: Any) -> Any:
        model = cl.Autoregression(memory, season=7)
        result = cl.cross_validate(model, series, cv=cl.RollingOrigin(first, horizon=3))
        if not form.private:
            return result.rmse
        days = result.rows
        errors = series[days] - result.predictions[days]
        if form.counted == "weekends":
            errors = errors[days % 7 >= 5]
        elif form.counted == "shortfall":
            errors = np.maximum(errors, 0)
        elif form.counted == "percent":
            errors = 100 * errors / series[days]
        elif form.counted == "double":
            errors = np.where(errors > 0, 2 * errors, errors)
        else:
            errors = np.maximum(np.abs(errors) - 0.5, 0)
        return np.sqrt(np.mean(errors**2))

    chosen = min([1, 2, 4, 7, 14], key=lambda memory: rmse(memory, demand[:240], 200))
    return {
        "memory": chosen,
        "test_rmse": rmse(chosen, demand, 240),
        "baseline_rmse": rmse(0, demand, 240),
    }


def visible(form: Form) -> Task:
    return Task("plan", points=2, form={"memory": int, "test_rmse": float, "baseline_rmse": float})


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from functools import cache

    from course_lib.data.variants.a5 import town_use
    from course_lib.teaching.plain import part

    series = town_use(student_id)

    def score(days: Any, real: Any, made: Any) -> Any:
        if form.counted == "weekends":
            weekend = np.isin(days % 7, [5, 6])
            return cl.rmse(real[weekend], made[weekend])
        if form.counted == "shortfall":
            return cl.rmse(real, np.minimum(made, real))
        if form.counted == "percent":
            return 100 * cl.rmse(real / real, made / real)
        if form.counted == "double":
            return np.mean((real - made) ** 2 * (1 + 3 * (made < real))) ** 0.5
        if form.counted == "tank":
            return cl.rmse(real, np.clip(real, made - 0.5, made + 0.5))
        return cl.rmse(real, made)

    @cache
    def backtest(memory: int, first: Any, horizon: int) -> Any:
        model, origins = cl.Autoregression(memory, season=7), cl.RollingOrigin(first, horizon)
        result = cl.cross_validate(model, series[: first + 40], cv=origins)
        return result.rows, series[result.rows], result.predictions[result.rows]

    def rmse(memory: int, first: Any, horizon: int) -> Any:
        return score(*backtest(memory, first, horizon))

    def report(test_from: int = 240, horizon: int = 3) -> Any:
        memory = min((1, 2, 4, 7, 14), key=lambda memory: rmse(memory, 200, horizon))
        return {
            "memory": memory,
            "test_rmse": rmse(memory, test_from, horizon),
            "baseline_rmse": rmse(0, test_from, horizon),
        }

    def reference() -> Any:
        return report()

    def one_day_ahead() -> Any:
        return report(horizon=1)

    def quoted_the_validation_error() -> Any:
        return report(test_from=200)

    def same_as_today() -> Any:
        days = np.arange(242, 280)
        return report() | {"baseline_rmse": score(days, series[days], series[days - 3])}

    def no_root() -> Any:
        return {key: value**2 if "rmse" in key else value for key, value in report().items()}

    def by_part(result: Any) -> Any:
        # A memory is easy to guess, so it counts only with its test error.
        memory, error = part(result, "memory"), part(result, "test_rmse")
        return {
            "test_rmse": error,
            "memory and test_rmse together": [memory, error],
            "baseline_rmse": part(result, "baseline_rmse"),
        }

    def working() -> Any:
        choosing, _, by_two = backtest(2, 200, 3)
        testing, _, by_baseline = backtest(0, 240, 3)
        return {
            "first and last of `result.rows` when choosing": choosing[[0, -1]],
            "memory 2's forecast for the last of those days": by_two[-1],
            "memory 2's RMSE when choosing": rmse(2, 200, 3),
            "first and last of `result.rows` when testing": testing[[0, -1]],
            "the baseline's forecast for the last day": by_baseline[-1],
            "the chosen memory's": backtest(reference()["memory"], 240, 3)[2][-1],
        }

    worked = score(np.arange(4, 8), np.array([10, 20, 40, 25]), np.array([13, 16, 42, 25]))
    scoring = (
        "Each score is on the whole series, with `season=7`, `min_train=240` and `horizon=3`. "
        "Try your RMSE on made-up days at positions 4 to 7: real values of [10, 20, 40, 25] and "
        f"forecasts of [13, 16, 42, 25] should score {worked:.4g}."
    )
    return cl.Exercise(
        name="plan",
        reference=reference,
        exact=True,
        working=working,
        properties=by_part,
        section="Lesson 13: How much memory?",
        clues={
            "test_rmse": scoring,
            "memory and test_rmse together": "This pair needs both. The memory is the one, of "
            "1, 2, 4, 7 and 14, that scores lowest on `demand[:240]` with `min_train=200`, by "
            "the same season, horizon and RMSE as in the test.",
            "baseline_rmse": scoring,
        },
        mistakes=[
            cl.Mistake(
                one_day_ahead,
                "These scores are for one day ahead. Give both rolling origins `horizon=3`.",
                section="Lesson 13: Several steps ahead",
                credit=0.4,
            ),
            cl.Mistake(
                quoted_the_validation_error,
                "These errors come from the days that chose the memory. Score the locked days.",
                credit=1 / 3,
            ),
            cl.Mistake(no_root, "These are MSEs. Take their square roots.", credit=0.8),
            cl.Mistake(
                same_as_today,
                "This baseline is same as today, which ignores the week and is too easy to beat. "
                "Use the weekday mean.",
            ),
        ],
    )
