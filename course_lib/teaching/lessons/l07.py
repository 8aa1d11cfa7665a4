"""Lesson 07, The test-set method: exercises, votes and quiz."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.stats.inputs import Floats, Rows
from course_lib.stats.splits import other_rows
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice


def holdout_mse(model: Any, x: Floats, y: Floats, test: Rows) -> float:
    model.fit(np.delete(x, test), np.delete(y, test))
    predicted = model.predict(x[test])
    return cl.mse(y[test], predicted)


def _scored(model: Any, x: Floats, y: Floats, fitted_to: Any, scored_on: Any) -> float:
    return cl.mse(y[scored_on], model.fit(x[fitted_to], y[fitted_to]).predict(x[scored_on]))


def scored_on_all(model: Any, x: Floats, y: Floats, test: Rows) -> float:
    return _scored(model, x, y, other_rows(test, len(y)), slice(None))


def scored_on_training(model: Any, x: Floats, y: Floats, test: Rows) -> float:
    train = other_rows(test, len(y))
    return _scored(model, x, y, train, train)


def _probe_holdout_mse(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    world = cl.Population(np.log, noise_sd=0.2, x_range=(1, 9))
    x, y = world.sample(12, seed=rng)
    return {
        "a line": answer(cl.Linear(), *world.sample(20, seed=rng), rng.permutation(20)[:6]),
        "degree 2": answer(cl.Polynomial(2), *world.sample(25, seed=rng), rng.permutation(25)[:9]),
        "repeated values": answer(cl.Linear(), x.round(), y.round(1), np.array([11, 0, 4, 7, 5])),
    }


HOLDOUT_MSE = Exercise(
    name="holdout_mse",
    reference=holdout_mse,
    probe=_probe_holdout_mse,
    # The training rows lie exactly on a line.
    examples=[
        "cl.Linear(), x=np.array([1.0, 2, 3, 4, 5]), y=np.array([3.0, 9, 7, 9, 8]), "
        "test=np.array([4, 1])",
        "cl.Linear(), x=np.array([4.0, 1, 6, 2, 3]), y=np.array([2.0, 8, 1, 7, 4]), "
        "test=np.array([2, 3])",
    ],
    clues={
        "": "The fit gets every row that is not in `test`, each x with its own y. The MSE is for "
        "the rows in `test`."
    },
    section="Split, fit, score",
    hints=[
        "The training rows are what is left of `x` and of `y` after `test` is deleted from each.",
        "`model.predict(x[test])` predicts the test rows. `cl.mse` compares that with `y[test]`.",
    ],
    mistakes=[
        mistake(
            "The model was fitted to all the rows, so it saw the test rows. Fit it to the copies "
            "that `np.delete` returns: `x` and `y` themselves stay whole.",
            fitted_on_all=lambda model, x, y, test: _scored(model, x, y, slice(None), test),
        ),
        mistake(
            "The model was fitted to the test rows. Fit it to all the others.",
            fitted_on_test=lambda model, x, y, test: _scored(model, x, y, test, test),
        ),
        mistake(
            "`~` means “not” only for a mask. `test` holds row numbers, so `x[~test]` picks the "
            "wrong rows. Use `np.delete`.",
            negated_the_row_numbers=lambda model, x, y, test: _scored(model, x, y, ~test, test),
        ),
        Mistake(
            scored_on_all,
            "The fit is right, but the score includes the training rows. Score the test rows only.",
        ),
        Mistake(scored_on_training, "This is the training error. Predict `x[test]` instead."),
        mistake(
            "Each set is doing the other's job. Fit to the other rows, and score the rows in "
            "`test`.",
            roles_swapped=lambda model, x, y, test: _scored(
                model, x, y, test, other_rows(test, len(y))
            ),
        ),
    ],
)


def win_share(first: Any, second: Any, x: Floats, y: Floats, splits: int) -> float:
    wins = 0
    for seed in range(splits):
        holdout = cl.HoldOut(0.3, seed)
        first_mse = cl.cross_validate(first, x, y, holdout).mse
        second_mse = cl.cross_validate(second, x, y, holdout).mse
        if first_mse < second_mse:
            wins += 1
    return wins / splits


def counted_wins(first: Any, second: Any, x: Floats, y: Floats, splits: int) -> float:
    return splits * win_share(first, second, x, y, splits)


def counted_losses(first: Any, second: Any, x: Floats, y: Floats, splits: int) -> float:
    return win_share(second, first, x, y, splits)


def seeds_from_one(first: Any, second: Any, x: Floats, y: Floats, splits: int) -> float:
    wins = counted_wins(first, second, x, y, splits + 1) - counted_wins(first, second, x, y, 1)
    return wins / splits


def _probe_win_share(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    # Close contests, so that the split decides the winner. Odd counts rule out a share of a half.
    world = cl.Population(np.log, noise_sd=0.5, x_range=(1, 9))
    return {
        f"degree {a} against {b}": answer(
            cl.Polynomial(a), cl.Polynomial(b), *world.sample(rows, seed=rng), splits
        )
        for a, b, rows, splits in [
            (1, 2, 20, 13),
            (3, 2, 30, 11),
            (2, 1, 24, 7),
            (2, 3, 27, 5),
            (2, 2, 15, 3),
        ]
    }


WIN_SHARE = Exercise(
    name="win_share",
    reference=win_share,
    probe=_probe_win_share,
    examples=[
        "cl.Polynomial(0), cl.Polynomial(1), x=np.arange(10.0), "
        "y=np.array([4.0, 8, 3, 8, 9, 1, 3, 1, 3, 3]), splits=4"
    ],
    clues={
        "": (
            "Print the seed and both test MSEs in each round. The seeds run from 0 to "
            "`splits - 1`, and both models get that round's `cl.HoldOut(0.3, seed)`. The share is "
            "the wins divided by `splits`."
        ),
    },
    section="The luck of the split",
    hints=[
        "Loop over `range(splits)`, and count the seeds on which `first` wins.",
        "`cl.cross_validate(first, x, y, cl.HoldOut(0.3, seed)).mse` is one model's test MSE.",
    ],
    mistakes=[
        Mistake(counted_wins, "This is the number of wins. Divide by `splits` to get the share."),
        mistake(
            "This is a percentage. Return a share between 0 and 1.",
            percentage=lambda *given: 100 * win_share(*given),
        ),
        Mistake(counted_losses, "This is the share that `second` wins. The lower error wins."),
        mistake(
            "This is the result of the split with seed 0 alone. Each seed from 0 to `splits - 1` "
            "needs its own split and its own comparison, and all of them count in the share.",
            one_seed=lambda first, second, x, y, splits: win_share(first, second, x, y, 1),
        ),
        Mistake(seeds_from_one, "The seeds run from 1. Start them at 0, as `range(splits)` does."),
        mistake(
            "A tie counts as a win here. `first` wins only if its error is lower.",
            ties_win=lambda *given: 1 - counted_losses(*given),
        ),
    ],
)


def audit() -> dict[str, str]:
    # A and D both let the errors decide which rows count.
    # B is stratified by a rule fixed in advance.
    # C tests a curve fitted to 15 rows, and delivers one fitted to 100.
    return {"A": "too low", "B": "about right", "C": "too high", "D": "too low"}


AUDIT = Exercise(
    name="audit",
    reference=audit,
    section="A rare spike",
    hints=[
        "Did the errors help to decide which rows were counted?",
        "How many rows was the tested curve fitted to, and how many the delivered one?",
    ],
    clues={
        "A": "A kept the lowest of twenty errors. Does that make it too low, or too high?",
        "B": "B decided how to split before seeing any error.",
        "C": (
            "C's curve was fitted to 15 rows, and the delivered one to 100. Which predicts better?"
        ),
        "D": "D removed the largest errors. What does that do to the mean?",
    },
    mistakes=[
        mistake(
            "Each of A's splits was fair, but the lowest of twenty is the luckiest of twenty.",
            trusted_the_best_seed=lambda: audit() | {"A": "about right"},
        ),
        mistake(
            "B decided how to split at the start, and gave the test rows their share of the "
            "spikes. That is stratifying, not hand-picking.",
            stratifying_is_cheating=lambda: audit() | {"B": "too low"},
        ),
        mistake(
            "Spikes do raise B's test error, and they raise the true error too. B's test rows "
            "have the same share of them as the table.",
            spikes_inflate_the_error=lambda: audit() | {"B": "too high"},
        ),
        mistake(
            "C tested a curve fitted to only 15 rows. The delivered one has 100, and will usually "
            "do better.",
            section="How much to hold out",
            larger_test_is_better=lambda: audit() | {"C": "about right"},
        ),
        mistake(
            "D removed rows because they were predicted badly. Such rows will come again, and "
            "nobody will remove them then.",
            freaks_do_not_count=lambda: audit() | {"D": "about right"},
        ),
    ],
)

EXERCISES = [HOLDOUT_MSE, WIN_SHARE, AUDIT]

VOTES = [
    Choice(
        "agreement",
        "How many of the 200 analysts will choose the most popular degree?",
        options=["Fewer than half", "About three quarters", "Nearly all of them"],
        answer="Fewer than half",
        why="Most of the degrees predict about equally well, so the split decides between them.",
    ),
    Choice(
        "nearest_rule",
        "Which way of splitting will usually report an error nearest to the true error?",
        options=["At random", "Hand-picking", "Stratifying"],
        answer="Stratifying",
        why="Its test rows always have the same share of spikes as future days will have.",
    ),
]

QUIZ = [
    Question(
        "Why are the test rows picked at random, and not taken from the bottom of the table?",
        right=(
            "In a sorted table, the last rows are not typical.",
            "Random rows are similar to the whole table, however it is sorted.",
        ),
        wrong={
            "A random pick makes the test error as low as it can be.": (
                "The aim is a fair error, not a low one. The last rows might be easier or harder."
            ),
            "A random pick gives every analyst the same test error.": (
                "Each seed gives another split and another error. It is fair only on average."
            ),
            "A model cannot overfit rows that are in random order.": (
                "Least squares fits the same curve to the same rows in any order."
            ),
        },
    ),
    Question(
        "On one 70/30 split of 150 rows, model P has a test MSE of 20.1 and model Q of 20.3. What "
        "can you conclude?",
        right=(
            "The gap is too small for one split to put them in order.",
            "With 45 test rows, a gap of 1% is usually well within the luck of the split.",
        ),
        wrong={
            "P is a little better, because both had the same test rows.": (
                "The same rows make it fairer, but similar models still change places "
                "from split to split."
            ),
            "Q is probably overfitting, because its error is higher.": (
                "Two test errors cannot show that. Q might be underfitting, or only unlucky."
            ),
            "The true errors of both lie between 20.1 and 20.3.": (
                "They share one split's luck, so both scores can be far too high or too low "
                "together."
            ),
        },
    ),
    Question(
        "You have 60 rows, and will refit to all of them in the end. What happens if you hold out "
        "80% instead of 30%?",
        right=(
            "The estimate will probably be too high.",
            "It describes a model fitted to 12 rows, which is usually worse than your final one.",
        ),
        wrong={
            "The estimate is usually too low.": (
                "The test rows are still held out, so there is no optimism, and the fit is weaker."
            ),
            "The estimate gets nearer the truth.": (
                "It measures the 12-row model well, but that is not the model that you will use."
            ),
            "The final model gets less accurate.": (
                "The final model is fitted to all 60 rows either way. Only the estimate changes."
            ),
        },
    ),
    Question(
        "A few days in your table have real spikes in demand, and more will come. What should you "
        "do with them?",
        right=(
            "Give each side its share of them, at random.",
            "That is stratifying. The test rows are then like future days.",
        ),
        wrong={
            "Move them into the training rows, so that the model learns them.": (
                "The test would then have no hard days in it, and report too low an error."
            ),
            "Move them into the test rows, to be safe.": (
                "The test would have more than its share, and report too high an error."
            ),
            "Delete them, because they hide the pattern of ordinary days.": (
                "You would learn the error on ordinary days only, and not all days are ordinary."
            ),
        },
    ),
    Question(
        "With two million rows and a simple model, a colleague holds out only 2%. Is that enough?",
        right=(
            "Yes: 40,000 test rows give a steady mean.",
            "The luck of a test set depends on its number of rows, not on its share of the table.",
        ),
        wrong={
            "Probably not: a fair test needs about 30%.": (
                "30% is a habit for small tables. A random pick of any size is fair."
            ),
            "No: with 98% to train on, the model will overfit.": (
                "More training rows make overfitting less of a danger, not more."
            ),
        },
    ),
]
