"""The rolling-origin loop. The forms differ in how the origin moves, and in what is scored."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

ORIGINS = {
    "growing": "it is given one value more.",
    "sliding": "it is given the **latest `min_train` values only**, as the origin moves on a day "
    "at a time.",
    "striding": "it is given all the values so far. The origin moves on **`horizon` days at a "
    "time**, so that no day is forecast twice.",
}
SCORED = {
    "last": "score only the forecast `horizon` days ahead.",
    "total": "forecast `horizon` days. The error is the **total** of those days' real values minus "
    "the total of their forecasts.",
    "peak": "forecast `horizon` days. The error is the **highest** of those days' real values "
    "minus the highest of their forecasts.",
}


class Form(Choices):
    origins: str = "growing"
    scored: str = "last"


FORMS = [
    Form(origins=origins, scored=scored)
    for origins in ("sliding", "striding")
    for scored in ("total", "peak")
]


def question(form: Form) -> str:
    ending = (
        "all the days to be scored are in `series`. Return the RMSE, with one error for each origin."
        if form.private
        else "the day to be scored is in `series`. Return the RMSE of those forecasts."
    )
    return f"""
You forecast for a water company. All its records are simulated, with one value a day, oldest first.
Positions count from 0, as in NumPy. Add cells of your own to plot the series or try things out.

| Name | Holds |
|---|---|
| `demand` | the water that the town used on each of 280 days, in megalitres |
| `prices` | a dictionary of eight supplies, `"A"` to `"H"`, each with its price on 400 days, in pounds |
| `flow` | the water entering one district on each of 180 days, in cubic metres |

## Testing a forecast

### Task 1: a rolling origin for any forecaster (3 points)

Consultants keep offering the company forecasting methods. Each comes as a function:
`forecaster(past, steps)` takes an array of the values so far, and returns an array of forecasts for
the next `steps` days.

Write `backtest(series, forecaster, min_train, horizon)` to score one.

- At the first origin, the forecaster is given the first `min_train` values of the array `series`. At
  each later origin {ORIGINS[form.origins]}
- From each origin, {SCORED[form.scored]} A horizon of 1 is the day after the
  last value given.
- Carry on for as long as {ending}

Write the loop yourself, without `cl.RollingOrigin` or scikit-learn's splitters.
"""


def solution(form: Form, series: Any, forecaster: Any, min_train: int, horizon: int) -> Any:
    misses = []
    if form.origins == "striding":
        origins = range(min_train, len(series) - horizon + 1, horizon)
    else:
        origins = range(min_train, len(series) - horizon + 1)
    for known in origins:
        past = series[known - min_train : known] if form.origins == "sliding" else series[:known]
        real, forecasts = series[known : known + horizon], forecaster(past, horizon)
        if form.scored == "total":
            misses.append(np.sum(real) - np.sum(forecasts))
        elif form.scored == "peak":
            misses.append(np.max(real) - np.max(forecasts))
        else:
            misses.append(real[-1] - forecasts[-1])
    return np.sqrt(np.mean(np.square(misses)))


def visible(form: Form) -> Task:
    if form.private:
        return Task(
            "backtest",
            points=3,
            # This forecaster repeats the mean of what it is given. The horizon is two days.
            example=lambda f: f(
                np.array([5.0, 3, 8, 4, 15, 7]), lambda past, n: np.full(n, np.mean(past)), 2, 2
            ),
            gives=...,
        )
    return Task(
        "backtest",
        points=3,
        # Same as today, two days ahead, misses the last two values by 1 and by 7.
        example=lambda f: f(np.array([5.0, 2, 8, 3, 15]), lambda past, n: np.full(n, past[-1]), 2, 2),
        gives=5.0,
    )  # fmt: skip


def hidden(form: Form, student_id: str) -> cl.Exercise:
    def stretches(series: Any, forecaster: Any, min_train: int, horizon: int, late: int = 0) -> Any:
        """The real values and the forecasts, each with a row for each origin."""
        ends = np.arange(min_train, len(series) - horizon - late + 1)
        if form.origins == "striding":
            ends = ends[::horizon]
        pasts = [series[:end] for end in ends]
        if form.origins == "sliding":
            pasts = [past[-min_train:] for past in pasts]
        real = series[ends[:, None] + late + np.arange(horizon)]
        return real, np.array([forecaster(past, horizon) for past in pasts])

    def scored(days: Any) -> Any:
        if form.scored == "total":
            return days.sum(axis=1)
        return days.max(axis=1) if form.scored == "peak" else days[:, -1]

    def score(real: Any, made: Any) -> Any:
        return cl.rmse(scored(real), scored(made))

    def reference(series: Any, forecaster: Any, min_train: int, horizon: int) -> Any:
        real_by_origin, forecast_by_origin = map(
            scored, stretches(series, forecaster, min_train, horizon)
        )
        return cl.rmse(real_by_origin, forecast_by_origin)

    def always_one_step(series: Any, forecaster: Any, min_train: int, horizon: int) -> Any:
        return reference(series, forecaster, min_train, 1)

    def stopped_early(series: Any, forecaster: Any, min_train: int, horizon: int) -> Any:
        return reference(series[:-1], forecaster, min_train, horizon)

    def scored_a_day_late(series: Any, forecaster: Any, min_train: int, horizon: int) -> Any:
        return score(*stretches(series, forecaster, min_train, horizon, late=1))

    def scored_every_step(series: Any, forecaster: Any, min_train: int, horizon: int) -> Any:
        real, made = stretches(series, forecaster, min_train, horizon)
        return cl.rmse(real.ravel(), made.ravel())

    def no_root(series: Any, forecaster: Any, min_train: int, horizon: int) -> Any:
        return reference(series, forecaster, min_train, horizon) ** 2

    others = []
    if form.private:

        def grew_a_day_at_a_time(series: Any, forecaster: Any, min_train: int, horizon: int) -> Any:
            ends = range(min_train, len(series) - horizon + 1)
            made = [forecaster(series[:end], horizon) for end in ends]
            return score(np.array([series[end : end + horizon] for end in ends]), np.array(made))

        message = (
            "Here the forecaster gets all the values so far, one more each time. At each later "
            f"origin {ORIGINS[form.origins].replace('*', '')}"
        )
        others.append(cl.Mistake(grew_a_day_at_a_time, message, credit=0.5))

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        def drift(past: Any, steps: Any) -> Any:
            past = np.asarray(past)
            return past[-1] + np.mean(np.diff(past)) * np.arange(1, steps + 1)

        def replay(past: Any, steps: Any) -> Any:
            return 5 + 0.45 * (np.asarray(past)[-steps:] + np.mean(past))

        # The last series ends a day short of a whole number of horizons.
        cases = [(30, drift, 12, 3 if form.private else 1), (26, drift, 20, 2), (37, replay, 8, 5)]
        return {
            f"a horizon of {horizon}": answer(
                50 + np.cumsum(rng.normal(0.5, 3, days)), forecaster, min_train, horizon
            )
            for days, forecaster, min_train, horizon in cases
        }

    return cl.Exercise(
        name="backtest",
        reference=reference,
        probe=probe,
        examples=[
            "np.array([4.0, 1, 7, 2, 9, 5, 12]), lambda past, steps: past[-1] + np.arange(steps), 3, 2",
            "np.array([4.0, 2, 9, 1, 8, 5]), lambda past, steps: np.full(steps, sum(past)), 2, 2",
            "np.array([6.0, 2, 9, 1, 3, 8, 4, 7, 5]), lambda past, steps: past[:steps], 3, 3",
            "np.array([3.0, 8, 2, 6]), lambda past, steps: np.full(steps, past[-1]), 1, 1",
            # Days are left over after the last whole horizon, and the forecasts rise and fall.
            "np.array([5.0, 9, 2, 6, 1, 8, 3, 12]), lambda past, steps: past[-steps:], 3, 2",
            "np.array([5, 9, 2, 6, 1, 8, 3, 12, 4, 7, 0]), lambda past, steps: past[:steps] / 2, 4, 3",
        ],
        clues={
            "": "For each origin, print the values given, the forecasts, the real values and the "
            "one error, and compare them with the question. The last origin is the last with "
            "`horizon` days of `series` after it. Then square, average and take the root."
        },
        forbids=("RollingOrigin", "TimeSeriesSplit"),
        section="Lesson 13: Test on the future",
        mistakes=[
            cl.Mistake(
                always_one_step,
                "This always scores tomorrow's forecast. Ask for `horizon` steps.",
                section="Lesson 13: Several steps ahead",
            ),
            cl.Mistake(
                stopped_early,
                "The last value of the series is never scored. The loop needs one more origin.",
                credit=0.7,
            ),
            cl.Mistake(
                scored_a_day_late,
                "Each forecast is compared with the day after the one that it is for. Given k "
                "values, one day ahead is `series[k]`.",
                credit=0.4,
            ),
            cl.Mistake(no_root, "This is the MSE. Take its square root.", credit=0.8),
            cl.Mistake(
                scored_every_step,
                "This pools an error for every day up to the horizon. Each origin should give "
                "just one error, the one that the question describes.",
                credit=0.5,
            ),
            *others,
        ],
    )
