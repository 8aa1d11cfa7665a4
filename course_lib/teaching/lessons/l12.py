"""Lesson 12, How sure are you?: exercises, votes and quiz."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice, Guess

Pair = tuple[float, float]


def mse_interval(y: Floats, predicted: Floats) -> Pair:
    losses = (y - predicted) ** 2
    standard_error = losses.std(ddof=1) / np.sqrt(len(losses))
    return losses.mean() - 2 * standard_error, losses.mean() + 2 * standard_error


def _stretched(y: Floats, predicted: Floats, factor: float) -> Pair:
    low, high = mse_interval(y, predicted)
    middle, margin = (low + high) / 2, (high - low) / 2 * factor
    return middle - margin, middle + margin


def spread_of_residuals(y: Floats, predicted: Floats) -> Pair:
    residuals = y - predicted
    return _stretched(y, predicted, residuals.std() / (residuals**2).std())


def _with_error(y: Floats, predicted: Floats, error_from: Callable[[float, int], float]) -> Pair:
    losses = (y - predicted) ** 2
    # Midway between the two conventions, so that either is recognised.
    margin = 2 * error_from(losses.std(ddof=0.5), len(y))
    return losses.mean() - margin, losses.mean() + margin


def _probe_interval(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    return {f"{n} rows": answer(*rng.normal(20, 3, (2, n))) for n in (1500, 2000, 2500)}


MSE_INTERVAL = Exercise(
    name="mse_interval",
    reference=mse_interval,
    probe=_probe_interval,
    tolerance=1e-3,  # with so many rows, either convention for the SD passes
    examples=["y=np.array([10.0, 3, 9, 8]), predicted=np.array([6.0, 7, 5, 2])"],
    clues={
        "": "A mean's standard error is the SD of its numbers, divided by the root of their "
        "count. Here the numbers are the losses. (The solution uses `ddof=1`.)"
    },
    section="An interval from test rows",
    hints=[
        "The MSE is the mean of `losses`, so it needs the standard error of a mean.",
        "Divide the SD of `losses` by the square root of how many there are.",
    ],
    mistakes=[
        mistake(
            "This uses the SD, which says how much one row's loss varies. Their mean varies "
            "less: divide by √n.",
            never_divided=lambda y, predicted: _stretched(y, predicted, len(y) ** 0.5),
        ),
        mistake(
            "This divides the SD by n. A standard error divides it by √n.",
            divided_by_n=lambda y, predicted: _stretched(y, predicted, len(y) ** -0.5),
        ),
        Mistake(
            spread_of_residuals,
            "This comes from the spread of the errors, or from their RMSE. The MSE is a mean of "
            "squared errors, so take the SD of `losses`.",
        ),
        mistake(
            "This divides the variance of `losses` by √n. A standard error starts from their SD.",
            variance_for_sd=lambda y, predicted: _with_error(
                y, predicted, lambda sd, n: sd**2 / n**0.5
            ),
        ),
        mistake(
            "This is the variance of the mean. The standard error is its square root.",
            no_root=lambda y, predicted: _with_error(y, predicted, lambda sd, n: sd**2 / n),
        ),
        mistake(
            "This is √(SD / n). Take the root of n alone, and divide the SD by it.",
            root_of_all=lambda y, predicted: _with_error(
                y, predicted, lambda sd, n: (sd / n) ** 0.5
            ),
        ),
        mistake(
            "This is two standard errors, and the last line doubles it again.",
            doubled_twice=lambda y, predicted: _stretched(y, predicted, 2),
        ),
    ],
)


def paired(y: Floats, predicted_a: Floats, predicted_b: Floats) -> Pair:
    differences = (y - predicted_a) ** 2 - (y - predicted_b) ** 2
    return differences.mean(), differences.std(ddof=1) / np.sqrt(len(y))


def _each_error(y: Floats, *predictions: Floats) -> Floats:
    return np.array([paired(y, predicted, y)[1] for predicted in predictions])


def subtracted_standard_errors(y: Floats, a: Floats, b: Floats) -> Pair:
    return paired(y, a, b)[0], -np.diff(_each_error(y, a, b))[0]


def gave_the_sd(y: Floats, a: Floats, b: Floats) -> Pair:
    difference, standard_error = paired(y, a, b)
    return difference, standard_error * np.sqrt(len(y))


def gave_the_margin(y: Floats, a: Floats, b: Floats) -> Pair:
    difference, standard_error = paired(y, a, b)
    return difference, 2 * standard_error


def _probe_paired(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    def rows(n: int, miss_a: float, miss_b: float) -> list[Floats]:
        truth = rng.uniform(10, 30, n)
        return [truth + rng.normal(0, sd, n) for sd in (3, miss_a, miss_b)]

    # Each loss difference is the same here, so the convention for the SD plays no part.
    steady = np.array([3.0, 8, 5]), np.array([1.0, 10, 3]), np.array([4.0, 9, 4])
    return {
        "a better": answer(*rows(900, 1, 2)),
        "b better": answer(*rows(1200, 2.5, 1)),
        "b better by the same on each of 3 rows": answer(*steady),
    }


PAIRED = Exercise(
    name="paired",
    reference=paired,
    probe=_probe_paired,
    tolerance=2e-3,  # as above
    clues={
        "": "Both values come from one array: each row's loss for a, minus its loss for b. They "
        "are its mean, and its SD divided by √n. (The solution uses `ddof=1`.)"
    },
    section="Compare row by row",
    hints=[
        "Make one array, holding a's squared error minus b's squared error for each row.",
        "The two numbers are that array's mean, and its SD divided by √n.",
    ],
    mistakes=[
        mistake(
            "The sign is reversed. Take a's losses minus b's.",
            b_minus_a=lambda y, a, b: paired(y, b, a),
        ),
        mistake(
            "This combines two separate standard errors, as if the models had different test rows. "
            "Subtract row by row first, and the luck that they share cancels.",
            unpaired=lambda *given: (paired(*given)[0], np.hypot(*_each_error(*given))),
        ),
        Mistake(
            subtracted_standard_errors,
            "A difference of standard errors is not the standard error of the difference. "
            "Subtract the losses row by row, then take the SD.",
        ),
        Mistake(gave_the_sd, "The second number is the SD of the differences. Divide it by √n."),
        Mistake(
            gave_the_margin,
            "The second number is the interval's margin, two standard errors. Return just one.",
        ),
        mistake(
            "This measures how far the models are from each other, and does not depend on `y`. "
            "Square each model's errors first, then subtract.",
            squared_the_difference=lambda y, a, b: paired(a, b, a),
        ),
        mistake(
            "These are differences of errors. A loss is a squared error.",
            never_squared=lambda y, a, b: ((b - a).mean(), (b - a).std(ddof=1) / np.sqrt(len(y))),
        ),
    ],
)


def decisions() -> dict[str, str]:
    # Compare each interval with the gain that matters, 5, as well as with 0.
    # All of north's is above 5, and all of east's and west's below. South's spans it.
    return {"north": "switch", "east": "stay", "south": "more rows", "west": "stay"}


DECISIONS = Exercise(
    name="decisions",
    reference=decisions,
    section="Compare row by row",
    hints=[
        "Draw the four intervals on a line, and mark 5 on it.",
        "If both ends of an interval lead to the same action, you already know enough.",
    ],
    clues={
        "north": "Is all of 7 to 19 above 5, all of it below, or neither?",
        "east": "Is all of 1 to 3 above 5, all of it below, or neither?",
        "south": "Is all of −4 to 34 above 5, all of it below, or neither?",
        "west": "Is all of −2 to 3 above 5, all of it below, or neither?",
    },
    mistakes=[
        mistake(
            "East's gain is very likely real, but even the top of its interval is too small to "
            "make switching useful.",
            any_real_gain=lambda: decisions() | {"east": "switch"},
        ),
        mistake(
            "South has the largest estimate, but its interval goes from a worse model to a much "
            "better one.",
            trusted_the_estimate=lambda: decisions() | {"south": "switch"},
        ),
        mistake(
            "South's interval includes 0, and it includes 30 too. These rows have not shown that "
            "the gain is small.",
            unproven_means_equal=lambda: decisions() | {"south": "stay"},
        ),
        mistake(
            "West cannot tell which model is better, but it can tell that any gain is under 5. "
            "That is enough to decide.",
            zero_inside_means_unknown=lambda: decisions() | {"west": "more rows"},
        ),
        mistake(
            "North's interval is wide, but even its low end is above 5.",
            wide_means_unknown=lambda: decisions() | {"north": "more rows"},
        ),
    ],
)

EXERCISES = [MSE_INTERVAL, PAIRED, DECISIONS]

VOTES = [
    Choice(
        "best_bakeries",
        "Take the bakeries with the lowest cross-validated errors. Compared with the others, "
        "what will their true errors be?",
        options=["Much lower", "About the same", "Much higher"],
        answer="About the same",
        why="A low estimate mostly means that a bakery's rows had little noise. It says almost "
        "nothing about the fit.",
    ),
    Choice(
        "folds_se",
        "With 40 predictors, how will the SE from the folds compare with the real SD of the "
        "estimate?",
        options=["It will be too small", "It will be about right", "It will be too large"],
        answer="It will be too small",
        why="The folds share rows, so their errors move together. Their SD cannot show that part "
        "of the luck.",
    ),
    Guess(
        "coverage",
        "With 40 predictors, what percentage of the plain 95% intervals will contain the "
        "expected error?",
        answer=86,
        close=(80, 90),
        unit="%",
        why="The plain SE is too small, so the intervals are too narrow.",
    ),
    Guess(
        "difference",
        "Each MSE has a margin of about ± 3.6. The difference is about 5. What will its margin be?",
        answer=2.2,
        close=(1.2, 3),
        unit="mpg²",
        why="Independent errors would give about ± 5. But both models met the same cars, so much "
        "of the luck cancels.",
    ),
]

QUIZ = [
    Question(
        "You cross-validate a linear model, and then fit it to all the rows. What does the "
        "cross-validated error estimate best?",
        right=(
            "The method's mean error over all training sets of this size",
            "That is the expected error. Your own fit may be a little better or worse.",
        ),
        wrong={
            "The true error of the particular coefficients that you fitted": (
                "It is a reasonable guess for that, but it cannot tell whether your fit was "
                "lucky. You need new rows for that."
            ),
            "The noise floor of the data that the rows came from": (
                "The error includes the model's bias and variance, as well as the noise."
            ),
        },
    ),
    Question(
        "Why is the SD of the fold errors, divided by √K, usually too small?",
        right=(
            "The folds share rows, so their errors move together.",
            "Luck that all the folds share changes their mean, but not their SD.",
        ),
        wrong={
            "Each fold's error is measured on rows that it was fitted to.": (
                "Each error is measured on held-out rows. But those rows train all the other fits."
            ),
            "Each fit has fewer training rows than the final model.": (
                "That makes the estimate a little high. It moves the interval's centre, and does "
                "not explain its width."
            ),
            "The shuffle may have made the folds too similar.": (
                "Folds with no shuffle share just as many training rows."
            ),
        },
    ),
    Question(
        "You repeat 10-fold cross-validation with 1,000 different shuffles, and take the mean. "
        "What uncertainty is left?",
        right=(
            "The luck of which rows you have, which may be large",
            "Every repeat uses the same rows. Only more data can reduce that part.",
        ),
        wrong={
            "Very little, because you have 10,000 fold errors": (
                "They are not independent. If you divided by √10,000, the interval would be far "
                "too narrow."
            ),
            "The luck of how the rows fell into folds": (
                "That is the one part that repeating does remove."
            ),
        },
    ),
    Question(
        "On the same test rows, model A's MSE is 24 ± 4 and model B's is 20 ± 4. You want to "
        "know whether B is really better. What should you do?",
        right=(
            "Subtract the two losses in every row, and find the SE of those differences.",
            "If the same rows are hard for both models, the difference is much less uncertain "
            "than either MSE.",
        ),
        wrong={
            "Report that these rows cannot tell, because the two intervals overlap.": (
                "Much of each ± 4 may be luck that both models share. That part cancels in the "
                "difference."
            ),
            "Report that B is better, because its MSE is lower.": (
                "B is the better guess. But these numbers do not say how sure you can be."
            ),
            "Add the two margins, and report a difference of 4 ± 8.": (
                "That treats the two errors as if luck moved them in opposite directions. On the "
                "same rows, it usually moves them together."
            ),
        },
    ),
    Question(
        "You have 150 rows from 30 farms, and 20 candidate models. You must report an error for "
        "new farms. Which plan is right?",
        right=(
            "Nested cross-validation, with whole farms at both levels",
            "Whole farms match the real use. Nesting removes the optimism of the choice, and "
            "needs no separate test rows.",
        ),
        wrong={
            "Grouped cross-validation, reporting the lowest of the 20 errors": (
                "The split is right, but the lowest of 20 errors is optimistic."
            ),
            "Nested cross-validation, with shuffled rows at both levels": (
                "That removes the optimism of the choice. But the model already knows every "
                "held-out farm."
            ),
            "Leave-one-out, because it has the least bias": (
                "The left-out row's farm stays in the training rows. And the winner's error is "
                "still optimistic."
            ),
        },
    ),
]
