"""Lesson 13: forecasting a series from its own past."""

from typing import Any

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, find_the_flaw
from course_lib.teaching.practice.writing import (
    between,
    different,
    listed,
    mean_square,
    num,
    pick,
    term,
)


def forecast_by_hand(rng: Generator) -> PracticeQuestion:
    series = 2 * different(rng, 2, 10, 4)
    intercept, steps = between(rng, 1, 5), between(rng, 1, 3)
    first, second = pick(rng, [(0.5, 1), (1, -0.5), (1, 0.5), (2, -1), (1.5, -0.5)])

    def formula(lag_1: str, lag_2: str) -> str:
        return (
            f"{intercept} + {num(first)} × {lag_1} {'−' if second < 0 else '+'} {num(abs(second))} "
            f"× {lag_2}"
        )

    def carry_on(on_lag_1: float, on_lag_2: float) -> list[float]:
        values = list(series)
        for _ in range(steps):
            values.append(intercept + on_lag_1 * values[-1] + on_lag_2 * values[-2])
        return values

    values = carry_on(first, second)
    slips = [(carry_on(second, first)[-1], "You exchanged the lags. Lag 1 is the latest value.")]
    if steps == 1:
        slips += [
            (values[-1] - intercept, "You left out the intercept."),
            (
                intercept + first * series[-2] + second * series[-3],
                "That is the forecast for day 4. For day 5, lag 1 is day 4.",
            ),
        ]
    else:
        slips += [
            (
                values[-2],
                f"That is the forecast for day {3 + steps}. Use it as lag 1, and go one more step.",
            ),
            (
                intercept + first * values[-2] + second * values[-4],
                "You moved lag 1 forward, but not lag 2. Both move at each step.",
            ),
        ]
    working = [
        f"Day {at + 1}: {formula(term(values[at - 1]), term(values[at - 2]))} = {num(values[at])}."
        for at in range(4, len(values))
    ]
    if steps > 1:
        working.insert(0, "Go one day at a time. Each forecast becomes lag 1 for the next day.")
    story = (
        f"An autoregression predicts {formula('(lag 1)', '(lag 2)')}. "
        "The series is known up to day 4."
    )
    table = {"Day": [1, 2, 3, 4], "Value": series}
    return PracticeQuestion(
        story, f"What is its forecast for day {4 + steps}?", values[-1], slips, working, table
    )


def score_the_baseline(rng: Generator) -> PracticeQuestion:
    series, horizon = 20 + np.cumsum(rng.integers(-3, 5, 6)), between(rng, 1, 2)
    tested = between(rng, 2, 3)

    def errors_at(ahead: int) -> Any:
        return series[-tested:] - series[-tested - ahead : -ahead]

    errors = errors_at(horizon)
    mse = (errors**2).mean()
    ahead = "1 day" if horizon == 1 else "2 days"
    fixed = series[-tested:] - series[-tested - horizon]
    slips = [
        (
            (errors_at(3 - horizon) ** 2).mean(),
            f"You used the wrong day. Each forecast is the value from {ahead} before.",
        ),
        (
            (fixed**2).mean(),
            "You made every forecast from one day. The origin moves forward each time.",
        ),
        (mse * tested, "That is the sum of the squared errors. Take their mean."),
    ]
    working = [
        f"Each forecast is the value from {ahead} before: {listed(series[-tested:] - errors)}.",
        f"The errors are {listed(errors)}.",
        f"MSE = {mean_square(errors)}.",
    ]
    story = f"The baseline “same as today” forecasts {ahead} ahead, from a rolling origin."
    ask = f"What is the MSE of its forecasts for the last {tested} days?"
    return PracticeQuestion(story, ask, mse, slips, working, {"Day": range(1, 7), "Value": series})


def audit_a_forecast(rng: Generator) -> PracticeQuestion:
    days = between(rng, 3, 10)
    return find_the_flaw(
        rng,
        f"A trader must forecast a price {days} days ahead. He uses an autoregression.",
        [
            Step(
                "He scores each forecast with a fit to earlier days only.",
                "He shuffles the days, and scores the forecasts with ten folds.",
                "In use, only the past is known. A rolling origin keeps it so in the test.",
            ),
            Step(
                f"He scores forecasts that look {days} days ahead.",
                "He scores forecasts that look one day ahead.",
                "Errors grow with the horizon, so score the horizon that you need.",
            ),
            Step(
                "He chooses the memory with the lowest error on days that were not fitted.",
                "He chooses the memory with the lowest error on the days that were fitted.",
                "A longer memory is more flexible, so training error prefers it.",
            ),
            Step(
                "He will use the model only if it beats “same as today”.",
                f"He will use the model only if its R² is above 0.9{between(rng, 1, 8)}.",
                "For a series that moves slowly, even “same as today” has a high R². "
                "Compare with it.",
            ),
            Step(
                "In his lag table, every predictor comes from a day before the target's.",
                "In his lag table, one predictor is the mean price of the days around the "
                "target's.",
                "A forecast can use only what is known on the day when it is made.",
            ),
            Step(
                "To go further ahead, he uses each forecast as the next lag 1.",
                "To go further ahead, he uses each day's real price as the next lag 1.",
                "The real prices after the origin are not known yet. "
                "Their forecasts take their place.",
            ),
        ],
    )


FAMILIES = [forecast_by_hand, score_the_baseline, audit_a_forecast]
