"""Lesson 13, Autoregression: exercises, votes and quiz."""

from typing import Any

import numpy as np

from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice, Guess


def lags_before(series: Floats, t: int, memory: int) -> Floats:
    window = series[t - memory : t]
    return window[::-1]


LAGS_BEFORE = Exercise(
    name="lags_before",
    reference=lags_before,
    probe=lambda answer, rng: {
        "t = 9, memory 4": answer(rng.normal(size=16).round(2), 9, 4),
        "t = 3, memory 3": answer(rng.normal(size=8).round(2), 3, 3),
        "t = 7, memory 2": answer(rng.normal(size=11).round(2), 7, 2),
    },
    examples=[
        "series=np.array([5.0, 11, 16, 23, 36, 58, 29]), t=5, memory=3",
        "series=np.array([5.0, 11, 16, 23, 36, 58, 29]), t=6, memory=2",
    ],
    clues={
        "": "The slice should hold exactly `memory` values, and the last of them should be the "
        "one at position `t - 1`."
    },
    section="The lag table",
    hints=[
        "`series[a:b]` starts at position a, and stops just before position b.",
        "The oldest value that you need is `memory` places before t. The newest is at t − 1.",
    ],
    mistakes=[
        mistake(
            "Your first lag is `series[t]`, which is the value that we want to predict. That is a "
            "leak: move the whole window one place earlier.",
            included_the_target=lambda series, t, memory: lags_before(series, t + 1, memory),
        ),
        mistake(
            "There is one value too many, and it is the target. End the slice at `t`, which a "
            "slice leaves out.",
            target_as_well=lambda series, t, memory: lags_before(series, t + 1, memory + 1),
        ),
        mistake(
            "Lag 1 is missing. A slice already stops before its end, so end it at `t`.",
            stopped_early=lambda series, t, memory: lags_before(series, t - 1, memory - 1),
        ),
        mistake(
            "This window starts at t and continues into the future. Take the values before t.",
            looked_ahead=lambda series, t, memory: lags_before(series, t + memory, memory),
        ),
        mistake(
            "These are the right values, oldest first. Lag 1 goes first.",
            reversed_twice=lambda series, t, memory: series[t - memory : t],
        ),
    ],
)


def forecast(intercept: float, coef: Floats, history: Floats, steps: int) -> list[float]:
    values = list(history)
    for _ in range(steps):
        lags = values[::-1][: len(coef)]
        values.append(intercept + np.dot(coef, lags))
    return values[len(history) :]


def oldest_lag_first(intercept: float, coef: Floats, history: Floats, steps: int) -> list[float]:
    return forecast(intercept, coef[::-1], history, steps)


def lags_from_zero(intercept: float, coef: Floats, history: Floats, steps: int) -> list[float]:
    values = list(history)
    for _ in range(steps):
        values.append(intercept + sum(b * values[-j] for j, b in enumerate(coef)))
    return values[len(history) :]


def never_fed_back(intercept: float, coef: Floats, history: Floats, steps: int) -> list[float]:
    return forecast(intercept, coef, history, 1) * steps


def kept_the_history(intercept: float, coef: Floats, history: Floats, steps: int) -> list[float]:
    return [*history, *forecast(intercept, coef, history, steps)]


def _probe_forecast(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    return {
        "memory 2": answer(3.0, np.array([1.2, -0.5]), rng.uniform(5, 15, 6).round(1), 4),
        "memory 3": answer(-1.0, np.array([0.6, 0.1, 0.2]), rng.uniform(5, 15, 7).round(1), 2),
        "memory 1": answer(0.5, np.array([-0.8]), np.array([4.0, 1.5, -2.5]), 5),
        "the shortest history": answer(2.0, np.array([0.3, 0.9]), np.array([7.0, 2]), 3),
    }


FORECAST = Exercise(
    name="forecast",
    reference=forecast,
    probe=_probe_forecast,
    examples=["intercept=1.0, coef=np.array([2.0, -0.5]), history=np.array([9.0, 4, 6]), steps=2"],
    clues={
        "": "Print the lags at each step. A forecast is the intercept, once, plus each "
        "coefficient times its lag. It then becomes lag 1, and the other lags move back."
    },
    section="Several steps ahead",
    hints=[
        "Loop `steps` times. Each turn calculates one forecast, and appends it to `values`.",
        "The lags are the last `len(coef)` of `values`, latest first. `np.dot(coef, lags)` "
        "multiplies them in pairs, and adds the results.",
        "At the end, `values[len(history):]` is the part that you added.",
    ],
    mistakes=[
        Mistake(
            oldest_lag_first,
            "The coefficients meet the lags in the opposite order. `coef[0]` multiplies the latest "
            "value, and `coef[-1]` the oldest lag.",
        ),
        Mistake(
            lags_from_zero,
            "`values[-0]` is the oldest value, not the latest. `coef[j]` goes with "
            "`values[-1 - j]`.",
        ),
        Mistake(
            never_fed_back,
            "Every step repeats the first forecast, so the lags never move. Print them at each "
            "step: the newest forecast should be lag 1 of the next.",
        ),
        mistake(
            "The intercept is missing. Add it at every step.",
            no_intercept=lambda intercept, coef, history, steps: forecast(0, coef, history, steps),
        ),
        Mistake(kept_the_history, "The forecasts are right. Return them without the history."),
        mistake(
            "This is the last forecast alone. Return one for each step.",
            last_step_only=lambda *given: forecast(*given)[-1],
        ),
    ],
)


def keep() -> dict[str, str]:
    # Read the rolling-origin score at the horizon that each team needs, against the baseline's.
    return {"bakery": "model", "bank": "baseline", "reservoir": "baseline"}


KEEP = Exercise(
    name="keep",
    reference=keep,
    section="Same as today",
    hints=[
        "R² compares a model with the mean. Here the baseline is same as today.",
        "For each team, find the one column that matches how far ahead it must forecast.",
    ],
    clues={
        "bakery": "Compare the two RMSEs 1 day ahead. The model's is the first.",
        "bank": "Compare the two RMSEs 1 day ahead. The model's is the first.",
        "reservoir": "Compare the two RMSEs 30 days ahead. The model's is the first.",
    },
    mistakes=[
        mistake(
            "All three are the wrong way round. At the horizon that a team needs, the lower RMSE "
            "wins, and the model's is written first. R² cannot decide: it is high for any series "
            "that moves slowly.",
            trusted_r_squared=lambda: {"bakery": "baseline", "bank": "model", "reservoir": "model"},
        ),
        mistake(
            "The bank's R² is 0.99, but same as today does slightly better with no model at all.",
            bank_by_r_squared=lambda: keep() | {"bank": "model"},
        ),
        mistake(
            "The reservoir's model wins one day ahead, but its forecasts are needed 30 days "
            "ahead, where it loses.",
            section="Several steps ahead",
            wrong_horizon=lambda: keep() | {"reservoir": "model"},
        ),
        mistake(
            "The bakery's sales are noisy, so its R² is low. Its model is still much better than "
            "the baseline.",
            bakery_by_r_squared=lambda: keep() | {"bakery": "baseline"},
        ),
    ],
)

EXERCISES = [LAGS_BEFORE, FORECAST, KEEP]

VOTES = [
    Choice(
        "two_ways",
        "Which method will have the lower error?",
        options=[
            "Memory 2, with both ways of scoring",
            "Join the points, with both ways of scoring",
            "Join the points with shuffled folds, memory 2 with a rolling origin",
            "Memory 2 with shuffled folds, join the points with a rolling origin",
        ],
        answer="Join the points with shuffled folds, memory 2 with a rolling origin",
        why="Joining the points works well only when the year after is a training row.",
    ),
    Guess(
        "direction",
        "On what percentage of days will the forecast have the right direction, up or down?",
        answer=50,
        close=(42, 58),
        unit="%",
        why="A coin would do about as well. R² measured the price's level, not its changes.",
    ),
    Choice(
        "long_forecast",
        "What will a sunspot forecast do over 30 years?",
        options=["Its waves will shrink", "Its waves will grow", "Its waves will keep their size"],
        answer="Its waves will shrink",
        why="Far ahead, the model is not sure when the peaks will come.",
    ),
    Guess(
        "seasonal_baseline",
        "What RMSE will the same month last year, plus the rise, have?",
        answer=0.68,
        close=(0.5, 1),
        unit="ppm",
        why="It uses the season and the trend, so it is almost as good as the model.",
    ),
]

QUIZ = [
    Question(
        "A series has 100 values. With a memory of 5, how many complete rows has its lag table?",
        right=("95", "The first five values have too few lags, so they are used only as lags."),
        wrong={
            "100": "The first value has no past at all, and the next four have too little.",
            "20": "The rows overlap. Each row starts one value later, not five.",
            "96": "That counts groups of five values. The last group has no target after it.",
        },
    ),
    Question(
        "Why can shuffled folds make a forecasting method look too good?",
        right=(
            "The method may use values from after the one that it predicts.",
            "Filling a gap between known values is easier than going past the last of them.",
        ),
        wrong={
            "Shuffling leaves more rows for testing in each fold.": (
                "Each of ten folds holds 10% of the rows, shuffled or not."
            ),
            "Shuffling may change the order of the lags inside each row of the table.": (
                "Whole rows are shuffled. Each row keeps its own lags."
            ),
            "They cannot, if there are enough folds.": (
                "With more folds, more of each row's neighbours are training rows. That makes "
                "the gaps even easier to fill."
            ),
        },
    ),
    Question(
        "A model forecasts a shop's daily sales. Saturdays are always the busiest days. Its RMSE "
        "is 40, and same as today has 90. What should you do next?",
        right=(
            "Compare it with the same day last week.",
            "Same as today ignores the weekly season. A baseline that uses it may be below 40.",
        ),
        wrong={
            "Use it, because it halves the baseline's error.": (
                "That baseline forecasts Sunday with Saturday's sales. It is too easy to improve "
                "on."
            ),
            "Check that its R² is above 0.9.": (
                "R² compares the model with the mean, which also ignores the weekly season."
            ),
            "Look for a leak, because 40 is probably too good.": (
                "No leak is needed. Any method that knows about Saturdays will gain a lot."
            ),
        },
    ),
    Question(
        "A sunspot forecast for 50 years ahead is almost flat. Why?",
        right=(
            "The model does not know when the peaks will come, so the mean is best.",
            "So far ahead, high and low values are both likely. The squared error is lowest "
            "between them.",
        ),
        wrong={
            "The model has found that the cycle is going to stop.": (
                "The model expects new noise to keep the cycle going. It cannot say when the "
                "peaks will come."
            ),
            "Small rounding errors grow when each forecast is used as a lag.": (
                "Exact arithmetic gives the same flat line."
            ),
        },
    ),
    Question(
        "You see a jump at row 150, add it to the model, and score forecasts from row 100 on. "
        "What is wrong?",
        right=(
            "Just after row 150, nobody knew that it was a jump.",
            "You found it by looking at later rows. Score only from a time when people could "
            "have recognised it, or search for it again at each origin.",
        ),
        wrong={
            "Nothing, because a rolling origin fits only to the past.": (
                "The coefficients come from the past, but your choice of row 150 did not."
            ),
            "A model with a jump is not linear in its parameters.": (
                "A jump is one more column, of zeros and ones, with one more coefficient."
            ),
        },
    ),
]
