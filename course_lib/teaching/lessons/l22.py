"""Lesson 22, After it is deployed: exercises, votes and quiz."""

from collections.abc import Callable
from typing import Any

import numpy as np

import course_lib as cl
from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice, Guess


def recent_rmse(y: Floats, y_hat: Floats, window: int) -> list[float]:
    squares = (y - y_hat) ** 2
    rmses = []
    for start in range(len(y) - window + 1):
        rmses.append(np.sqrt(np.mean(squares[start : start + window])))
    return rmses


def _windows(y: Floats, y_hat: Floats, window: int) -> Floats:
    return np.lib.stride_tricks.sliding_window_view(y - y_hat, window)


RECENT_RMSE = Exercise(
    name="recent_rmse",
    reference=recent_rmse,
    probe=lambda answer, rng: {
        f"{n} rows, window {window}": answer(rng.normal(50, 9, n), rng.normal(50, 4, n), window)
        for n, window in [(5, 3), (12, 4), (9, 2), (15, 7)]
    },
    examples=[
        "y=np.array([11.0, 21, 13, 47]), y_hat=np.array([10.0, 20, 20, 30]), window=2",
        "y=np.array([11.0, 19, 25, 37]), y_hat=np.array([10.0, 20, 20, 30]), window=3",
    ],
    clues={
        "": "Print the rows of each window. Every window has exactly `window` rows, starts one "
        "row after the one before, and gives one RMSE."
    },
    section="Two kinds of change",
    hints=[
        "Loop over the row at which a window starts. Its rows are `start : start + window`.",
        "There are `len(y) - window + 1` windows. For each: square, take the mean, take the root.",
    ],
    mistakes=[
        mistake(
            "The last window is missing, and it holds the newest row. There are "
            "`len(y) - window + 1` windows.",
            lost_the_newest=lambda *given: recent_rmse(*given)[:-1],
        ),
        mistake(
            "These windows do not overlap. Move the start by one row each time.",
            no_overlap=lambda y, y_hat, window: recent_rmse(y, y_hat, window)[::window],
        ),
        mistake(
            "Each number uses all the rows so far, so old rows hide a new problem. Use only "
            "`window` rows.",
            all_rows_so_far=lambda y, y_hat, window: [
                cl.rmse(y[:end], y_hat[:end]) for end in range(window, len(y) + 1)
            ],
        ),
        mistake(
            "These are mean absolute errors. Take the root after the mean of the squares.",
            root_before_mean=lambda *given: np.abs(_windows(*given)).mean(axis=1),
        ),
        mistake(
            "This is the SD of the errors. It would not notice if every prediction were 100 too "
            "low. Square the errors without subtracting their mean.",
            took_the_sd=lambda *given: _windows(*given).std(axis=1),
        ),
    ],
)


def backtest(model: Any, x: Floats, y: Floats, month: Floats) -> list[float]:
    rmses = []
    for now in np.unique(month)[1:]:
        earlier, current = month < now, month == now
        model.fit(x[earlier], y[earlier])
        predicted = model.predict(x[current])
        rmses.append(cl.rmse(y[current], predicted))
    return rmses


def _fitting_to(rows: Callable[[Floats, float], Any]) -> Callable[..., list[float]]:
    """A backtest that picks its training rows by `rows(month, now)`."""

    def replay(model: Any, x: Floats, y: Floats, month: Floats) -> list[float]:
        rmses = []
        for now in np.unique(month)[1:]:
            model.fit(x[rows(month, now)], y[rows(month, now)])
            rmses.append(cl.rmse(y[month == now], model.predict(x[month == now])))
        return rmses

    return replay


def scored_on_earlier_months(model: Any, x: Floats, y: Floats, month: Floats) -> list[float]:
    masks = [month < now for now in np.unique(month)[1:]]
    return [cl.rmse(y[rows], model.fit(x[rows], y[rows]).predict(x[rows])) for rows in masks]


def _history(
    rng: np.random.Generator, months: list[int], in_order: bool = True
) -> tuple[Floats, Floats, Any]:
    month = np.repeat(months, rng.integers(5, 10, len(months)).tolist())
    month = month if in_order else rng.permutation(month)
    x = rng.uniform(10, 30, len(month))
    return x, 50 + (4 + month) * x + rng.normal(0, 10, len(month)), month


BACKTEST = Exercise(
    name="backtest",
    reference=backtest,
    probe=lambda answer, rng: {
        "a line": answer(cl.Linear(), *_history(rng, [1, 2, 3, 4])),
        "degree 2": answer(cl.Polynomial(2), *_history(rng, [4, 5, 6])),
        "missing months": answer(cl.Linear(), *_history(rng, [2, 3, 6, 7, 10])),
        "rows in any order": answer(cl.Linear(), *_history(rng, [3, 5, 8, 9], in_order=False)),
    },
    clues={
        "": (
            "Each RMSE is for one month's rows, from the given `model` fitted to all the earlier "
            "months' rows. The rows can be in any order."
        )
    },
    # A polynomial of degree 0 predicts the mean of its training rows, which is quick by hand.
    examples=[
        "cl.Polynomial(0), x=np.arange(6.0), y=np.array([1.0, 3, 5, 7, 11, 3]), "
        "month=np.array([1, 1, 2, 2, 3, 3])",
        "cl.Linear(), x=np.array([3.0, 1, 4, 2]), y=np.array([11.0, 3, 9, 5]), month=np.array([4, "
        "1, 4, 1])",
    ],
    section="Refitting",
    hints=[
        "Loop with `for now in np.unique(month)[1:]`.",
        "Fit to the rows where `month < now`. Score on the rows where `month == now`.",
    ],
    mistakes=[
        mistake(
            "Each fit includes the month that it predicts. Those targets were not known yet: "
            "use `<`, not `<=`.",
            saw_the_month=_fitting_to(lambda month, now: month <= now),
        ),
        mistake(
            "Each fit includes later months. Fit only to the months before the one you predict.",
            saw_the_future=_fitting_to(lambda month, now: month != now),
        ),
        mistake(
            "Every fit uses only the first month, so this is the plan “never refit”.",
            never_refitted=_fitting_to(lambda month, now: month == month.min()),
        ),
        mistake(
            "Each fit uses only the month before. This plan uses all the earlier months.",
            last_month_only=_fitting_to(lambda month, now: month == month[month < now].max()),
        ),
        mistake(
            "These are training errors: each fit uses the same month that scores it.",
            fitted_to_the_month=_fitting_to(lambda month, now: month == now),
        ),
        Mistake(
            scored_on_earlier_months,
            "These are training errors: each fit is scored on the earlier months that it was "
            "fitted to. Score it on the month that comes next.",
        ),
    ],
)


def next_steps() -> dict[str, str]:
    # A harmless shift, a changed rule, a broken column, and an intervention.
    return {"shop": "keep", "taxis": "refit", "ovens": "repair", "app": "experiment"}


NEXT_STEPS = Exercise(
    name="next_steps",
    reference=next_steps,
    section="Refitting",
    hints=[
        "Are the errors worse? If they are, did the world change, or only the way it is recorded?",
        "Does the team want to predict something, or to change something?",
    ],
    clues={
        "shop": "The predictors shifted. Did that do any harm?",
        "taxis": "The same trip now takes longer. Which rows show the new rule?",
        "ovens": "Did the ovens change, or only the numbers that describe them?",
        "app": "Users chose the reminders themselves. What else may be different about them?",
    },
    mistakes=[
        mistake(
            "The shop's predictors shifted, but its errors did not grow. The model still works.",
            section="Two kinds of change",
            any_shift_is_harmful=lambda: next_steps() | {"shop": "refit"},
        ),
        mistake(
            "The taxis' predictors look the same, but the rule changed. The errors show it.",
            section="Two kinds of change",
            no_shift_is_safe=lambda: next_steps() | {"taxis": "keep"},
        ),
        mistake(
            "Refitting the ovens' model would mix °F and °C in one column. Convert the new values.",
            refitted_to_broken_data=lambda: next_steps() | {"ovens": "refit"},
        ),
        mistake(
            "The app's model predicts well, but keen users may both choose reminders and stay. "
            "Turn reminders on for a random group, and compare.",
            section="Acting on a prediction",
            predictor_is_a_cause=lambda: next_steps() | {"app": "keep"},
        ),
    ],
)

EXERCISES = [RECENT_RMSE, BACKTEST, NEXT_STEPS]

VOTES = [
    Choice(
        "input_alarm",
        "In which month will the line get much worse while the input alarm stays silent?",
        options=[
            "The warm month",
            "The heat wave",
            "When the rival opens",
            "In none of these months",
        ],
        answer="When the rival opens",
        why="The rival changes the sales, but the alarm looks only at the temperature.",
    ),
    Guess(
        "june_rmse",
        "What will the tree's RMSE be in June?",
        answer=89,
        close=(70, 110),
        unit="bikes",
        why="June is much warmer and busier than the months that the tree was fitted to.",
    ),
    Choice(
        "raise_prices",
        "What will happen to the daily bookings?",
        options=["They rise by about 10", "They fall by about 5", "They do not change"],
        answer="They fall by about 5",
        why="In `bookings_at`, each £1 loses half a booking. The town is no busier than before.",
    ),
]

QUIZ = [
    Question(
        "A report shows that no predictor has shifted since the model was deployed. What does that "
        "say about the model?",
        right=(
            "We need its recent errors to judge it.",
            "The rule can change while the predictors look the same.",
        ),
        wrong={
            "It is probably as accurate as before.": "The café's rival changed no predictor.",
            "It did not overfit its training rows.": "Overfitting happens with no shift at all.",
            "It will gain nothing from being refitted to newer rows.": (
                "If the rule has changed, newer rows will help."
            ),
        },
    ),
    Question(
        "After a new tax, flats of the same size and place sell for less. What is this, for a "
        "model that predicts price from size and place?",
        right=("A changed rule", "The same predictors now go with another target."),
        wrong={
            "An input shift": "The sizes and places are the same as before.",
            "Overfitting": "Even a perfect fit to the old truth would now be wrong.",
            "Leakage": "The model used nothing that it would lack in real use.",
        },
    ),
    Question(
        "You plan to refit a model every month. How should you estimate the error of that plan?",
        right=(
            "Predict each past month from the months before it.",
            "This backtest does what you will do in real use.",
        ),
        wrong={
            "Use shuffled folds of all the months together.": (
                "Each fit would see rows from the month that it predicts."
            ),
            "Predict each past month from all of the other months.": (
                "The other months include later ones, which you will not have."
            ),
            "Take the training error of the newest fit.": "Training error is optimistic.",
        },
    ),
    Question(
        "Calls to the help desk are the most important predictor of which customers leave. The "
        "held-out error is low. Will closing the help desk keep customers?",
        right=(
            "The held-out error does not test that action.",
            "A problem can cause both the call and the leaving. Closing the desk leaves it there.",
        ),
        wrong={
            "Yes, because the predictor is important.": (
                "Importance shows what helps the model to predict. It does not show a cause."
            ),
            "Yes, if the result holds in every one of the folds.": (
                "Every fold comes from a time when the desk was open."
            ),
            "Yes, if a second kind of model agrees.": "Both would learn from the same confounder.",
        },
    ),
    Question(
        "A model marks machines that will soon fail, and engineers service them at once. Few "
        "marked machines then fail. What can you conclude?",
        right=(
            "These rows mix the model's quality with the service's effect.",
            "This is a feedback loop. The action changed the targets.",
        ),
        wrong={
            "The model has become worse, and needs to be refitted to these rows.": (
                "A refit could learn that the warning signs are safe, because of the service."
            ),
            "The service is not needed.": "The service may be the reason why they did not fail.",
            "The model was right about each machine.": (
                "We did not see what would have happened without the service."
            ),
        },
    ),
]
