"""Lesson 02, Fit error and prediction error: exercises, votes and quiz."""

from typing import Any

import numpy as np

from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice, Guess

Answer = dict[str, Any]


def by_hand() -> Answer:
    predictions = 3 * np.array([3, 5, 8]) + 2  # 11, 17, 26
    residuals = np.array([14, 17, 24]) - predictions  # 3, 0, -2
    return {"predictions": predictions, "residuals": residuals}


def _worked_with(slope: int, intercept: int) -> Answer:
    predictions = slope * np.array([3, 5, 8]) + intercept
    return {"predictions": predictions, "residuals": np.array([14, 17, 24]) - predictions}


BY_HAND = Exercise(
    name="by_hand",
    reference=by_hand,
    section="Hold some rows back",
    hints=[
        "Delivery C went 3 km, so put x = 3 into 3x + 2. Then do the same for E and H.",
        "Each residual is the time in the table minus your prediction. It can be negative, or 0.",
    ],
    clues={
        "predictions": (
            "For C, E and H, in that order, take x from the table's distance column, and work out "
            "3x + 2."
        ),
        "residuals": (
            "Each is the time in the table minus the prediction, so a wrong prediction makes its "
            "residual wrong too."
        ),
    },
    mistakes=[
        mistake(
            "The predictions are right, and the residuals have the wrong signs. A residual is "
            "what happened minus what was predicted.",
            predicted_minus_observed=lambda: by_hand() | {"residuals": -by_hand()["residuals"]},
        ),
        mistake(
            "The sizes are right, but a residual keeps its sign. Delivery H was quicker than "
            "predicted.",
            dropped_the_signs=lambda: by_hand() | {"residuals": abs(by_hand()["residuals"])},
        ),
        mistake(
            "These are the squared residuals. Give them before squaring.",
            squared_already=lambda: by_hand() | {"residuals": by_hand()["residuals"] ** 2},
        ),
        mistake(
            "These predictions are 3x. Add the intercept, 2.",
            no_intercept=lambda: _worked_with(slope=3, intercept=0),
        ),
        mistake(
            "These predictions are 2x + 3, and the line is 3x + 2.",
            parameters_swapped=lambda: _worked_with(slope=2, intercept=3),
        ),
    ],
)


def my_mse(y: Floats, y_hat: Floats) -> Any:
    return np.mean((y - y_hat) ** 2)


def summed(y: Floats, y_hat: Floats) -> Any:
    return np.sum((y - y_hat) ** 2)


MY_MSE = Exercise(
    name="my_mse",
    reference=my_mse,
    probe=lambda answer, rng: {f"{n} rows": answer(*rng.normal(20, 3, (2, n))) for n in (3, 10, 6)},
    forbids=("mse", "rmse", "rss", "mean_squared_error"),
    clues={"": "Print each step: the residuals, their squares, and the mean of the squares."},
    section="Mean squared error",
    hints=[
        "Find the errors, square them, and then take their mean.",
        "`(y - y_hat) ** 2` is an array of squared errors. `np.mean` makes one number of it.",
    ],
    mistakes=[
        Mistake(summed, "This is the sum, RSS. MSE is the mean."),
        mistake(
            "This takes the mean first, so the errors cancel before they are squared. Square "
            "inside the mean.",
            squared_the_mean=lambda y, y_hat: np.mean(y - y_hat) ** 2,
        ),
        mistake(
            "This is the square root of MSE. Do not take the root.",
            took_the_root=lambda y, y_hat: np.sqrt(my_mse(y, y_hat)),
        ),
        mistake(
            "This is the mean absolute error. Square the errors instead.",
            absolute_error=lambda y, y_hat: np.mean(np.abs(y - y_hat)),
        ),
        mistake(
            "These errors cancel. Square each one before taking the mean.",
            never_squared=lambda y, y_hat: np.mean(y - y_hat),
        ),
        mistake(
            "This divides by n - 1. MSE is a plain mean, so divide by n.",
            one_row_short=lambda y, y_hat: summed(y, y_hat) / (len(y) - 1),
        ),
    ],
)


def corrected() -> Answer:
    # The intercept counts, so p is 3 and 15.
    small = 9.5 + 2 * 3**2 * 3 / 50  # 10.58
    large = 7.0 + 2 * 3**2 * 15 / 50  # 12.40
    return {"small": small, "large": large, "keep": "small"}


def _charged(per_parameter: float, counts: tuple[int, int] = (3, 15)) -> Answer:
    small, large = np.array([9.5, 7.0]) + per_parameter * np.array(counts) / 50
    return {"small": small, "large": large, "keep": "small" if small < large else "large"}


def optimism_alone() -> Answer:
    return {"small": 2 * 3**2 * 3 / 50, "large": 2 * 3**2 * 15 / 50, "keep": "small"}


CORRECTED = Exercise(
    name="corrected",
    reference=corrected,
    section="Optimism",
    hints=[
        "Each model has one parameter for each predictor, and one more for the intercept.",
        "For the small model, the estimate is `9.5 + 2 * 3**2 * 3 / 50`. Keep the lower estimate.",
    ],
    clues={
        "small": (
            "It is the training MSE plus 2σ²p/n. Here σ is 3, n is 50, and p counts the 2 "
            "predictors and the intercept."
        ),
        "large": (
            "It is the training MSE plus 2σ²p/n. Here σ is 3, n is 50, and p counts the 14 "
            "predictors and the intercept."
        ),
        "keep": "It is the model with the lower estimate, so it depends on both numbers.",
    },
    mistakes=[
        mistake(
            "The intercept is fitted too, so it counts in p.",
            intercept_not_counted=lambda: _charged(2 * 3**2, counts=(2, 14)),
        ),
        mistake(
            "The formula has σ², and 3 is σ. Square it.", sigma_not_squared=lambda: _charged(2 * 3)
        ),
        mistake(
            "Each estimate adds only half of 2σ²p/n, with n = 50: the rows of one night. The "
            "formula has a 2 because fitted noise lowers the training error, and also raises the "
            "second night's.",
            half_the_gap=lambda: _charged(3**2),
        ),
        mistake(
            "Training error is too low already. Add the optimism to it.",
            subtracted=lambda: _charged(-2 * 3**2),
        ),
        Mistake(optimism_alone, "This is each model's optimism. Add it to the training MSE."),
        mistake(
            "Both estimates are right. The large model fits better, but customers will get the "
            "second night's error: keep the model for which that is lower.",
            kept_the_best_fit=lambda: corrected() | {"keep": "large"},
        ),
    ],
)

EXERCISES = [BY_HAND, MY_MSE, CORRECTED]

VOTES = [
    Guess(
        "too_low",
        "In what percentage of the training sets will training error be below true error?",
        answer=94,
        close=(85, 99),
        unit="%",
        why="The line follows some of the noise. But a few training sets have so much noise that "
        "their training error is still high.",
    ),
    Choice(
        "second_night",
        "As we add random columns, what will the error on the second night do?",
        options=["It will rise", "It will stay the same", "It will fall, but more slowly"],
        answer="It will rise",
        why="The extra parameters follow the first night's noise, which does not come again.",
    ),
]

QUIZ = [
    Question(
        "What is the difference between RSS and MSE?",
        right=(
            "RSS is always a sum and MSE is always a mean, on any rows.",
            "Sum or mean is one choice. Training or test rows is a separate one.",
        ),
        wrong={
            "RSS is the error on training rows and MSE the error on test rows.": (
                "We calculated both of them on both sets of rows."
            ),
            "RSS is in squared units and MSE is in the units of the target.": (
                "Both are in squared units. It is RMSE that is in the target's units."
            ),
        },
    ),
    Question(
        "Why is training error usually lower than true error?",
        right=(
            "The parameters followed the noise in those rows.",
            "That helps only on the training rows. New rows bring new noise.",
        ),
        wrong={
            "The world may change between training and predicting.": (
                "It may, but the simulated town never changed and the gap was still there."
            ),
            "Training rows are less noisy than later rows are.": (
                "They come from the same source, with the same σ."
            ),
            "There are fewer training rows than future rows.": (
                "That would matter for a sum. MSE is a mean, so it does not grow with the count."
            ),
        },
    ),
    Question(
        "All four models have the same noise and are fitted by least squares. Whose training error "
        "is the most optimistic?",
        right=("10 parameters, 40 rows", "Optimism grows with p/n, and 1/4 is the largest here."),
        wrong={
            "50 parameters, 5,000 rows": "It has the most parameters, but p/n is only 1/100.",
            "2 parameters, 20 rows": "It has the fewest rows, but p/n is only 1/10.",
            "20 parameters, 400 rows": "Here p/n is 1/20. It is larger for another model.",
        },
    ),
    Question(
        "A line has training MSE 4.4, and MSE 2.9 on three test rows picked at random. What can "
        "you conclude?",
        right=(
            "The three rows were probably easy, by chance.",
            "Test error is higher on average. On a few rows it can easily be lower.",
        ),
        wrong={
            "The true error is probably very near 2.9.": "Three rows give a very rough estimate.",
            "There must be a mistake in the code.": (
                "Test error is higher on average, not every time."
            ),
        },
    ),
    Question(
        "A model has a test RMSE of 6 minutes. What do you most need, to say whether it has learnt "
        "anything useful?",
        right=(
            "The baseline's RMSE on the same test rows",
            "If the training mean also has an RMSE of 6, the model adds nothing.",
        ),
        wrong={
            "The model's RMSE on its own training rows": (
                "That shows its optimism. It does not show whether 6 is good."
            ),
            "The model's MSE on the same test rows": "That is 36, and you knew it already.",
        },
    ),
]
