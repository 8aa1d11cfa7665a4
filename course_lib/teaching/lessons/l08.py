"""Lesson 08, Leave-one-out: exercises, votes and quiz."""

import sys
from types import FrameType
from typing import Any

import numpy as np

import course_lib as cl
from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice, Guess

_READY_MADE = ("cross_validate", "error_curve", "cross_val_score", "cross_val_predict")
_REFITTING = ("fit", "polyfit", "lstsq", "linregress", "delete")


def _flats(rng: np.random.Generator, n: int) -> tuple[Floats, Floats]:
    area = rng.uniform(30, 120, n)
    return area, 40 + 0.8 * area + rng.normal(0, 8, n)


def loo_mse(model: Any, x: Floats, y: Floats) -> float:
    errors = []
    for row in range(len(y)):
        model.fit(np.delete(x, row), np.delete(y, row))
        errors.append(y[row] - model.predict(x)[row])
    return float(np.mean(np.square(errors)))


def _all_residuals(model: Any, x: Floats, y: Floats) -> Floats:
    """Entry [i, j] is row j's residual under the fit that leaves out row i."""
    rows = range(len(y))
    return np.array([y - model.fit(np.delete(x, i), np.delete(y, i)).predict(x) for i in rows])


def left_nothing_out(model: Any, x: Floats, y: Floats) -> float:
    return cl.mse(y, model.fit(x, y).predict(x))


def never_squared(model: Any, x: Floats, y: Floats) -> float:
    return float(np.mean(np.diag(_all_residuals(model, x, y))))


LOO_MSE = Exercise(
    name="loo_mse",
    reference=loo_mse,
    probe=lambda answer, rng: {
        "a line": answer(cl.Linear(), *_flats(rng, 7)),
        "degree 2": answer(cl.Polynomial(2), *_flats(rng, 12)),
        # The rents are integers too, so an array made with `zeros_like(y)` drops fractions.
        "repeated values": answer(
            cl.Linear(), np.array([3.0, 1, 3, 6, 2]), np.array([4, 2, 7, 7, 1])
        ),
    },
    examples=["cl.Linear(), x=np.array([1.0, 2, 3]), y=np.array([2, 6, 5])"],
    clues={
        "": (
            "Each round should give one error: `y[row]` minus the prediction for that row, from a "
            "fit to all the other rows. The result is the mean of their squares."
        ),
    },
    forbids=_READY_MADE,
    section="Every row takes a turn",
    hints=[
        "Two lines go inside the loop: one fits, and one appends to `errors`.",
        "Delete the row from both arrays: `model.fit(np.delete(x, row), np.delete(y, row))`.",
        "The error is `y[row]` minus the prediction for that row. `np.square` squares a list.",
    ],
    mistakes=[
        Mistake(
            left_nothing_out,
            "This is the training error: each row is predicted by a fit that saw it. In each "
            "round, fit to the copies that `np.delete` returns: `x` and `y` themselves stay whole.",
        ),
        mistake(
            "Each fit is scored on all the rows, most of which it has seen. Keep only the error at "
            "`row`.",
            scored_every_row=lambda *given: float(np.mean(_all_residuals(*given) ** 2)),
        ),
        Mistake(never_squared, "The errors are not squared, so those above and below cancel."),
        mistake(
            "This squares the mean error. Square each one first.",
            squared_the_mean=lambda *given: never_squared(*given) ** 2,
        ),
        mistake(
            "This is the sum of the squared errors. Divide by the number of rows.",
            added_up=lambda model, x, y: len(y) * loo_mse(model, x, y),
        ),
        mistake(
            "Only the first row's error is counted. Each round must use its own row, and `return` "
            "must come after the loop.",
            first_row_only=lambda *given: float(_all_residuals(*given)[0, 0] ** 2),
        ),
        mistake(
            "Only the last row's error is counted. The list must start before the loop, gain one "
            "error in each round, and be used whole at the end.",
            last_row_only=lambda *given: float(_all_residuals(*given)[-1, -1] ** 2),
        ),
        mistake(
            "This always fits a line. Use the `model` argument.",
            always_a_line=lambda model, x, y: loo_mse(cl.Linear(), x, y),
        ),
    ],
)


def line_loo_mse(x: Floats, y: Floats) -> float:
    residuals = y - cl.Linear().fit(x, y).predict(x)
    distance = x - x.mean()
    leverage = 1 / len(x) + distance**2 / np.sum(distance**2)
    return float(np.mean((residuals / (1 - leverage)) ** 2))


def _residuals_and_leverage(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    return y - cl.Linear().fit(x, y).predict(x), (1 + (x - x.mean()) ** 2 / x.var()) / len(x)


def squared_before_dividing(x: Floats, y: Floats) -> float:
    e, h = _residuals_and_leverage(x, y)
    return float(np.mean(e**2 / (1 - h)))


def multiplied(x: Floats, y: Floats) -> float:
    e, h = _residuals_and_leverage(x, y)
    return float(np.mean((e * (1 - h)) ** 2))


def divided_by_leverage(x: Floats, y: Floats) -> float:
    e, h = _residuals_and_leverage(x, y)
    return float(np.mean((e / h) ** 2))


def forgot_one_over_n(x: Floats, y: Floats) -> float:
    e, h = _residuals_and_leverage(x, y)
    return float(np.mean((e / (1 - h + 1 / len(x))) ** 2))


def no_brackets(x: Floats, y: Floats) -> float:
    e, h = _residuals_and_leverage(x, y)
    return float(np.mean((e - h) ** 2))


def averaged_before_squaring(x: Floats, y: Floats) -> float:
    e, h = _residuals_and_leverage(x, y)
    return float(np.mean(e / (1 - h)) ** 2)


def _probe_line_loo_mse(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    """The loop gives the same numbers as the identity, so only its calls give it away."""
    calls = []

    def watch(frame: FrameType, event: str, argument: Any) -> None:
        if event == "call" and frame.f_code.co_name in _REFITTING:
            calls.append(frame.f_code.co_name)

    few, many = _flats(rng, 6), _flats(rng, 25)
    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        results = {"6 rows": answer(*few), "25 rows": answer(*many)}
    finally:
        sys.setprofile(previous)
    # One fit can make several of these calls, but never one for each row.
    return results | {"fitting only once": len(calls) < 25}


LINE_LOO_MSE = Exercise(
    name="line_loo_mse",
    reference=line_loo_mse,
    probe=_probe_line_loo_mse,
    examples=["x=np.array([1.0, 2, 3]), y=np.array([2.0, 6, 5])"],
    forbids=_READY_MADE,
    section="One fit is enough",
    hints=[
        "You need two arrays: the residuals of one line fitted to all the rows, and the leverages.",
        "Start with `distance = x - x.mean()`. The formula's fraction is each squared "
        "distance divided by the sum of them all.",
        "Divide each residual by 1 minus its leverage. Then square, and then take the mean.",
    ],
    clues={
        "": (
            "Print each step: the residuals e, the leverages h, and e / (1 − h). A line's "
            "leverages always add up to 2."
        ),
        "fitting only once": "It refits for each row. Fit one line, and use the leverages.",
    },
    mistakes=[
        mistake(
            "This is the training MSE. Divide each residual by 1 − leverage.",
            no_correction=lambda x, y: left_nothing_out(cl.Linear(), x, y),
        ),
        Mistake(
            squared_before_dividing,
            "Only the residual is squared. The whole error, e / (1 − h), goes inside the square.",
        ),
        Mistake(
            multiplied,
            "Multiplying by 1 − h makes the errors smaller than the residuals. Divide by it.",
        ),
        Mistake(divided_by_leverage, "This divides by h. The identity divides by 1 − h."),
        Mistake(
            forgot_one_over_n,
            "The 1/n is missing from the leverage. Even a row exactly in the middle pulls the line "
            "up or down.",
        ),
        mistake(
            "This is the sum of the squared errors. MSE is their mean.",
            summed=lambda x, y: len(x) * line_loo_mse(x, y),
        ),
        Mistake(no_brackets, "`e / 1 - h` divides by 1 and then subtracts. Write `e / (1 - h)`."),
        Mistake(
            averaged_before_squaring,
            "The errors are right, but they cancel in the mean. Square each one first.",
        ),
        mistake(
            "The number is right, but this refits for every row, which is the cost that we "
            "want to avoid. Fit one line to all rows, and divide each residual by 1 − leverage.",
            refitted_for_each_row=lambda x, y: loo_mse(cl.Linear(), x, y),
        ),
    ],
)


def plan() -> dict[str, str]:
    # Only sensors is least squares on predictors that are fixed before the fit.
    # The loop takes 3 minutes for clinic, 5 for survey, and two weeks for photos.
    return {"sensors": "identity", "clinic": "loop", "photos": "too slow", "survey": "loop"}


PLAN = Exercise(
    name="plan",
    reference=plan,
    section="One fit is enough",
    hints=[
        "The identity needs two things: least squares, and predictors fixed before the fit.",
        "The loop takes about the number of rows times the time of one fit. An hour is 3,600 "
        "seconds.",
    ],
    clues={
        "sensors": (
            "A polynomial is least squares on the powers of x. The loop would be 2,000,000 fits."
        ),
        "clinic": "This is not least squares. The loop is 90 fits of 2 seconds each.",
        "photos": (
            "This is not least squares on fixed predictors. The loop is 20,000 fits of a minute "
            "each."
        ),
        "survey": (
            "The predictors are chosen from the rows. The loop is 300 fits of 1 second each."
        ),
    },
    mistakes=[
        mistake(
            "The loop would be too slow for sensors, but it is not needed. A polynomial is least "
            "squares on the powers of x.",
            curves_need_the_loop=lambda: plan() | {"sensors": "too slow"},
        ),
        mistake(
            "The clinic's model is a line, but the identity comes from least squares, and this "
            "line is fitted another way.",
            any_line_has_the_identity=lambda: plan() | {"clinic": "identity"},
        ),
        mistake(
            "The identity needs least squares on fixed predictors. A neural network is not linear "
            "in its parameters. How long would the loop take for photos?",
            any_model_has_the_identity=lambda: plan() | {"photos": "identity"},
        ),
        mistake(
            "The loop for photos is 20,000 fits of a minute each, which is about two weeks.",
            section="The cost of n fits",
            counted_one_fit=lambda: plan() | {"photos": "loop"},
        ),
        mistake(
            "The survey's model also chooses its predictors, and every row helped to choose. The "
            "choice must be made again without each row.",
            overlooked_the_choosing=lambda: plan() | {"survey": "identity"},
        ),
    ],
)

EXERCISES = [LOO_MSE, LINE_LOO_MSE, PLAN]

VOTES = [
    Choice(
        "largest_error",
        "Which flat will have the left-out error that is furthest from zero?",
        options=[
            "The smallest flat, 32 m²",
            "The largest flat, 120 m²",
            "The 64 m² flat, whose residual is largest",
        ],
        answer="The largest flat, 120 m²",
        why="No other flat is near it. Without it, nothing holds that end of the line.",
    ),
    Guess(
        "within_a_tenth",
        "What percentage of the leave-one-out estimates will be within 10% of the true error?",
        answer=35,
        close=(25, 50),
        unit="%",
        why="The split has no luck, but each grower's 60 readings are still one random draw.",
    ),
]

QUIZ = [
    Question(
        "You run the leave-one-out loop on 50 rows. What does it do?",
        right=(
            "It makes 50 fits, each to 49 rows.",
            "Each row is left out once, and predicted from all the others.",
        ),
        wrong={
            "It makes one fit, to 49 rows.": (
                "That is a hold-out with one test row. Every row must take a turn."
            ),
            "It makes 50 fits, each to one row.": (
                "The single row is the one that is predicted. The other 49 train."
            ),
            "It makes 49 fits, each to 50 rows.": (
                "A fit to all 50 rows would have no other row left to predict."
            ),
        },
    ),
    Question(
        "In a least-squares fit, a row has a residual of 3 and a leverage of 0.75. What is its "
        "left-out error?",
        right=("12", "3 / (1 − 0.75) = 12. The row hid three quarters of its own error."),
        wrong={
            "4": "That is 3 / 0.75. Divide by 1 − h, the share of the error that still shows.",
            "0.75": "That is 3 × (1 − 0.75). Leaving a row out cannot bring the fit nearer to it.",
            "3": "That is its residual, while it pulls on the fit. Without it, the fit moves away.",
        },
    ),
    Question(
        "A colleague says that leave-one-out is far too slow for a cubic fitted to a "
        "million rows by least squares. Are they right?",
        right=(
            "No: one fit and its leverages give the exact answer.",
            "A cubic is least squares on x, x² and x³, so the identity applies.",
        ),
        wrong={
            "Yes: it cannot be done without a million separate fits.": (
                "That is the definition, but least squares has a quicker way to the same number."
            ),
            "Yes: the shortcut works only for a straight line.": (
                "Our formula for h was for a line. The identity itself holds for polynomials too."
            ),
            "No, though the shortcut gives only an approximation.": (
                "The identity is exact. It matched the loop on every flat."
            ),
        },
    ),
    Question(
        "You run leave-one-out twice on the same table, and get 19.2482 both times. What does "
        "that show?",
        right=(
            "That the method has no random step.",
            "The table itself is one random draw, and another would give another number.",
        ),
        wrong={
            "That the true error is probably within 1% of 19.25.": (
                "Every grower's estimate was repeatable, and most were wrong by more than 10%."
            ),
            "That the model has not overfitted its rows.": (
                "An overfitted model's leave-one-out error is just as repeatable, only higher."
            ),
            "That more rows would not change the estimate.": (
                "More rows would change it, and would tend to bring it nearer the true error."
            ),
        },
    ),
    Question(
        "Why is leave-one-out less pessimistic than a 70/30 split, about a model that will be "
        "refitted to all the rows?",
        right=(
            "Each of its fits has nearly all of the rows.",
            "A fit to n − 1 rows is almost as good as the final one. A fit to 70% is a little "
            "worse.",
        ),
        wrong={
            "Each of its fits has seen the row that it predicts.": (
                "None has. That would be training error, which is optimistic."
            ),
            "It averages over many more held-out rows.": (
                "It does, and that makes it steadier. It does not shift the estimate up or down."
            ),
            "It leaves the outliers out of the score.": (
                "Every row is scored, and an outlier's error is larger than its residual."
            ),
        },
    ),
]
