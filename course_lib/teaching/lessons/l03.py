"""Lesson 03, Overfitting: exercises, votes and quiz."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice, Guess

Errors = tuple[float, float]


def _wave(rng: np.random.Generator, n: int) -> tuple[Floats, Floats]:
    x = rng.uniform(0, 6, n)
    return x, np.sin(x) + rng.normal(0, 0.3, n)


def two_errors(
    degree: int, x_train: Floats, y_train: Floats, x_test: Floats, y_test: Floats
) -> Errors:
    model = cl.Polynomial(degree).fit(x_train, y_train)
    training_mse = cl.mse(y_train, model.predict(x_train))
    test_mse = cl.mse(y_test, model.predict(x_test))
    return training_mse, test_mse


def refitted_on_test(degree: int, *rows: Floats) -> Errors:
    train, test = rows[:2], rows[2:]
    return two_errors(degree, *train, *train)[0], two_errors(degree, *test, *test)[0]


def fitted_on_all(
    degree: int, x_train: Floats, y_train: Floats, x_test: Floats, y_test: Floats
) -> Errors:
    model = cl.Polynomial(degree).fit(np.r_[x_train, x_test], np.r_[y_train, y_test])
    return cl.mse(y_train, model.predict(x_train)), cl.mse(y_test, model.predict(x_test))


TWO_ERRORS = Exercise(
    name="two_errors",
    reference=two_errors,
    probe=lambda answer, rng: {
        f"degree {degree}": answer(degree, *_wave(rng, train), *_wave(rng, test))
        for degree, train, test in [(2, 15, 25), (5, 22, 9), (3, 12, 12)]
    },
    examples=[
        "degree=1, x_train=np.array([0.0, 1, 2]), y_train=np.array([1.0, 5, 3]), "
        "x_test=np.array([3.0, 4]), y_test=np.array([6.0, 3])"
    ],
    clues={
        "": "There is one fit, of the given degree, to the training rows. Each MSE compares one "
        "set's y with that fit's predictions at the same set's x."
    },
    section="Three fits to the same rows",
    hints=[
        "`cl.Polynomial(degree).fit(x, y)` gives a fitted model. Which rows may it learn from?",
        "Copy the line of code for `training_mse`, and put the test rows in it. The model stays "
        "the same.",
    ],
    mistakes=[
        Mistake(
            refitted_on_test,
            "The second number comes from a fit to the test rows, which makes them its training "
            "rows. Fit once, and let that one model predict both sets.",
        ),
        mistake(
            "The model was fitted to the test rows. It may learn from the training rows only.",
            fitted_on_test=lambda degree, *rows: two_errors(degree, *rows[2:], *rows[:2])[::-1],
        ),
        Mistake(
            fitted_on_all,
            "The model was fitted to the training and test rows together, so the test rows are not "
            "new to it. Fit it to the training rows alone.",
        ),
        mistake(
            "Both numbers are the training error. The second needs `x_test` and `y_test`.",
            scored_training_twice=lambda degree, *rows: two_errors(degree, *rows[:2], *rows[:2]),
        ),
        mistake(
            "Both numbers are right, in the wrong order: training error goes first.",
            swapped=lambda degree, *rows: two_errors(degree, *rows)[::-1],
        ),
        mistake(
            "This always fits a line. Give `degree` to `cl.Polynomial`.",
            always_a_line=lambda degree, *rows: two_errors(1, *rows),
        ),
    ],
)


def pull(degree: int, x: Floats, y: Floats, row: int) -> float:
    raised = y.copy()
    raised[row] += 1
    before = cl.Polynomial(degree).fit(x, y).predict(x)
    after = cl.Polynomial(degree).fit(x, raised).predict(x)
    return float(after[row] - before[row])


def changed_y_first(degree: int, x: Floats, y: Floats, row: int) -> float:
    y[row] += 1
    return 0.0


def changed_y(degree: int, x: Floats, y: Floats, row: int) -> float:
    moved = pull(degree, x, y, row)
    y[row] += 1
    return moved


def new_prediction(degree: int, x: Floats, y: Floats, row: int) -> float:
    return float(cl.Polynomial(degree).fit(x, y).predict(x)[row]) + pull(degree, x, y, row)


def _change_in_predictions(degree: int, x: Floats, y: Floats, row: int, at: Any) -> Floats:
    raised = y + (np.arange(len(y)) == row)
    before, after = (cl.Polynomial(degree).fit(x, target).predict(at) for target in (y, raised))
    return after - before


def change_at_every_row(degree: int, x: Floats, y: Floats, row: int) -> Floats:
    return _change_in_predictions(degree, x, y, row, at=x)


def predicted_at_the_row_number(degree: int, x: Floats, y: Floats, row: int) -> float:
    return float(_change_in_predictions(degree, x, y, row, at=[row])[0])


def _probe_pull(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    x, y = _wave(rng, 14)
    lent = y.copy()
    result = {"a line": answer(1, x, lent, 3), "degree 6": answer(6, x, y.copy(), 9)}
    result["the first row"] = answer(2, *_wave(rng, 9), 0)
    # Adding 1 and taking it off again can change the last digit.
    return result | {"leaving y unchanged": np.allclose(lent, y)}


PULL = Exercise(
    name="pull",
    reference=pull,
    probe=_probe_pull,
    examples=["degree=1, x=np.array([1.0, 2, 3, 4]), y=np.array([2.0, 6, 4, 8]), row=3"],
    section="The pull of one reading",
    hints=[
        "You need two fits: one to `y`, and one to a copy of `y` with that row raised by 1.",
        "`raised = y.copy()` and then `raised[row] += 1` changes the copy alone.",
        "`model.predict(x)[row]` is the prediction at that row. Subtract the old from the new.",
    ],
    clues={
        "": (
            "The pull compares two fits, one to `y` and one to the raised readings, by their "
            "predictions at `x[row]`."
        ),
        "leaving y unchanged": (
            "It changes the array `y` that it was given. Raise the row in `y.copy()` instead."
        ),
    },
    mistakes=[
        Mistake(
            changed_y_first,
            "The result is 0, and `y` itself was changed. So both fits probably used the raised "
            "reading. Raise the row in `y.copy()`: a second name for `y`, or a slice of it, is "
            "still the same array.",
        ),
        Mistake(
            changed_y,
            "The number is right, but the original `y` is now changed. Raise the row in `y.copy()` "
            "instead.",
        ),
        mistake(
            "This is always 0, so the two predictions are the same. Print the readings that each "
            "fit gets: they should differ at `row`. Each fit also needs its own `cl.Polynomial`, "
            "because fitting a model again replaces its earlier fit.",
            never_refitted=lambda degree, x, y, row: 0.0,
        ),
        mistake(
            "The sign is reversed: subtract the old from the new.",
            before_minus_after=lambda *given: -pull(*given),
        ),
        mistake(
            "This is always 1: the rise in the reading itself, or in a curve whose readings all "
            "rise. The pull is the rise in the prediction at `x[row]`, when only `y[row]` rises.",
            raised_every_row=lambda degree, x, y, row: 1.0,
        ),
        mistake(
            "This raises the reading by 8, as the example did. Raise it by 1.",
            raised_by_eight=lambda *given: 8 * pull(*given),
        ),
        Mistake(
            new_prediction,
            "This is the new prediction. The pull is how far it moved, so subtract the old one.",
        ),
        Mistake(
            change_at_every_row,
            "This is how far the curve moved at every reading. Select the one at `[row]`.",
        ),
        Mistake(
            predicted_at_the_row_number,
            "This predicts at `row`, which is only a position in the arrays. Predict at `x[row]`.",
        ),
    ],
)


def advice() -> dict[str, str]:
    # North underfits: both errors are far above the floor, and close together.
    # South overfits: its training error is below the floor and its test error far above.
    # West is at the floor already.
    return {"north": "more flexibility", "south": "more rows", "west": "leave it"}


ADVICE = Exercise(
    name="advice",
    reference=advice,
    section="What more data changes",
    hints=[
        "Ask two things of each team. Is its training error far above the noise floor? Is its test "
        "error far above its training error?",
        "Find each team in the learning curves. One is like the line, and one is like degree 12 "
        "with few rows.",
    ],
    clues={
        "north": (
            "Both of north's errors are far above the noise floor, and close together. Is that "
            "overfitting or underfitting?"
        ),
        "south": (
            "South's training error is below the noise floor, and its test error is far above it. "
            "So it overfits, and more flexibility would make that gap wider."
        ),
        "west": "Compare west's test error with the noise floor.",
    },
    mistakes=[
        mistake(
            "North and south have each other's advice. A wide gap means overfitting, which needs "
            "more rows. Two errors far above the noise floor mean underfitting, which needs more "
            "flexibility.",
            remedies_swapped=lambda: advice() | {"north": "more rows", "south": "more flexibility"},
        ),
        mistake(
            "More rows reduce the gap between the two errors, and north has almost no gap. Its "
            "model cannot even fit the rows it has.",
            rows_cure_everything=lambda: advice() | {"north": "more rows"},
        ),
        mistake(
            "North's errors agree, but at four times the noise floor. A small gap is evidence "
            "against overfitting, and says nothing about underfitting.",
            small_gap_is_fine=lambda: advice() | {"north": "leave it"},
        ),
        mistake(
            "South's training error is far below the noise floor, which is a sign of memorising. "
            "Its customers will get the test error.",
            trusted_training_error=lambda: advice() | {"south": "leave it"},
        ),
        mistake(
            "West is already at the noise floor. More flexibility has only noise left to fit.",
            chased_the_floor=lambda: advice() | {"west": "more flexibility"},
        ),
        mistake(
            "More rows would do west no harm, but its test error is 11 and cannot go below about "
            "10. There is almost nothing left to gain.",
            rows_at_the_floor=lambda: advice() | {"west": "more rows"},
        ),
    ],
)

EXERCISES = [TWO_ERRORS, PULL, ADVICE]

VOTES = [
    Choice(
        "worst_curve",
        "Which curve will predict the 200 new readings worst?",
        options=["Degree 1, the line", "Degree 4", "Degree 12"],
        answer="Degree 12",
        why="It fits the training rows best, but many of its turns follow noise.",
    ),
    Choice(
        "training_error",
        "As the degree goes from 1 to 12, what will the training error do?",
        options=["It will never rise", "It will fall, then rise", "It will go up and down"],
        answer="It will never rise",
        why="A higher degree can copy any curve of a lower degree, so it fits at least as well.",
    ),
    Guess(
        "outlier",
        "The reading rises by 8 °C. By how much will the degree 12 curve rise at that hour?",
        answer=8,
        close=(7, 9),
        unit="°C",
        why="A flexible curve follows one reading almost all the way. The line does not.",
    ),
    Choice(
        "more_rows",
        "With 1,000 training rows in place of 20, which will have the lower test error?",
        options=["Degree 1, by a lot", "Degree 12, by a lot", "They will be about equal"],
        answer="Degree 12, by a lot",
        why="With so many rows it cannot follow the noise. The line still has the wrong shape.",
    ),
]

QUIZ = [
    Question(
        "You raise a polynomial's degree from 6 to 7, on the same rows. What must be true?",
        right=(
            "The training error does not rise.",
            "Degree 7 can copy the degree 6 curve, so least squares does at least as well.",
        ),
        wrong={
            "The test error rises.": "It may, but if degree 6 was still underfitting it can fall.",
            "The test error falls.": "Only if the new power fits more pattern than noise.",
            "Both errors fall.": "Only the training error has a direction that is certain.",
        },
    ),
    Question(
        "A model fits its training rows closely and predicts new rows from the same source "
        "badly. What is the most likely cause?",
        right=(
            "It has fitted the noise in its training rows.",
            "New rows share the pattern but have new noise, so fitted noise only adds error.",
        ),
        wrong={
            "The future is different from the past.": (
                "That can also cause errors, but here the source is the same. Overfitting needs "
                "no change in the world."
            ),
            "It is not flexible enough for the pattern.": (
                "Then it would fit its training rows badly as well."
            ),
            "The new rows are noisier than the training rows were.": (
                "They come from the same source, so they are about as noisy. The model just had "
                "no chance to adapt to their noise."
            ),
        },
    ),
    Question(
        "Which of these models is the most flexible?",
        right=(
            "A linear model with 30 predictors",
            "It has 31 parameters to adapt to the data, although it draws no curve.",
        ),
        wrong={
            "A polynomial of degree 3": ("It bends, but it has only four parameters to adapt."),
            "The fixed rule ŷ = sin(50x), which turns very often": (
                "No data can change it, so it has no flexibility. Curved does not mean flexible."
            ),
        },
    ),
    Question(
        "A colleague's curve passes through every noisy reading. They say it may not predict, but "
        "it explains these data perfectly. Are they right?",
        right=(
            "No: many of its bends describe noise, not the truth.",
            "An explanation is a claim about the truth. Most of those bends would be "
            "somewhere else in another sample.",
        ),
        wrong={
            "Yes: a training error of zero leaves nothing unexplained.": (
                "Any 20 numbers at 20 different x values can be fitted exactly by degree 19, "
                "even random ones. That repeats the data and explains nothing."
            ),
            "Probably, if the sample has no outliers in it.": (
                "Ordinary noise bends the curve in the same way as an outlier, only less."
            ),
        },
    ),
    Question(
        "Degree 4 predicted best with 20 rows. You now have 2,000 from the same source. What "
        "should you expect?",
        right=(
            "The best degree is probably the same or higher.",
            "More rows can estimate more parameters, so it becomes useful to fit finer details of "
            "the truth.",
        ),
        wrong={
            "The best degree is still 4, because the truth is the same.": (
                "The best degree depends on the number of rows as well as on the truth."
            ),
            "The best degree is lower, because there is more noise to fit.": (
                "Each row is as noisy as before, and with more rows more of the noise cancels."
            ),
            "The test error is near zero.": (
                "On average it cannot go below the noise floor, however many rows there are."
            ),
        },
    ),
]
