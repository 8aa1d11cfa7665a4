"""Lesson 05, Bias and variance: exercises, votes and quiz."""

import numpy as np

from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice

Pair = tuple[float, float]
Parts = tuple[float, float, float]
Outlook = dict[str, str | float]


def bias_and_variance(predictions: Floats, true_value: float) -> Pair:
    m = predictions.mean()
    bias = m - true_value
    variance = np.mean((predictions - m) ** 2)
    return bias, variance


def sign_reversed(predictions: Floats, true_value: float) -> Pair:
    return true_value - predictions.mean(), predictions.var()


def bias_squared(predictions: Floats, true_value: float) -> Pair:
    return (predictions.mean() - true_value) ** 2, predictions.var()


def spread_around_truth(predictions: Floats, true_value: float) -> Pair:
    return predictions.mean() - true_value, ((predictions - true_value) ** 2).mean()


def standard_deviation(predictions: Floats, true_value: float) -> Pair:
    return predictions.mean() - true_value, predictions.std()


def one_fewer(predictions: Floats, true_value: float) -> Pair:
    return predictions.mean() - true_value, predictions.var(ddof=1)


def every_miss(predictions: Floats, true_value: float) -> tuple[Floats, float]:
    return predictions - true_value, predictions.var()


BIAS_AND_VARIANCE = Exercise(
    name="bias_and_variance",
    reference=bias_and_variance,
    probe=lambda answer, rng: {
        "predictions that are too low": answer(rng.normal(5, 0.5, 12), 8.0),
        "predictions that are too high": answer(rng.normal(9, 2, 20), 6.5),
        "predictions below zero, with repeats": answer(np.array([-3.0, -1, -3, 0.5]), -2.0),
    },
    examples=["predictions=np.array([1.0, 3, 4, 12]), true_value=7.0"],
    clues={
        "": "Both start from m, the mean prediction. The bias compares m with the truth, and has "
        "a sign. The variance compares each prediction with m."
    },
    section="The parts at one dose",
    hints=[
        "Both formulas need m, the mean prediction: `predictions.mean()`.",
        "For the variance, subtract m from every prediction, square, and take the mean. "
        "You do not need `true_value` for it.",
    ],
    mistakes=[
        Mistake(
            sign_reversed,
            "The bias has the wrong sign. It is the mean prediction minus the truth, so a model "
            "that predicts too low has a negative bias.",
        ),
        Mistake(
            bias_squared,
            "This is bias², which we will need soon. The bias itself is not squared, and keeps "
            "its sign.",
        ),
        Mistake(
            spread_around_truth,
            "Your variance measures distance from the truth, so it includes bias² as well. Measure "
            "from the mean prediction.",
        ),
        Mistake(
            standard_deviation,
            "The second number is the standard deviation. The variance is its square.",
        ),
        Mistake(
            one_fewer,
            "You divided by one less than the number of predictions, as statistics books often do. "
            "Here take the ordinary mean, so that the parts add up exactly.",
        ),
        Mistake(
            every_miss,
            "This gives each fit's own distance from the truth. Bias is one number: take the mean "
            "of the predictions first.",
        ),
    ],
)


def average_parts(table: Floats, truth: Floats, noise_sd: float) -> Parts:
    average_fit = table.mean(axis=0)
    bias_squared = np.mean((average_fit - truth) ** 2)
    variance = np.mean((table - average_fit) ** 2)
    return bias_squared, variance, bias_squared + variance + noise_sd**2


def _with_total(bias_squared: float, variance: float, noise_sd: float) -> Parts:
    return bias_squared, variance, bias_squared + variance + noise_sd**2


def biases_cancelled(table: Floats, truth: Floats, noise_sd: float) -> Parts:
    return _with_total((table - truth).mean() ** 2, table.var(axis=0).mean(), noise_sd)


def squared_each_fit(table: Floats, truth: Floats, noise_sd: float) -> Parts:
    return _with_total(((table - truth) ** 2).mean(), table.var(axis=0).mean(), noise_sd)


def variance_of_everything(table: Floats, truth: Floats, noise_sd: float) -> Parts:
    return _with_total(average_parts(table, truth, 0)[0], table.var(), noise_sd)


def variance_along_curves(table: Floats, truth: Floats, noise_sd: float) -> Parts:
    return _with_total(average_parts(table, truth, 0)[0], table.var(axis=1).mean(), noise_sd)


def noise_not_squared(table: Floats, truth: Floats, noise_sd: float) -> Parts:
    return average_parts(table, truth, noise_sd**0.5)


def noise_as_third(table: Floats, truth: Floats, noise_sd: float) -> Parts:
    return *average_parts(table, truth, 0)[:2], noise_sd**2


def one_for_each_column(table: Floats, truth: Floats, noise_sd: float) -> tuple[Floats, ...]:
    bias_squared, variance = (table.mean(axis=0) - truth) ** 2, table.var(axis=0)
    return bias_squared, variance, bias_squared + variance + noise_sd**2


AVERAGE_PARTS = Exercise(
    name="average_parts",
    reference=average_parts,
    probe=lambda answer, rng: {
        f"{sets} training sets at {points} values of x": answer(
            np.arange(points) + rng.normal(size=(sets, points)), rng.uniform(0, 6, points), sd
        )
        for sets, points, sd in [(9, 4, 1.5), (5, 7, 0.4), (6, 6, 3.0)]
    },
    examples=["table=np.array([[0.0, 8], [3, 8], [6, 11]]), truth=np.array([4.0, 6]), noise_sd=3"],
    clues={
        "": "Each column has its own bias² and variance, found from that column's mean. Average "
        "each over the columns. The expected error is those two, plus σ²."
    },
    section="The parts across all doses",
    hints=[
        "`table.mean(axis=0)` is the average fit, with one number for each column.",
        "Find bias² and the variance in each column first. Then take the mean over the columns.",
        "The expected error is those two means plus the square of `noise_sd`.",
    ],
    mistakes=[
        Mistake(
            biases_cancelled,
            "You took the mean of the bias over x, and then squared it. So a positive bias in one "
            "place cancels a negative bias in another. Square in each column first.",
        ),
        Mistake(
            squared_each_fit,
            "Your bias² compares every single fit with the truth, which counts the variance "
            "too. Compare the average fit with the truth.",
        ),
        Mistake(
            variance_of_everything,
            "This is the variance of the whole table, which includes the curve's own rise and "
            "fall. Take the variance down each column, with `axis=0`, and then take their mean.",
        ),
        Mistake(
            variance_along_curves,
            "This variance runs along each row, as `axis=1` does, so it measures how much a curve "
            "varies across x. It should measure how much the training sets disagree at the same "
            "x: `axis=0`.",
        ),
        mistake(
            "The two parts are right, but a new row brings noise too: add σ².",
            noise_left_out=lambda table, truth, noise_sd: average_parts(table, truth, 0),
        ),
        Mistake(noise_not_squared, "You added σ. The noise floor is its square, `noise_sd**2`."),
        Mistake(
            noise_as_third,
            "Your third number is the noise alone. The expected error is all three parts added up.",
        ),
        Mistake(
            one_for_each_column,
            "These are right for each column. Now take the mean of each part over the columns.",
        ),
    ],
)


def outlook() -> Outlook:
    # With 50 rows: stiff 6 + 1 + 4 = 11, medium 2 + 3 + 4 = 9, supple 0 + 10 + 4 = 14.
    # With 500 rows: stiff 10.1, medium 6.3, supple 0 + 1 + 4 = 5.
    return {"best for 50": "medium", "best for 500": "supple", "error for 500": 5.0}


OUTLOOK = Exercise(
    name="outlook",
    reference=outlook,
    section="What more rows change",
    hints=[
        "Add up the three parts for each model. The best has the smallest sum.",
        "Do it again for 500 rows. Only one of the three parts has changed.",
    ],
    clues={
        "best for 50": (
            "Add bias², variance and the noise floor for each model, and take the lowest sum."
        ),
        "best for 500": (
            "Divide each variance by 10, leave bias² as it is, and compare the sums again."
        ),
        "error for 500": (
            "It is the best model's bias², plus a tenth of its variance, plus the noise floor of 4."
        ),
    },
    mistakes=[
        mistake(
            "The most flexible model has no bias, but with 50 rows any one fit is far from the "
            "average fit. Compare the sums.",
            least_bias_wins=lambda: outlook() | {"best for 50": "supple"},
        ),
        mistake(
            "The least flexible model has the least variance, but the most bias. Compare the sums.",
            least_variance_wins=lambda: outlook() | {"best for 50": "stiff"},
        ),
        mistake(
            "That is medium's error with 500 rows. Calculate the others too: the model with the "
            "most variance gains most.",
            same_winner=lambda: outlook() | {"best for 500": "medium", "error for 500": 6.3},
        ),
        mistake(
            "The models are right. The error also includes the noise floor.",
            forgot_the_noise=lambda: outlook() | {"error for 500": 1.0},
        ),
        mistake(
            "1.4 counts only a tenth of the noise floor. Noise belongs to the new row, so more "
            "training rows cannot make it smaller. Only the variance is divided by ten.",
            noise_shrank=lambda: outlook() | {"error for 500": 1.4},
        ),
        mistake(
            "The noise floor is σ², so the 4 is already squared.",
            floor_squared=lambda: outlook() | {"error for 500": 17.0},
        ),
    ],
)

EXERCISES = [BIAS_AND_VARIANCE, AVERAGE_PARTS, OUTLOOK]

VOTES = [
    Choice(
        "average_fit",
        "With 500 farms, which average fit will be very close to the truth?",
        options=["Both", "The lines' only", "The cubics' only", "Neither"],
        answer="The cubics' only",
        why="The cubics' mistakes differ, so they cancel. The lines all share one mistake.",
    ),
    Choice(
        "line_ever_better",
        "Where will the line have a lower expected error than the cubic?",
        options=["At a few doses", "At most doses", "At no dose"],
        answer="At a few doses",
        why="Where its average fit crosses the truth, the line has no bias and little variance.",
    ),
    Choice(
        "best_degree",
        "Which degree will have the lowest expected error?",
        options=["Degree 1", "Degree 2", "Degree 3", "Degree 5"],
        answer="Degree 2",
        why="It has more bias than the cubic, but its lower variance matters more.",
    ),
    Choice(
        "more_strips",
        "Which parts of each polynomial's error will become much smaller?",
        options=["Bias²", "Variance", "Bias² and variance", "All three"],
        answer="Variance",
        why="More rows make the farms agree. They do not change the shapes that a model can have.",
    ),
    Choice(
        "copy_nearest",
        "With 400 rows in place of 25, what will this model's variance do?",
        options=["Fall to about a sixteenth", "Fall to about a quarter", "Stay about the same"],
        answer="Stay about the same",
        why="However many rows there are, each prediction copies the noise of one row.",
    ),
]

QUIZ = [
    Question(
        "What is a model's bias at a given x?",
        right=(
            "Its mean prediction there, over all training sets, minus the truth",
            "In the mean, chance differences cancel, and the shared mistake remains.",
        ),
        wrong={
            "Its error on the training rows there, as measured by the RSS": (
                "Training error comes from one fit and includes noise. Even the truth, "
                "which has no bias, leaves residuals."
            ),
            "Its prediction there, from your own training set, minus the truth": (
                "That describes one fit. It is the bias plus the effect of chance."
            ),
            "Its test error there, minus its error on the training rows": (
                "That gap is a sign of variance more than of bias."
            ),
        },
    ),
    Question(
        "A model ignores its training rows and always predicts 7 t/ha. What is its variance?",
        right=(
            "Zero, because a new training set never changes its prediction",
            "Variance is how much the fits differ. Apart from noise, all its error is bias.",
        ),
        wrong={
            "Large, because its errors are spread over a wide range": (
                "Its errors do vary from strip to strip. Variance is the spread of the predictions "
                "at one x, across training sets."
            ),
            "Equal to σ², because it leaves all the noise unexplained": (
                "The noise is a separate term, and is the same for every model."
            ),
        },
    ),
    Question(
        "At one x, bias is −2, variance is 3 and σ is 1. What is the expected squared error?",
        right=("8", "Bias² + variance + σ² = 4 + 3 + 1."),
        wrong={
            "2": "That adds the bias unsquared, as if predicting too low made the error smaller.",
            "7": "That is bias² + variance. The new row's noise adds σ² more.",
            "14": "That squares the variance, which is a squared quantity already.",
        },
    ),
    Question(
        "You fit a line to a curved truth, using 10,000 rows in place of 100. What changes?",
        right=(
            "Variance falls, and bias stays about the same.",
            "The fits agree more closely, on a line that still cannot bend.",
        ),
        wrong={
            "Bias falls, and variance stays about the same.": (
                "No number of rows can bend a line. Only the spread of the fits becomes smaller."
            ),
            "Variance falls, so bias probably rises a little.": (
                "The trade-off is about changing flexibility. More rows do not add bias."
            ),
            "Bias, variance and noise all fall together.": (
                "Noise belongs to the new row, and this bias to the shape of the model."
            ),
        },
    ),
    Question(
        "At one x, model A has no bias and a variance of 5. Model B has a bias of 2 and a variance "
        "of 0.5. The noise is the same for both. Which has the lower expected error?",
        right=(
            "B, although it is wrong on average.",
            "Bias² + variance is 4 + 0.5 for B, and 0 + 5 for A. A biased model can be better.",
        ),
        wrong={
            "A, because on average its predictions are right.": (
                "You get one fit, not the average of many, and it may be far from that average."
            ),
            "It could be either, depending on the size of σ.": (
                "Both models add the same σ², so it cannot change their order."
            ),
        },
    ),
]
