"""Lesson 10, Train, validate, test: exercises, votes and quiz."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice, Guess

Pair = tuple[Floats, Floats]
Outcome = tuple[int, float]


def choose_and_test(degrees: list[int], train: Pair, validation: Pair, test: Pair) -> Outcome:
    (x_validation, y_validation), (x_test, y_test) = validation, test
    fits = [cl.Polynomial(degree).fit(*train) for degree in degrees]
    scores = [cl.mse(y_validation, fit.predict(x_validation)) for fit in fits]
    winner = fits[np.argmin(scores)]
    return winner.degree, cl.mse(y_test, winner.predict(x_test))


def chose_on_test(degrees: list[int], train: Pair, validation: Pair, test: Pair) -> Outcome:
    return choose_and_test(degrees, train, test, test)


def chose_on_training(degrees: list[int], train: Pair, validation: Pair, test: Pair) -> Outcome:
    return choose_and_test(degrees, train, train, test)


def reported_validation(degrees: list[int], train: Pair, validation: Pair, test: Pair) -> Outcome:
    return choose_and_test(degrees, train, validation, validation)


def roles_swapped(degrees: list[int], train: Pair, validation: Pair, test: Pair) -> Outcome:
    return choose_and_test(degrees, train, test, validation)


def _probe_choice(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    world = cl.Population(np.sin, 0.5, (0, 6))
    return {
        f"data set {number}": answer(
            [1, 3, 4, 5, 6, 7] if number % 2 else [5, 2, 3, 6],
            *(world.sample(n + number, seed=rng) for n in (26, 7, 9)),
        )
        for number in range(1, 9)
    }


CHOOSE_AND_TEST = Exercise(
    name="choose_and_test",
    reference=choose_and_test,
    probe=_probe_choice,
    examples=[
        "[1, 0], train=(np.array([0.0, 2]), np.array([1.0, 5])), "
        "validation=(np.array([1.0, 3]), np.array([4.0, 7])), "
        "test=(np.array([0.0, 4]), np.array([3.0, 5]))",
        "[0, 1], train=(np.array([0.0, 2]), np.array([1.0, 5])), "
        "validation=(np.array([1.0, 3]), np.array([4.0, 2])), "
        "test=(np.array([0.0, 4]), np.array([2.0, 4]))",
    ],
    clues={
        "": "The degree is that of the fit with the lowest validation MSE. The second value is "
        "that same fit's MSE on the test rows alone."
    },
    section="Exercises, mock exam, real exam",
    hints=[
        "Each `...` is a call to `score`. The two calls use different fits, and different rows.",
        "Score every fit on the validation rows. Score only `winner` on the test rows.",
    ],
    mistakes=[
        Mistake(
            chose_on_test,
            "The test rows chose the winner, so its test error is the lowest of several, and is "
            "optimistic. Let the validation rows choose.",
        ),
        Mistake(
            chose_on_training,
            "This always chooses the highest degree, as scoring on the training rows does. Let the "
            "validation rows choose.",
        ),
        Mistake(
            reported_validation,
            "The winner is right, but this is the error that made it the winner. Report its error "
            "on the test rows.",
        ),
        Mistake(
            roles_swapped,
            "Each held-out set is doing the other's job. Choose with the validation rows, and "
            "report the error on the test rows.",
        ),
    ],
)


def one_se_choice(fold_mse: Floats) -> int:
    means = fold_mse.mean(axis=1)
    best = fold_mse[np.argmin(means)]
    standard_error = best.std(ddof=1) / np.sqrt(len(best))
    limit = best.mean() + standard_error
    return int(np.flatnonzero(means <= limit)[0])


def _within(fold_mse: Floats, standard_errors: float) -> list[int]:
    means = fold_mse.mean(axis=1)
    best = fold_mse[means.argmin()]
    limit = means.min() + standard_errors * best.std(ddof=1) / np.sqrt(len(best))
    return [int(row) for row in np.flatnonzero(means <= limit)]


def counted_the_models(fold_mse: Floats) -> int:
    return _within(fold_mse, (fold_mse.shape[1] / len(fold_mse)) ** 0.5)[0]


def each_with_its_own(fold_mse: Floats) -> int:
    means = fold_mse.mean(axis=1)
    errors = fold_mse.std(axis=1, ddof=1) / np.sqrt(fold_mse.shape[1])
    return int(np.argmax(means <= means.min() + errors))


def _probe_rule(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    def table(means: list[float], standard_errors: list[float], k: int) -> Floats:
        luck = rng.normal(size=k)
        luck = (luck - luck.mean()) / luck.std(ddof=1) * np.sqrt(k)
        return np.asarray(np.array(means)[:, None] + np.outer(standard_errors, luck))

    # A position can be right by luck, so there are many tables.
    drawn = {f"drawn table {n}": answer(rng.gamma(2, 3, (3 + n % 4, 2 + n % 3))) for n in range(24)}
    return {
        "six models": answer(table([50, 22.5, 20.8, 20, 20.3, 24], [3, 3, 1, 1, 1, 2], 10)),
        "four models": answer(table([22, 20.95, 20, 20.2], [0.5, 0.2, 1, 1], 5)),
        "a near tie": answer(table([40, 20.1, 20], [1, 1, 1], 8)),
        "a clear winner": answer(table([40, 30, 20], [1, 1, 1], 5)),
        "three models, ten folds": answer(table([21.4, 20, 20.5], [1, 1, 1], 10)),
        "eight models, three folds": answer(table([30, 20.8, 20, *range(21, 26)], [1] * 8, 3)),
        "a model just over the limit": answer(table([21.05, 20.9, 20, 25], [2, 0.1, 1, 3], 4)),
        "the simplest is best": answer(table([20, 26, 20.5], [1, 1, 1], 6)),
        "one very unusual fold": answer(
            np.array([[1.0, 1, 28], [8, 9, 7.5], [7, 8, 9], [2, 30, 2]])
        ),
    } | drawn


ONE_SE_CHOICE = Exercise(
    name="one_se_choice",
    reference=one_se_choice,
    probe=_probe_rule,
    # Few made-up tables notice a limit that is a little off. This one's is 40 + 8 / √4.
    examples=[
        "np.array([[44.0, 45, 44, 44], [43, 44, 44, 44], [50, 46, 52, 48], [28, 44, 44, 44], "
        "[41, 40, 42, 41]])",
        "np.array([[4.0, 6], [9, 7], [5, 6]])",
        "np.array([[9.0, 7], [6, 8], [2, 4]])",
    ],
    clues={
        "": (
            "Check it in three steps: each model's mean, the limit (the lowest mean plus that "
            "model's standard error), and the first position whose mean is within the limit."
        ),
    },
    section="When the mock exam is too close to call",
    hints=[
        "`fold_mse.mean(axis=1)` gives one mean for each model, and `np.argmin` finds the lowest.",
        "The limit is the lowest mean plus the standard error of that same model's folds.",
        "Loop over the models in order, and return the first whose mean is at most the limit.",
    ],
    mistakes=[
        mistake(
            "This is always the model with the lowest error. The rule keeps the first model whose "
            "mean is within a standard error of that one's, even if its error is higher.",
            lowest_error=lambda fold_mse: _within(fold_mse, 0)[0],
        ),
        mistake(
            "This allows one SD of the folds, which is too much. Their mean varies less than one "
            "fold does: divide by √K.",
            one_standard_deviation=lambda fold_mse: _within(fold_mse, fold_mse.shape[1] ** 0.5)[0],
        ),
        mistake(
            "This divides the SD by K. A standard error divides it by √K.",
            divided_by_k=lambda fold_mse: _within(fold_mse, fold_mse.shape[1] ** -0.5)[0],
        ),
        Mistake(
            counted_the_models,
            "This divides by the root of the number of models, which is what `len(fold_mse)` "
            "counts. K is the number of folds: the length of one row.",
        ),
        mistake(
            "This takes the mean of each column, and so chooses a fold. Each model is a row: take "
            "each row's mean, with `axis=1`.",
            averaged_over_models=lambda fold_mse: one_se_choice(fold_mse.T),
        ),
        mistake(
            "The limit is a little too low, as when the SD has no `ddof=1`. The standard error is "
            "`std(ddof=1)` of the best model's folds, divided by √K.",
            no_ddof=lambda fold_mse: _within(fold_mse, (1 - 1 / fold_mse.shape[1]) ** 0.5)[0],
        ),
        mistake(
            "This is the last model under the limit, the most flexible. Take the first.",
            most_flexible_within=lambda fold_mse: _within(fold_mse, 1)[-1],
        ),
        mistake(
            "Always one too high. Return the position, counting from 0.",
            counted_from_one=lambda fold_mse: one_se_choice(fold_mse) + 1,
        ),
        Mistake(
            each_with_its_own,
            "This uses each model's own standard error, which helps a model whose errors vary a "
            "lot. There is one limit for all, from the model with the lowest mean.",
        ),
    ],
)


def scores() -> dict[str, str]:
    # Ask of each score: did the rows behind it help to choose the model that it describes?
    # A's and C's did. B chose nothing, and D's outer folds took no part in choosing.
    return {"A": "optimistic", "B": "honest", "C": "optimistic", "D": "honest"}


SCORES = Exercise(
    name="scores",
    reference=scores,
    section="Exercises, mock exam, real exam",
    hints=[
        "Ignore what each set of rows is called, and ask what it was used for.",
        "Suppose that the reported error had been higher. Would the team have chosen another "
        "model?",
    ],
    clues={
        "A": "Did the rows that gave this error help to choose the model?",
        "B": "Did the rows that gave this error help to choose the model?",
        "C": "Did the rows that gave this error help to choose the model?",
        "D": "Did the rows that gave this error help to choose the model?",
    },
    mistakes=[
        mistake(
            "Team A's folds kept rows out of the fitting, but every row helped to pick the winner. "
            "The lowest of 40 errors is partly luck.",
            section="A contest with no best entry",
            folds_cure_choosing=lambda: scores() | {"A": "honest"},
        ),
        mistake(
            "Team B had one model, and named it before it looked. Choosing makes an error "
            "optimistic, and B did not choose.",
            folds_always_flatter=lambda: scores() | {"B": "optimistic"},
        ),
        mistake(
            "Team C never fitted to the test rows, but let them pick which changes to keep. That "
            "made them validation rows.",
            a_test_set_stays_clean=lambda: scores() | {"C": "honest"},
        ),
        mistake(
            "Team D's search was large, but it all happened in the inner folds. The outer folds "
            "only scored the result.",
            section="Nested cross-validation",
            any_search_flatters=lambda: scores() | {"D": "optimistic"},
        ),
    ],
)

EXERCISES = [CHOOSE_AND_TEST, ONE_SE_CHOICE, SCORES]

VOTES = [
    Guess(
        "winner",
        "What MSE will the winner have in the contest?",
        answer=12.6,
        close=(9, 16),
        unit="min²",
        why="Every true error is 20. The winner is the team that had the most luck on these 30 "
        "rows.",
    ),
    Choice(
        "more_rows",
        "We keep 100 teams, and use 300 validation rows in place of 30. Where will the winners' "
        "mean MSE be?",
        options=[
            "Further below 20",
            "The same as before",
            "Closer to 20, but below it",
            "Above 20",
        ],
        answer="Closer to 20, but below it",
        why="With more rows, luck changes each MSE less. The winner is still the luckiest team.",
    ),
    Choice(
        "which_rule",
        "Which way of choosing will give the lower true error, on average?",
        options=["Taking the lowest error", "The one-SE rule", "They will be equal"],
        answer="Taking the lowest error",
        why="The one-SE rule often chooses a line, and so it loses the valve's real bend.",
    ),
]

QUIZ = [
    Question(
        "Fifty models are scored on validation rows. None was fitted to those rows. Why is the "
        "lowest error likely to be too low?",
        right=(
            "The model with the lowest error was probably lucky.",
            "Each validation error is the true error plus or minus luck. The lowest usually "
            "includes good luck.",
        ),
        wrong={
            "Validation rows may be easier to predict than new rows.": (
                "They were drawn at random. For a model that you name before you look, the error "
                "is honest."
            ),
            "The winner is the most flexible of the fifty.": (
                "Training error chooses that one. This optimism appears even among equal models."
            ),
            "The winner's parameters were fitted to those rows.": (
                "They were not. The rows changed the result only through the choice."
            ),
        },
    ),
    Question(
        "Which change makes the winner's validation error more optimistic?",
        right=(
            "Trying more candidates of about the same quality",
            "Among more candidates, the luckiest one is luckier.",
        ),
        wrong={
            "Scoring all the candidates on more validation rows": (
                "With more rows, luck changes each error less. So the optimism falls."
            ),
            "Adding a candidate far better than the others": (
                "It would win with or without luck, so its error would be almost honest."
            ),
        },
    ),
    Question(
        "Your chosen model's test error is higher than its validation error. What should you do?",
        right=(
            "Report only the test error as your estimate.",
            "You should expect it to be higher. It is the one error that had no part in the "
            "choice.",
        ),
        wrong={
            "Test the second-best model, and report the better one.": (
                "Then the test rows have chosen, and their error is optimistic too."
            ),
            "Report the mean of the two errors.": ("Half of that mean is an optimistic number."),
            "Split again, because this split was probably unlucky.": (
                "Then you choose a lucky split. That is as optimistic as choosing a lucky model."
            ),
        },
    ),
    Question(
        "Compared with taking the lowest error, what does the one-standard-error rule do?",
        right=(
            "It overfits less often, and it underfits more often.",
            "It can only move the choice towards a simpler model.",
        ),
        wrong={
            "It gives a lower true error on most data sets.": (
                "For the valve it predicted slightly worse on average. Its benefit is a simpler "
                "model."
            ),
            "It removes the optimism, so that you need no test rows.": (
                "The validation rows still made the choice, so they cannot measure it honestly."
            ),
        },
    ),
    Question(
        "In nested cross-validation, five outer splits choose degrees 4, 6, 4, 5 and 4. What "
        "does the nested error describe?",
        right=(
            "The whole method of choosing a degree and fitting it",
            "Each outer split ran the method from the start. Run it once more on all the rows to "
            "get the model that you will use.",
        ),
        wrong={
            "Degree 4, because it was chosen most often": (
                "Other degrees predicted two of the five folds, and their errors count too."
            ),
            "The one of the five fits that did best on its own outer fold": (
                "If you took that one, the test rows would be choosing again."
            ),
            "Very little, because the splits do not agree": (
                "With other rows, a close choice can change. That is part of what we are measuring."
            ),
        },
    ),
]
