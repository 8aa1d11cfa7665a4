"""Lesson 12, How sure are you?: exercises and quiz."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question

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
            "This is the spread of the residuals. The MSE is a mean of squared residuals, so "
            "take the SD of `losses`.",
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
            "The root covers the SD too. Take the root of n alone, and divide the SD by it.",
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
            "This combines two separate standard errors, as if the models had sat different "
            "exams. Subtract row by row first, and the luck that they share cancels.",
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
            "This measures how far the models are from each other, and `y` drops out. Square "
            "each model's residuals first, then subtract.",
            squared_the_difference=lambda y, a, b: paired(a, b, a),
        ),
        mistake(
            "These are differences of residuals. A loss is a squared residual.",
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
        "Sketch the four intervals on a line, and mark 5 on it.",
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
            "pay for the switch.",
            any_real_gain=lambda: decisions() | {"east": "switch"},
        ),
        mistake(
            "South has the largest estimate, but its interval runs from a loss to a huge gain.",
            trusted_the_estimate=lambda: decisions() | {"south": "switch"},
        ),
        mistake(
            "South's interval includes 0, and it includes 30 too. These rows have not shown that "
            "the gain is small.",
            unproven_means_equal=lambda: decisions() | {"south": "stay"},
        ),
        mistake(
            "West cannot tell which model is better, but it can tell that any gain is under 5. "
            "That settles the decision.",
            zero_inside_means_unknown=lambda: decisions() | {"west": "more rows"},
        ),
        mistake(
            "North's interval is wide, but even its low end is worth the switch.",
            wide_means_unknown=lambda: decisions() | {"north": "more rows"},
        ),
    ],
)

EXERCISES = [MSE_INTERVAL, PAIRED, DECISIONS]

QUIZ = [
    Question(
        "You cross-validate a linear model, then fit it to all the rows. What does the score "
        "estimate best?",
        right=(
            "The method's error, averaged over training sets of about this size",
            "That is the expected error. Your own fit may be somewhat luckier or unluckier.",
        ),
        wrong={
            "The true error of the particular coefficients that you ended up with": (
                "It is a fair guess at that, but it does not detect whether your fit was a lucky "
                "one. That takes new rows."
            ),
            "The noise floor of the process that the rows were drawn from": (
                "The score includes the model's bias and variance as well as the noise."
            ),
        },
    ),
    Question(
        "Why does the SD of the fold errors, divided by √K, tend to be too small?",
        right=(
            "The folds share rows, so their errors tend to move together.",
            "Luck that all the folds share shifts their mean without spreading them apart.",
        ),
        wrong={
            "Each fold's error is measured on rows that it was fitted to.": (
                "Each is measured on held-out rows. But those rows train all the other fits."
            ),
            "Each fit has fewer training rows than the final model has.": (
                "That makes the estimate a little high, which is a matter of its centre and not "
                "its spread."
            ),
            "The rows were shuffled before they were dealt into folds.": (
                "Unshuffled folds share training rows just as much."
            ),
        },
    ),
    Question(
        "You repeat 10-fold cross-validation with 1,000 different shuffles, and average. What "
        "uncertainty is left?",
        right=(
            "The luck of which rows are in your data set",
            "Every repeat uses the same rows. Only more data reduce that part.",
        ),
        wrong={
            "Almost none, with 10,000 fold errors to average": (
                "They are not independent. Dividing by √10,000 would give an absurdly narrow "
                "interval."
            ),
            "The luck of how the rows fell into the folds": (
                "That is the one part that repeating does average away."
            ),
        },
    ),
    Question(
        "On the same test rows, model A's MSE is 24 ± 4 and model B's is 20 ± 4. What follows?",
        right=(
            "Nothing yet: you need the differences row by row.",
            "If the same rows are hard for both, the gap can be known far more precisely than "
            "either error.",
        ),
        wrong={
            "The intervals overlap, so these rows cannot separate them.": (
                "Much of each ± 4 may be luck that both share, which cancels in the gap."
            ),
            "B's error is the lower, so B is the better model.": (
                "It is the better bet, but these numbers do not say how safe a bet."
            ),
            "The intervals overlap, so the models are equally good.": (
                "Failing to show a difference is not showing that there is none."
            ),
        },
    ),
    Question(
        "You have 150 rows from 30 farms and 20 candidate models, and must report an error for "
        "new farms. Which plan fits?",
        right=(
            "Nested cross-validation, with farms kept whole at both levels",
            "Grouping matches the use, nesting pays for the choice, and no rows are set aside.",
        ),
        wrong={
            "Grouped cross-validation, reporting the lowest of the 20 scores": (
                "The split is right, but the lowest of 20 scores is optimistic."
            ),
            "Nested cross-validation, with rows shuffled at both levels": (
                "The choice is paid for, but every held-out farm is already known to the model."
            ),
            "Leave-one-out, since it has the least bias of any method": (
                "The left-out row's farm stays in the training rows, and the choice is not paid "
                "for."
            ),
        },
    ),
]
