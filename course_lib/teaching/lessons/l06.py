"""Lesson 06, Three sources of error: exercises, votes and quiz."""

import numpy as np

import course_lib as cl
from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice


def reducible_share(true_rmse: float, noise_sd: float) -> float:
    return (true_rmse**2 - noise_sd**2) / true_rmse**2


def nothing_squared(true_rmse: float, noise_sd: float) -> float:
    return (true_rmse - noise_sd) / true_rmse


REDUCIBLE_SHARE = Exercise(
    name="reducible_share",
    reference=reducible_share,
    probe=lambda answer, rng: {
        f"RMSE {rmse} and noise SD {sd}": answer(rmse, sd)
        for rmse, sd in [(50, 40), (7.5, 2.5), (0.9, 0.6)]
    },
    examples=["true_rmse=5, noise_sd=3"],
    clues={
        "": "Print three numbers, all in squared units: the model's MSE, the noise floor, and the "
        "part of the MSE that is above the floor."
    },
    section="A first attempt",
    hints=[
        "Square both numbers first. That gives the true error and the noise floor.",
        "The reducible part is the true error minus the noise floor. What share of the whole is "
        "that?",
    ],
    mistakes=[
        Mistake(
            nothing_squared,
            "This is a share of the RMSE, and only squares can be added and subtracted. Square "
            "both numbers, with `** 2`, before you subtract.",
        ),
        mistake(
            "You subtracted and then squared. Square each number first.",
            squared_too_late=lambda true_rmse, noise_sd: nothing_squared(true_rmse, noise_sd) ** 2,
        ),
        mistake(
            "This is the noise's share. The reducible share is the rest.",
            irreducible_share=lambda true_rmse, noise_sd: 1 - reducible_share(true_rmse, noise_sd),
        ),
        mistake(
            "This is the reducible error itself. Divide by the whole squared error for its share.",
            amount_not_share=lambda true_rmse, noise_sd: true_rmse**2 - noise_sd**2,
        ),
        mistake(
            "This is a percentage. Return a share from 0 to 1.",
            percentage=lambda true_rmse, noise_sd: 100 * reducible_share(true_rmse, noise_sd),
        ),
    ],
)


def batch_errors(y: Floats, predicted: Floats, size: int) -> list[float]:
    errors = []
    for batch in range(len(y) // size):
        start, end = batch * size, (batch + 1) * size
        errors.append(cl.mse(y[start:end], predicted[start:end]))
    return errors


def _errors_from(starts: range, y: Floats, predicted: Floats, size: int) -> list[float]:
    return [cl.mse(y[start : start + size], predicted[start : start + size]) for start in starts]


def kept_the_leftovers(y: Floats, predicted: Floats, size: int) -> list[float]:
    return _errors_from(range(0, len(y), size), y, predicted, size)


def lost_the_last_batch(y: Floats, predicted: Floats, size: int) -> list[float]:
    return _errors_from(range(0, len(y) - size, size), y, predicted, size)


def overlapping(y: Floats, predicted: Floats, size: int) -> list[float]:
    return _errors_from(range(len(y) // size), y, predicted, size)


def size_as_count(y: Floats, predicted: Floats, size: int) -> list[float]:
    return [float(np.mean(part)) for part in np.array_split((y - predicted) ** 2, size)]


def summed(y: Floats, predicted: Floats, size: int) -> list[float]:
    return [size * error for error in batch_errors(y, predicted, size)]


BATCH_ERRORS = Exercise(
    name="batch_errors",
    reference=batch_errors,
    probe=lambda answer, rng: {
        f"{n} rows in batches of {size}": answer(*rng.normal(size=(2, n)), size)
        for n, size in [(12, 4), (23, 5), (7, 1), (11, 6)]
    },
    examples=[
        "y=np.array([3.0, 5, 2, 8, 4]), predicted=np.array([2.0, 2, 4, 4, 9]), size=2",
        "y=np.array([3.0, 5, 2, 8, 4, 6]), predicted=np.array([2.0, 4, 4, 5, 7, 6]), size=3",
    ],
    clues={
        "": (
            "Batch 0 is rows `0:size`, batch 1 is rows `size:2 * size`, and so on. Each full batch "
            "gives one MSE."
        ),
    },
    section="Test-data variation",
    hints=[
        "`len(y) // size` is the number of full batches: `//` divides and rounds down.",
        "Batch 0 is rows `0:size`, batch 1 is rows `size:2 * size`, and so on. Take the same "
        "slice of `y` and of `predicted`, and append their `cl.mse` to a list.",
    ],
    mistakes=[
        Mistake(
            kept_the_leftovers,
            "The extra rows at the end were scored as a short batch. Leave them out, so that every "
            "MSE uses the same number of rows.",
        ),
        Mistake(
            lost_the_last_batch,
            "When the rows divide exactly, the last full batch is missing. A batch may end exactly "
            "at `len(y)`, so there are `len(y) // size` of them.",
        ),
        Mistake(
            overlapping,
            "Each batch starts only one row after the batch before it, so they overlap. Move "
            "forward by `size` rows.",
        ),
        Mistake(size_as_count, "`size` is the number of rows in a batch, not of batches."),
        Mistake(summed, "These are sums of squared errors. MSE is the mean."),
        mistake(
            "The mean of the batches hides the variation that we want to see. Return every MSE.",
            averaged=lambda *given: float(np.mean(batch_errors(*given))),
        ),
    ],
)


def shrinks() -> dict[str, str]:
    return {
        "units": "reducible",  # better training data move the fit towards the truth
        "scan": "irreducible",  # new information explains part of what was noise
        "audit": "test-data variation",  # the same model, measured more precisely
        "archive": "reducible",  # more training rows lower the variance
    }


SHRINKS = Exercise(
    name="shrinks",
    reference=shrinks,
    section="What to take away",
    hints=[
        "Ask first whether the proposal changes any prediction. One of them does not.",
        "Of the other three, which tells the model something new about each patient?",
    ],
    clues={
        "units": (
            "Correcting training rows changes the fit. It does not change the noise in real "
            "operations, or the test rows."
        ),
        "scan": "The scan tells the model something that looked like noise before.",
        "audit": "The audit changes no prediction, only how many rows are scored.",
        "archive": "More training rows lower the fit's variance, and add no new predictor.",
    },
    mistakes=[
        mistake(
            "The mistyped rows pull the fit away from the truth, like the meter's zeros. "
            "Correcting them does not change the noise in real operations.",
            section="Reducible error",
            typos_are_noise=lambda: shrinks() | {"units": "irreducible"},
        ),
        mistake(
            "The scan does reduce error, but it is error that no model of age and type could have "
            "removed. New information lowers the noise floor itself.",
            section="Irreducible error",
            floor_is_fixed=lambda: shrinks() | {"scan": "reducible"},
        ),
        mistake(
            "The audit changes no prediction. It only tells you more precisely how good they are.",
            section="Test-data variation",
            testing_improves=lambda: shrinks() | {"audit": "reducible"},
        ),
        mistake(
            "More rows of the same predictors bring a model nearer to the noise floor. They do not "
            "move the noise floor.",
            section="Irreducible error",
            rows_lower_the_floor=lambda: shrinks() | {"archive": "irreducible"},
        ),
        mistake(
            "The archive adds training rows, which lower the model's variance. That is part of its "
            "true error. Test-data variation is about the rows that you score it on.",
            section="Reducible error",
            variance_is_variation=lambda: shrinks() | {"archive": "test-data variation"},
        ),
    ],
)

EXERCISES = [REDUCIBLE_SHARE, BATCH_ERRORS, SHRINKS]

VOTES = [
    Choice(
        "largest_gain",
        "Which of the four steps will lower the true error most?",
        options=[
            "Using a curve",
            "Leaving out the meter failures",
            "Leaving out the blanks",
            "Having 1,000 days",
        ],
        answer="Using a curve",
        why="A line is far from this truth, however good its rows are.",
    ),
    Choice(
        "six_reports",
        "How much higher will the highest of the six test errors be than the lowest?",
        options=["About 2% higher", "About 20% higher", "More than 50% higher"],
        answer="More than 50% higher",
        why="A mean of only 20 or 30 squared errors depends a lot on which rows they are.",
    ),
    Choice(
        "below_the_floor",
        "With 30 test rows, how often will the test error be below the noise floor?",
        options=[
            "Never",
            "About one time in twenty",
            "About half of the time",
            "Nearly every time",
        ],
        answer="About half of the time",
        why="The noise floor limits the true error. A test error also has luck in it.",
    ),
]

QUIZ = [
    Question(
        "Where does test-data variation belong?",
        right=(
            "It is error in our estimate of the model's true error.",
            "The model predicts equally well whichever rows we happen to score it on.",
        ),
        wrong={
            "It is a third term of true error, after reducible and irreducible.": (
                "True error has just those two parts. Test rows change only what we report."
            ),
            "It is another name for the variance in bias² + variance + σ².": (
                "That variance comes from the training rows. This is there even for one fixed fit."
            ),
            "It is the part of the noise floor that more rows can remove.": (
                "No number of rows, training or test, moves the noise floor."
            ),
        },
    ),
    Question(
        "The noise floor is 100. On 20 properly held-out rows, a model's MSE is 80. What is the "
        "most likely reason?",
        right=(
            "Those 20 rows happened to have less noise than usual.",
            "The noise floor limits the true error. The error on a small test set is often below "
            "it.",
        ),
        wrong={
            "The model may have learnt to predict some of the noise.": (
                "A new row's noise is just what these predictors cannot tell you."
            ),
            "The model has overfitted, which lowers its error.": (
                "Overfitting lowers the training error, but it raises the test error."
            ),
            "The code must be wrong: no error can be below the noise floor.": (
                "No true error can be. A test error is the true error plus luck."
            ),
        },
    ),
    Question(
        "Your model's true error is almost at the noise floor, and is still too high for the job. "
        "What could help?",
        right=(
            "Measuring another predictor that matters",
            "The noise floor belongs to a set of predictors. New information can lower it.",
        ),
        wrong={
            "Collecting ten times as many training rows": (
                "More rows lower reducible error, and there is almost none left."
            ),
            "Switching to a much more flexible model": (
                "The fit is already close to the truth. Only noise is left to fit."
            ),
            "Holding out a much larger set of test rows": (
                "You would know the error more precisely, and it would be just as high."
            ),
        },
    ),
    Question(
        "A faulty weighing machine records 0 kg for one parcel in ten, and parcel weight is your "
        "target. What will a hundred times as many training rows do?",
        right=(
            "Give a fit that varies less, but is about 10% too low",
            "The variance falls. But a fault that always pushes one way causes bias, which stays.",
        ),
        wrong={
            "Make the zeros cancel, and give an accurate fit": (
                "One row in ten is still a zero, and every zero pulls the fit the same way."
            ),
            "Make the fit far worse, because there are many more zeros": (
                "There are many more good rows too. The share of zeros is what matters."
            ),
        },
    ),
    Question(
        "Two analysts fit the same kind of model to one table, with different random splits. Their "
        "test MSEs, on 30 rows each, are 52 and 67. What can you conclude?",
        right=(
            "The two fits may be equally good, with different luck.",
            "The six analysts' reports differed widely, for models that were almost equally good.",
        ),
        wrong={
            "The first fit is probably about 20% better on new rows.": (
                "Most of such a gap is usually the luck of the test rows."
            ),
            "The first split is the better one, and should be reported.": (
                "Picking the split with the lowest error reports good luck, not a better model."
            ),
            "One of them has probably made a mistake.": (
                "Correct work gives different errors on different rows."
            ),
        },
    ),
]
