"""Lesson 13, Autoregression: exercises and quiz."""

from typing import Any

import numpy as np

from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question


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
    section="The lag table",
    hints=[
        "`series[a:b]` starts at position a, and stops just before position b.",
        "The oldest value that you need is `memory` places before t. The newest is at t − 1.",
    ],
    mistakes=[
        mistake(
            "Your first lag is `series[t]`, the very value to be predicted. That is a leak: move "
            "the whole window one place earlier.",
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
            "This window starts at t and runs into the future. Look back.",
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
    section="Several steps ahead",
    hints=[
        "Loop `steps` times. Each turn works out one forecast, and appends it to `values`.",
        "The lags are the last `len(coef)` of `values`, latest first. `np.dot(coef, lags)` "
        "multiplies them in pairs and adds up.",
        "At the end, `values[len(history):]` is the part that you added.",
    ],
    mistakes=[
        Mistake(
            oldest_lag_first,
            "The coefficients meet the wrong lags. `coef[0]` multiplies the latest value, so "
            "reverse the window.",
        ),
        Mistake(
            lags_from_zero,
            "`values[-0]` is the oldest value, not the latest. `coef[j]` goes with "
            "`values[-1 - j]`.",
        ),
        Mistake(
            never_fed_back,
            "Every step repeats the first forecast. Add each forecast to the values before you "
            "take the next lags.",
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
        "R² compares a model with the mean. That is not the rival here.",
        "For each team, find the one column that matches how far ahead it must forecast.",
    ],
    clues={
        "bakery": "Compare the two RMSEs 1 day ahead. The model's is the first.",
        "bank": "Compare the two RMSEs 1 day ahead. The model's is the first.",
        "reservoir": "Compare the two RMSEs 30 days ahead. The model's is the first.",
    },
    mistakes=[
        mistake(
            "You went by R², which is high for any series that moves slowly. Compare the model's "
            "RMSE with that of same as today.",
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
            "The bakery's sales are noisy, so its R² is low. Its model still beats the baseline "
            "by a wide margin.",
            bakery_by_r_squared=lambda: keep() | {"bakery": "baseline"},
        ),
    ],
)

EXERCISES = [LAGS_BEFORE, FORECAST, KEEP]

QUIZ = [
    Question(
        "A series has 100 values. How many complete rows has its lag table with a memory of 5?",
        right=("95", "The first five values lack a full past, so they serve only as predictors."),
        wrong={
            "100": "The first value has no past at all, and the next four have too little.",
            "20": "The windows overlap. Each row moves on by one value, not by five.",
            "96": "That counts windows of five values, and the last has no target after it.",
        },
    ),
    Question(
        "Why can shuffled folds flatter a forecasting method?",
        right=(
            "The method may use values from after the one it predicts.",
            "Filling a gap between known neighbours is easier than going beyond the last of them.",
        ),
        wrong={
            "Shuffling leaves fewer rows for training in each fold.": (
                "Ten folds train on 90% of the rows, shuffled or not."
            ),
            "Shuffling mixes up the order of the lags within a row.": (
                "Whole rows are shuffled. Each keeps its own lags."
            ),
            "They cannot, provided that there are enough folds.": (
                "More folds leave more of each row's neighbours in training, which makes the "
                "gaps easier still to fill."
            ),
        },
    ),
    Question(
        "A model predicts tomorrow's share price with R² = 0.98 on later rows. What does that "
        "show?",
        right=(
            "Little, until it is compared with same as today.",
            "Repeating today's price also scores a high R², without predicting any change.",
        ),
        wrong={
            "It gets the direction right on about 98% of days.": (
                "R² is about the price's level. The direction can still be a coin toss."
            ),
            "It must have seen the later rows during training.": (
                "No leak is needed. Tomorrow's price really is close to today's."
            ),
            "It would do better still with a longer memory.": (
                "In a random walk, older prices add nothing once you know today's."
            ),
        },
    ),
    Question(
        "A sunspot forecast for 50 years ahead is almost flat. Why?",
        right=(
            "The cycle's timing is too uncertain, so the mean is safest.",
            "That far off, a peak is about as likely as a trough, and squared error is least in "
            "between.",
        ),
        wrong={
            "The model has found that the cycle is going to die out.": (
                "The model expects fresh noise to keep the swings going. It cannot say when they "
                "will come."
            ),
            "Rounding errors build up as forecasts are fed back in.": (
                "Exact arithmetic gives the same flat line."
            ),
        },
    ),
    Question(
        "You see a jump at row 150, add it to the model, and score forecasts from row 100 on. "
        "What is wrong?",
        right=(
            "Just after row 150, nobody could yet have known it was a jump.",
            "You placed it with hindsight. Score only from a time when it could have been "
            "recognised, or find it afresh at each origin.",
        ),
        wrong={
            "Nothing, since a rolling origin only ever fits to the past.": (
                "The coefficients come from the past, but your choice of row 150 did not."
            ),
            "A model that has a jump is no longer linear in its parameters.": (
                "A jump is one more column, of zeros and ones, with one more coefficient."
            ),
        },
    ),
]
