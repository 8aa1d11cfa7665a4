"""Lesson 01, Fitting a model: exercises, votes and quiz."""

from typing import Any

import numpy as np

from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice

Line = tuple[float, float]


def _deliveries(rng: np.random.Generator, n: int) -> tuple[Floats, Floats]:
    km = rng.uniform(1, 8, n)
    return km, 4 + 2.5 * km + rng.normal(0, 2, n)


def line_rss(intercept: float, slope: float, x: Floats, y: Floats) -> Any:
    y_hat = intercept + slope * x
    return np.sum((y - y_hat) ** 2)


def never_squared(intercept: float, slope: float, x: Floats, y: Floats) -> Any:
    return np.sum(y - intercept - slope * x)


def dropped_the_signs(intercept: float, slope: float, x: Floats, y: Floats) -> Any:
    return np.sum(np.abs(y - intercept - slope * x))


def squared_the_prediction(intercept: float, slope: float, x: Floats, y: Floats) -> Any:
    return np.sum(y - (intercept + slope * x) ** 2)


LINE_RSS = Exercise(
    name="line_rss",
    reference=line_rss,
    probe=lambda answer, rng: {
        "a rising line": answer(3, 2, *_deliveries(rng, 6)),
        "a flat line": answer(15, 0, *_deliveries(rng, 9)),
        "a falling line": answer(-2.5, -0.5, *_deliveries(rng, 4)),
    },
    examples=["intercept=1, slope=2, x=np.array([1.0, 3]), y=np.array([5.0, 4])"],
    clues={
        "": "Print each step: the line's predictions, the residuals, and their squares. The RSS "
        "adds all the squares."
    },
    section="Scoring a line",
    hints=[
        "The predictions are `y_hat = intercept + slope * x`, and the residuals `y - y_hat`.",
        "`** 2` squares every number in an array, and `np.sum` adds them up.",
    ],
    mistakes=[
        Mistake(never_squared, "These residuals still cancel. Square each one before adding."),
        mistake(
            "This adds first and squares afterwards, when the residuals have already cancelled. "
            "Move `** 2` inside the sum.",
            squared_the_sum=lambda *given: never_squared(*given) ** 2,
        ),
        Mistake(dropped_the_signs, "This adds the sizes of the residuals. RSS adds their squares."),
        mistake(
            "This is the mean of the squares, and RSS is their sum.",
            took_the_mean=lambda intercept, slope, x, y: line_rss(intercept, slope, x, y) / len(y),
        ),
        mistake(
            "These are the right squares, one for each row. Now add them up.",
            never_added=lambda intercept, slope, x, y: (y - intercept - slope * x) ** 2,
        ),
        Mistake(
            squared_the_prediction,
            "`y - y_hat ** 2` squares only the prediction. Put brackets around the residual.",
        ),
        mistake(
            "`slope * x` has the wrong sign in these residuals. Subtract the whole prediction, in "
            "brackets: `y - (intercept + slope * x)`.",
            no_brackets=lambda intercept, slope, x, y: np.sum((y - intercept + slope * x) ** 2),
        ),
    ],
)


def fit_line(x: Floats, y: Floats) -> Line:
    x_gap = x - np.mean(x)
    y_gap = y - np.mean(y)
    top, bottom = np.sum(x_gap * y_gap), np.sum(x_gap**2)
    slope = top / bottom
    intercept = np.mean(y) - slope * np.mean(x)
    return intercept, slope


def _through_the_means(slope: float, x: Floats, y: Floats) -> Line:
    return y.mean() - slope * x.mean(), slope


def added_the_slope(x: Floats, y: Floats) -> Line:
    slope = fit_line(x, y)[1]
    return y.mean() + slope * x.mean(), slope


def squared_after_adding(x: Floats, y: Floats) -> Line:
    x_gap = x - x.mean()
    return _through_the_means(np.sum(x_gap * (y - y.mean())) / np.sum(x_gap) ** 2, x, y)


def divided_before_adding(x: Floats, y: Floats) -> Line:
    return _through_the_means(np.sum((y - y.mean()) / (x - x.mean())), x, y)


def an_intercept_for_each_row(x: Floats, y: Floats) -> tuple[Floats, float]:
    slope = fit_line(x, y)[1]
    return y - slope * x, slope


FIT_LINE = Exercise(
    name="fit_line",
    reference=fit_line,
    probe=lambda answer, rng: {
        "5 deliveries": answer(*_deliveries(rng, 5)),
        "20 deliveries": answer(*_deliveries(rng, 20)),
        "a falling line, with repeated x": answer(
            np.array([4.0, -1, 4, 2]), np.array([-9.0, -1, -6, -6])
        ),
    },
    examples=["x=np.array([1.0, 2, 6]), y=np.array([3.0, 9, 12])"],
    forbids=("Linear", "LinearModel", "Polynomial", "LinearRegression"),
    clues={
        "": "Check the slope first, because the intercept uses it. The top and the bottom of its "
        "fraction are each one sum over all the rows."
    },
    section="Least squares",
    hints=[
        "Start with two arrays, `x - np.mean(x)` and `y - np.mean(y)`, and give them names.",
        "Each Σ is one `np.sum`. Multiply, or square, inside it, and divide the two sums last.",
        "The intercept is the mean of `y`, minus the slope times the mean of `x`.",
    ],
    mistakes=[
        mistake(
            "Both numbers are right, in the wrong order: intercept, then slope.",
            slope_first=lambda x, y: fit_line(x, y)[::-1],
        ),
        mistake(
            "The slope uses `x` and `y` as they are. Subtract each one's mean first.",
            never_centred=lambda x, y: _through_the_means(np.sum(x * y) / np.sum(x**2), x, y),
        ),
        mistake(
            "The bottom of the fraction has `y` in it. That gives the slope for predicting `x` "
            "from `y`. It should have `x`.",
            divided_by_y=lambda x, y: _through_the_means(fit_line(y, x)[1], x, y),
        ),
        Mistake(
            added_the_slope,
            "The slope is right. This intercept adds slope × mean of `x`, and should subtract it.",
        ),
        mistake(
            "The slope is right. The mean of `y` is the line's height at the mean of `x`, and "
            "the intercept is its height at 0.",
            intercept_is_the_mean=lambda x, y: (y.mean(), fit_line(x, y)[1]),
        ),
        Mistake(
            squared_after_adding,
            "The bottom of the fraction adds first and squares afterwards, and distances from "
            "the mean add up to zero. Move `** 2` inside the sum.",
        ),
        Mistake(
            divided_before_adding,
            "This divides row by row and then adds. The top and the bottom are two separate sums: "
            "calculate each, and divide last.",
        ),
        Mistake(
            an_intercept_for_each_row,
            "The slope is right, but `y - slope * x` has a number for every row. The intercept "
            "uses the mean of `y` and the mean of `x`.",
        ),
    ],
)


def tools() -> dict[str, str]:
    # Only the lender asks about houses that the model has not seen.
    return {
        "builder": "standardised coefficients",
        "lender": "new rows",
        "planner": "significance",
        "historian": "R2",
    }


def size_and_luck_swapped() -> dict[str, str]:
    return tools() | {"builder": "significance", "planner": "standardised coefficients"}


def _one_spelling(answers: dict[str, str]) -> dict[str, str]:
    return {
        person: str(tool).replace("²", "2").replace("ized", "ised")
        for person, tool in dict(answers).items()
    }


TOOLS = Exercise(
    name="tools",
    reference=tools,
    properties=_one_spelling,
    section="Explaining or predicting",
    hints=[
        "Each tool is used once. Who is asking about houses that are not in the data?",
        "Two people ask about coefficients: one about their size, and one about chance.",
    ],
    clues={
        "builder": ("The builder compares the sizes of two effects, which are in different units."),
        "lender": "The lender asks about houses that the model has never seen.",
        "planner": "The planner asks whether a coefficient could be chance alone.",
        "historian": (
            "The historian asks what share of the variation in the fitted rows is explained."
        ),
    },
    mistakes=[
        mistake(
            "This R² describes houses that the model was fitted to, and even random columns "
            "raise it. The lender asks about other houses.",
            fit_as_prediction=lambda: tools() | {"lender": "R2"},
        ),
        mistake(
            "The lender and the historian have each other's tool. R² describes the rows that "
            "were fitted, and the lender's houses are not among them.",
            past_and_future_swapped=lambda: tools() | {"lender": "R2", "historian": "new rows"},
        ),
        mistake(
            "Every coefficient can be significant while the predictions are far from the prices. "
            "The lender needs to see the errors.",
            significance_as_prediction=lambda: tools() | {"lender": "significance"},
        ),
        mistake(
            "A tiny coefficient can be significant. The builder wants to compare sizes, across "
            "predictors with different units.",
            significance_as_size=lambda: tools() | {"builder": "significance"},
        ),
        Mistake(
            size_and_luck_swapped,
            "The builder and the planner have each other's tool. Significance asks whether a "
            "coefficient could be chance, not how big it is.",
        ),
    ],
)

EXERCISES = [LINE_RSS, FIT_LINE, TOOLS]

VOTES = [
    Choice(
        "lowest_rss",
        "Which line will have the lowest RSS on these twelve rows?",
        options=["The truth", "A line that is not the truth", "Several lines, all equally"],
        answer="A line that is not the truth",
        why="The rows include noise, and another line passes closer to them than the truth does.",
    ),
    Choice(
        "random_columns",
        "What will the 100 random columns do to R²?",
        options=["Lower it", "Leave it the same", "Raise it"],
        answer="Raise it",
        why="By chance, each random column matches a little of what the model could not fit.",
    ),
]

QUIZ = [
    Question(
        "A fitted line predicts 17 minutes for a delivery that takes 14. What do you know?",
        right=(
            "The residual is -3 minutes.",
            "A residual is what happened minus what was predicted: the point is below the line.",
        ),
        wrong={
            "The residual is +3 minutes.": "That is the prediction minus what happened.",
            "The noise ε is -3 minutes.": (
                "Noise is measured from the truth, which you do not know. A residual is measured "
                "from the fitted line."
            ),
        },
    ),
    Question(
        "The truth is a straight line. Which has the lower RSS on your 20 noisy rows: the truth, "
        "or the least squares line fitted to them?",
        right=(
            "The least squares line, every time",
            "No line has a lower RSS on those rows, and the truth is a line.",
        ),
        wrong={
            "The truth, every time": (
                "It is the better line for new rows, but it was not fitted to these rows."
            ),
            "It could be either: it depends on the noise": (
                "Whatever the noise is, least squares finds the lowest RSS of all lines."
            ),
        },
    ),
    Question(
        "You add each driver's house number as a predictor, and R² rises from 0.70 to 0.71. What "
        "can you conclude?",
        right=(
            "The model fits these rows more closely.",
            "That is all. Least squares finds some chance pattern in nearly any column.",
        ),
        wrong={
            "House numbers probably have a small effect.": (
                "Random numbers raised R² for the cars, and they have no effect on anything."
            ),
            "The model will predict a little better.": (
                "This R² comes from the rows that were fitted. A useless column makes "
                "predictions for new rows worse, on average."
            ),
            "Adjusted R² has risen too.": (
                "It rises only if the gain is larger than a useless predictor's usual gain."
            ),
        },
    ),
    Question(
        "You standardise every predictor, and fit a linear model by least squares again. What "
        "changes?",
        right=(
            "The coefficients, but not the predictions",
            "The coefficients and the intercept change to match the new units.",
        ),
        wrong={
            "The predictions, which become more accurate": (
                "The columns hold the same information, so least squares finds the same fit."
            ),
            "R², because the units no longer affect it": (
                "R² depends only on the target and the predictions, and neither changes."
            ),
        },
    ),
    Question(
        "In a million deliveries, the coefficient of the number of pizzas is statistically "
        "significant. What does that tell you?",
        right=(
            "Chance alone would seldom give a coefficient of this size.",
            "It says nothing more. With a million rows, the size could be less than a second.",
        ),
        wrong={
            "The number of pizzas makes a large difference to the time.": (
                "With enough rows, a tiny coefficient is significant too. Look at its size."
            ),
            "More pizzas cause a delivery to take longer.": (
                "Large orders may only go with something else, such as busy evenings."
            ),
            "The model will probably predict delivery times accurately.": (
                "The noise can be very large even when a coefficient is known precisely."
            ),
        },
    ),
]
