"""Feeding forecasts back, beside an outside predictor. The forms differ in the model's columns."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

SECOND = {
    "lag 2": "y_{t-2}",
    "lag 7": "y_{t-7}",
    "week": r"\,\frac{y_{t-1} + \dots + y_{t-7}}{7}",
}
WEATHER = {"level": "T_t", "heat": r"\max(T_t - 20,\ 0)", "rise": "(T_t - T_{t-1})"}


class Form(Choices):
    second: str = "lag 2"
    weather: str = "level"


FORMS = [
    Form(second=second, weather=weather)
    for second in ("lag 7", "week")
    for weather in ("heat", "rise")
]


def question(form: Form) -> str:
    model = (
        rf"\hat y_t = b_0 + b_1 y_{{t-1}} + b_2 {SECOND[form.second]} + c\,{WEATHER[form.weather]}"
    )
    return f"""
### Task 8: bring in the weather (3 points)

Demand rises on hot days, and the company buys a weather forecast. So it wants this model, in which
$T_t$ is the temperature on the **same** day as the demand $y_t$:

$${model}$$

Write `forecast_with_weather(used, temperature, outlook)`. All three are NumPy arrays. `used` and
`temperature` are past demand and temperature, for the same days. `outlook` holds the temperatures
expected on the days that follow, starting with tomorrow.

Fit the model by least squares to every past day that has {"seven days before it" if form.private else "both lags"}. Return one demand forecast for
each day of `outlook`, as a list or an array. You may use `cl.lag_table` and `cl.Linear`;
`np.column_stack` puts columns side by side.
"""


def solution(form: Form, used: Any, temperature: Any, outlook: Any) -> Any:
    values, degrees = list(used), np.concatenate([temperature, outlook])

    def row(t: Any) -> Any:
        if form.second == "week":
            earlier = np.mean(values[t - 7 : t])
        else:
            earlier = values[t - 7] if form.second == "lag 7" else values[t - 2]
        if form.weather == "heat":
            return [values[t - 1], earlier, max(degrees[t] - 20, 0)]
        if form.weather == "rise":
            return [values[t - 1], earlier, degrees[t] - degrees[t - 1]]
        return [values[t - 1], earlier, degrees[t]]

    first = 7 if form.private else 2
    model = cl.Linear().fit([row(t) for t in range(first, len(used))], used[first:])
    for t in range(len(used), len(degrees)):
        values.append(model.predict([row(t)])[0])
    return values[len(used) :]


def visible(form: Form) -> Task:
    if form.private:
        return Task(
            "forecast_with_weather",
            points=3,
            # Sixteen made-up days, and an outlook for two more.
            example=lambda f: list(
                f(
                    40 + np.arange(16.0) ** 2 % 11,
                    16 + np.arange(16.0) * 5 % 9,
                    np.array([23.0, 18]),
                )
            ),
            gives=...,
        )
    return Task(
        "forecast_with_weather",
        points=3,
        # Here each day's demand is exactly the day before's plus its own temperature.
        example=lambda f: list(
            f(np.cumsum([9.0, 1, 4, 2, 8, 5, 7]), np.array([9.0, 1, 4, 2, 8, 5, 7]), np.array([3.0, 6]))
        ),
        gives=[39.0, 45.0],
    )  # fmt: skip


def hidden(form: Form, student_id: str) -> cl.Exercise:
    memory = 7 if form.private else 2

    def two_of(lags: Any) -> Any:
        if form.second == "week":
            return np.c_[lags[:, 0], lags.mean(axis=1)]
        return lags[:, [0, -1]]

    def weather_of(degrees: Any) -> Any:
        if form.weather == "heat":
            return (degrees - 20).clip(0)
        if form.weather == "rise":
            return np.diff(degrees, prepend=degrees[0])
        return degrees

    def fitted(used: Any, weather: Any, slip: Any = "") -> Any:
        lags, y = cl.lag_table(used, memory)
        paired = weather[: len(y)] if slip == "out of step" else weather[memory : len(used)]
        return cl.Linear().fit(np.c_[two_of(lags), paired], y)

    def forecasts(used: Any, temperature: Any, outlook: Any, slip: Any = "") -> Any:
        weather = weather_of(np.r_[temperature, outlook])
        line = fitted(used, weather, slip)
        path = np.array(used, dtype=float)
        for heat in weather[len(used) :]:
            latest = two_of((used if slip == "not fed back" else path)[None, ::-1][:, :memory])
            latest = latest[:, ::-1] if slip == "swapped" else latest
            path = np.r_[path, line.predict(np.c_[latest, heat])]
        return path[len(used) :]

    def reference(used: Any, temperature: Any, outlook: Any) -> Any:
        return forecasts(used, temperature, outlook)

    def never_fed_back(used: Any, temperature: Any, outlook: Any) -> Any:
        return forecasts(used, temperature, outlook, "not fed back")

    def lags_swapped(used: Any, temperature: Any, outlook: Any) -> Any:
        return forecasts(used, temperature, outlook, "swapped")

    def temperature_out_of_step(used: Any, temperature: Any, outlook: Any) -> Any:
        return forecasts(used, temperature, outlook, "out of step")

    def ignored_the_weather(used: Any, temperature: Any, outlook: Any) -> Any:
        return forecasts(used, 0 * temperature, 0 * outlook)

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        paths = []
        for days, ahead in [(40, 9), (27, 4)]:
            temperature = rng.normal(20, 4, days + ahead)
            used = 10 + 0.8 * temperature[:days] + rng.normal(size=days)
            for t in range(2, days):
                used[t] += 0.6 * used[t - 1] - 0.2 * used[t - 2]
            paths.append(np.ravel(answer(used, temperature[:days].copy(), temperature[days:])))
            if len(paths[-1]) > ahead:
                return "too many"
        return {
            "tomorrow": [path[:1] for path in paths],
            "the day after": [path[1:2] for path in paths],
            "the later days": [path[2:] for path in paths],
        }

    days = np.arange(16.0)
    worked = fitted(40 + days**2 % 13, weather_of(15 + days * 4 % 9))
    slopes = ", ".join(f"{slope:.4g}" for slope in worked.coef_)
    return cl.Exercise(
        name="forecast_with_weather",
        reference=reference,
        probe=probe,
        examples=[
            f"40 + np.arange(16.0) ** 2 % 13, 15 + np.arange(16.0) * 4 % 9, {outlook}"
            for outlook in ("np.array([22.0, 17, 24])", "np.arange(16.0, 25)")
        ],
        findings={
            "too many": "`forecast_with_weather` gives more values than `outlook` has days. Return "
            "only the forecasts, one for each of those days, with no past day before them."
        },
        clues={
            "tomorrow": "The first value returned should be tomorrow's forecast. The fit needs an "
            f"intercept, and a row for each day from position {memory} on, with that day's demand "
            f"as its target. On the example's 16 days, its intercept is {worked.intercept_:.4g} and "
            f"its slopes are {slopes}. If yours differ, compare its first and last rows with the "
            "formula. If not, compare the row for tomorrow.",
            "the day after": "Tomorrow's forecast is right, so the fit is too. Print the row for "
            "the day after: every term of the formula moves on a day, with your forecast as the "
            "latest demand.",
            "the later days": "The first two forecasts are right. There should be one for each day "
            "of `outlook`, and for each, every term of the formula moves on a day, with your "
            "forecasts in place of the demands not yet known.",
        },
        section="Lesson 13: Several steps ahead",
        mistakes=[
            cl.Mistake(
                never_fed_back,
                "Every forecast uses the last real days as its lags. After tomorrow, your own "
                "forecasts must take their place.",
            ),
            cl.Mistake(
                lags_swapped,
                "The lags are in one order for fitting and the other for forecasting. "
                "`cl.lag_table` puts lag 1 first.",
                credit=0.5,
            ),
            cl.Mistake(
                temperature_out_of_step,
                "Each target is paired with an earlier day's weather. The lag table loses its "
                "first days, so the weather's column must lose the same ones.",
                section="Lesson 13: The lag table",
                credit=0.5,
            ),
            cl.Mistake(
                ignored_the_weather,
                "These forecasts use past demand alone. Add the weather as a third column.",
                section="Lesson 13: More columns for the table",
            ),
        ],
    )
