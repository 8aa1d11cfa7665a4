"""Lesson 09, K-fold: exercises, votes and quiz."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.stats.inputs import Floats, Rows
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice, Guess


def pooled_mse(fold_mse: Floats, sizes: Rows) -> float:
    fold_rss = sizes * fold_mse
    return float(np.sum(fold_rss) / np.sum(sizes))


POOLED_MSE = Exercise(
    name="pooled_mse",
    reference=pooled_mse,
    probe=lambda answer, rng: {
        f"{len(sizes)} folds": answer(rng.uniform(10, 50, len(sizes)), np.array(sizes))
        for sizes in ([3, 2], [8, 5, 7, 4], [1, 6, 6])
    },
    examples=["fold_mse=np.array([25.0, 50]), sizes=np.array([3, 2])"],
    clues={
        "": "The pooled MSE is the total of all the rows' squared errors, divided by the number "
        "of rows. Print each fold's part of that total."
    },
    section="Pool the errors",
    hints=[
        "A fold's size times its MSE is the sum of its squared errors.",
        "Add up `sizes * fold_mse`, and divide by the number of rows in all the folds.",
    ],
    mistakes=[
        mistake(
            "This is the mean of the folds. Multiply each one by its size, and divide by the "
            "number of rows.",
            plain_mean=lambda fold_mse, sizes: float(fold_mse.mean()),
        ),
        mistake(
            "This divides by the number of folds. Divide by the number of rows, `np.sum(sizes)`.",
            divided_by_folds=lambda fold_mse, sizes: float(np.mean(sizes * fold_mse)),
        ),
        mistake(
            "This is the sum of all the squared errors. Divide by the number of rows.",
            never_divided=lambda fold_mse, sizes: float(sizes @ fold_mse),
        ),
        mistake(
            "Each fold's MSE is already a mean. Multiply it by the fold's size before adding up.",
            never_multiplied=lambda fold_mse, sizes: float(fold_mse.sum() / sizes.sum()),
        ),
    ],
)


def kfold_mse(model: Any, x: Floats, y: Floats, K: int, seed: int) -> float:
    shuffled = np.random.default_rng(seed).permutation(len(y))
    predictions = np.zeros(len(y))
    for fold in np.array_split(shuffled, K):
        model.fit(np.delete(x, fold), np.delete(y, fold))
        predictions[fold] = model.predict(x[fold])
    return cl.mse(y, predictions)


def in_fold_order(model: Any, x: Floats, y: Floats, K: int, seed: int) -> float:
    folds = np.array_split(np.random.default_rng(seed).permutation(len(y)), K)
    by_fold = [model.fit(np.delete(x, fold), np.delete(y, fold)).predict(x[fold]) for fold in folds]
    return cl.mse(y, np.concatenate(by_fold))


def _errors(model: Any, x: Floats, y: Floats, cv: cl.KFold) -> list[Floats]:
    return [y[test] - model.fit(x[train], y[train]).predict(x[test]) for train, test in cv.split(x)]


def _fold_mse(model: Any, x: Floats, y: Floats, K: int, seed: int) -> Floats:
    return np.array([np.mean(fold**2) for fold in _errors(model, x, y, cl.KFold(K, seed=seed))])


def never_shuffled(model: Any, x: Floats, y: Floats, K: int, seed: int) -> float:
    return float(np.mean(np.concatenate(_errors(model, x, y, cl.KFold(K, shuffle=False))) ** 2))


def negated_the_row_numbers(model: Any, x: Floats, y: Floats, K: int, seed: int) -> float:
    folds = [fold for _, fold in cl.KFold(K, seed=seed).split(x)]
    errors = [y[fold] - model.fit(x[~fold], y[~fold]).predict(x[fold]) for fold in folds]
    return float(np.mean(np.concatenate(errors) ** 2))


def _probe_kfold_mse(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    world = cl.Population(np.sqrt, noise_sd=0.3, x_range=(1, 9))
    x, y = world.sample(11, seed=rng)
    return {
        "a line in 3 folds": answer(cl.Linear(), *world.sample(23, seed=rng), 3, 4),
        "degree 2 in 5 folds": answer(cl.Polynomial(2), *world.sample(18, seed=rng), 5, 7),
        # An array made with `zeros_like(y)` drops the fractions of these predictions.
        "whole numbers in 2 folds": answer(cl.Linear(), x.round(), (9 * y).astype(int), 2, 1),
    }


KFOLD_MSE = Exercise(
    name="kfold_mse",
    reference=kfold_mse,
    probe=_probe_kfold_mse,
    # Degree 0 predicts the training rows' mean, which can be worked out by hand.
    examples=[
        "cl.Polynomial(0), np.arange(5.0), np.array([1, 9, 2, 5, 11]), K=2, seed=1",
        "cl.Linear(), np.array([4.0, 1, 3, 2]), np.array([9, 2, 5, 6]), K=2, seed=2",
    ],
    clues={
        "": (
            "Check each step. The folds come from the question's two calls. A fold's fit gets all "
            "the other rows and no more, and its predictions belong with `y[fold]`. Every row's "
            "squared error counts once."
        ),
    },
    forbids=("cross_validate", "error_curve", "cross_val_score", "cross_val_predict"),
    section="Three folds by hand",
    hints=[
        "The folds are `np.array_split(np.random.default_rng(seed).permutation(len(y)), K)`.",
        "For each fold, fit to `np.delete(x, fold)` and `np.delete(y, fold)`, and predict "
        "`x[fold]`.",
        "Start with `predictions = np.zeros(len(y))`, fill in `predictions[fold]` in each round, "
        "and score them all at the end.",
    ],
    mistakes=[
        mistake(
            "This is the mean of the folds' MSEs, and the folds differ in size. Pool them.",
            section="Pool the errors",
            mean_of_folds=lambda *arguments: float(_fold_mse(*arguments).mean()),
        ),
        mistake(
            "Only the first fold is counted. Is `return` inside the loop?",
            first_fold_only=lambda *arguments: float(_fold_mse(*arguments)[0]),
        ),
        mistake(
            "Only the last fold is counted. The list or total must start before the loop, and "
            "gain each round's errors.",
            last_fold_only=lambda *arguments: float(_fold_mse(*arguments)[-1]),
        ),
        Mistake(
            never_shuffled,
            "The folds are in table order. Cut the shuffled row numbers that `permutation` "
            "returns, and use those to pick the rows.",
            section="Shuffle first",
        ),
        mistake(
            "This always shuffles with seed 0. Use the `seed` argument.",
            always_seed_zero=lambda model, x, y, K, seed: kfold_mse(model, x, y, K, 0),
        ),
        mistake(
            "This always makes three folds. Use the `K` argument.",
            always_three_folds=lambda model, x, y, K, seed: kfold_mse(model, x, y, 3, seed),
        ),
        mistake(
            "This is the training error: the model saw the fold that it predicts. Refit in each "
            "round, without that fold.",
            fitted_on_all=lambda model, x, y, K, seed: cl.mse(y, model.fit(x, y).predict(x)),
        ),
        Mistake(
            negated_the_row_numbers,
            "A fold is row numbers, not a mask, so `x[~fold]` is not the other rows. Use "
            "`np.delete(x, fold)`.",
        ),
        Mistake(
            in_fold_order,
            "The predictions are listed fold after fold, and `y` is in the table's order, so each "
            "meets another row's target. Compare each fold's predictions with `y[fold]`.",
        ),
    ],
)


def by_weight() -> dict[str, float]:
    cars = cl.load("auto")
    candidates = [cl.Polynomial(degree) for degree in range(7)]
    curve = cl.error_curve(candidates, cars["weight"], cars["mpg"], cl.KFold(10, seed=0))
    final = curve.best.fit(cars["weight"], cars["mpg"])
    return {"degree": final.degree, "mse": curve.cv_mse.min(), "mpg": final.predict([5000])[0]}


def _weight_and_mpg() -> tuple[Floats, Floats]:
    cars = cl.load("auto")
    return cars["weight"].to_numpy(), cars["mpg"].to_numpy()


def _judged_by_training_error(degree: int) -> dict[str, float]:
    x, y = _weight_and_mpg()
    model = cl.Polynomial(degree).fit(x, y)
    return {"degree": degree, "mse": cl.mse(y, model.predict(x)), "mpg": model.predict([5000])[0]}


def took_the_root() -> dict[str, float]:
    right = by_weight()
    return right | {"mse": right["mse"] ** 0.5}


def five_folds() -> dict[str, float]:
    result = cl.cross_validate(cl.Polynomial(2), *_weight_and_mpg(), cl.KFold(5))
    return by_weight() | {"mse": result.mse}


def kept_the_last_fit() -> dict[str, float]:
    right, (x, y) = by_weight(), _weight_and_mpg()
    *_, (train, _) = cl.KFold(10).split(x)
    last = cl.Polynomial(int(right["degree"])).fit(x[train], y[train])
    return right | {"mpg": last.predict([5000])[0]}


BY_WEIGHT = Exercise(
    name="by_weight",
    reference=by_weight,
    section="Refit on all the rows",
    exact=True,
    hints=[
        "Compare with `cl.error_curve`. Degrees 0 to 6 are `range(7)`.",
        "`curve.best` is not fitted yet. Fit it to all the cars, then call `.predict([5000])`.",
    ],
    clues={
        "degree": (
            "It is the degree with the lowest `.cv_mse` when `weight` predicts `mpg`. The "
            "candidates are degrees 0 to 6, so position 0 is degree 0."
        ),
        "mse": (
            "It is the lowest of the curve's `.cv_mse`, for weight, on the folds of "
            "`cl.KFold(10, seed=0)`."
        ),
        "mpg": (
            "It is the prediction at 5000, from the best degree fitted to the `weight` and `mpg` "
            "of all the cars. A wrong degree makes it wrong too."
        ),
    },
    mistakes=[
        mistake(
            "This chooses by training error, which always prefers the highest degree. Use "
            "`.cv_mse`.",
            chose_by_training_error=lambda: _judged_by_training_error(6),
        ),
        mistake(
            "The MSE given is the final model's training error. Give the cross-validated one.",
            quoted_training_error=lambda: _judged_by_training_error(int(by_weight()["degree"])),
        ),
        Mistake(took_the_root, "The error given is the RMSE. The task asks for the MSE."),
        Mistake(five_folds, "This is the MSE on five folds. Use those of `cl.KFold(10, seed=0)`."),
        Mistake(
            kept_the_last_fit,
            "This prediction is not that of the best degree fitted to all the cars. It is close to "
            "that of the last fold's fit, which leaves a tenth of them out.",
        ),
    ],
)

EXERCISES = [POOLED_MSE, KFOLD_MSE, BY_WEIGHT]

VOTES = [
    Guess(
        "table_order",
        "With shuffled folds, the pooled MSE is 19.2. What will it be in table order?",
        answer=31.4,
        close=(26, 40),
        unit="mpg²",
        why="The table is sorted by year, so each fold is different from its training rows.",
    ),
    Choice(
        "spread",
        "As K grows from 2 to n, what will happen to the spread of the 50 estimates?",
        options=[
            "It will grow",
            "It will fall to zero",
            "It will fall, then grow",
            "It will not change",
        ],
        answer="It will fall to zero",
        why="With one row in each fold, every shuffle gives the same folds.",
    ),
]

QUIZ = [
    Question(
        "In 5-fold cross-validation, how is any one row used?",
        right=(
            "It is tested once, and trains four of the fits.",
            "It is held out with its own fold, and is a training row when each of the others is "
            "held out.",
        ),
        wrong={
            "It trains one fit, and is tested four times.": (
                "That is the opposite: one fold is held out, and four train."
            ),
            "It is tested once, and trains all five fits.": (
                "The fit that predicts a row must not have seen it."
            ),
            "It is tested any number of times, by chance.": (
                "That would be five separate random splits. Folds do not overlap."
            ),
        },
    ),
    Question(
        "A fold of 6 rows has an MSE of 10, and a fold of 4 rows has an MSE of 20. What is the "
        "pooled MSE?",
        right=("14", "(6 × 10 + 4 × 20) / 10 = 14, so that every row counts equally."),
        wrong={
            "15": (
                "That is the mean of the folds, in which the smaller fold's rows count too much."
            ),
            "16": "That gives the larger weight to the smaller fold.",
            "3": "That divides 10 + 20 by the ten rows, but each fold's MSE is already a mean.",
        },
    ),
    Question(
        "A table of houses is sorted by floor area. Predicting price from area with a cubic, five "
        "unshuffled folds give a far higher error than five shuffled ones. Why?",
        right=(
            "Each unshuffled fold is a range of areas that its fit never saw.",
            "The end folds even lie beyond all their training rows. Most new houses would be "
            "inside that range.",
        ),
        wrong={
            "Shuffling lets each fit see some of the rows that it is tested on.": (
                "Shuffled or not, a held-out row is never among its own fit's training rows."
            ),
            "Unshuffled folds leave each fit with fewer rows to train on.": (
                "The folds are the same size either way. What differs is which rows are in them."
            ),
            "Least squares fits less well when its rows are in order.": (
                "The same rows give the same fit in any order."
            ),
        },
    ),
    Question(
        "You have chosen a cubic. What changes if you cross-validate it with 20 folds instead "
        "of 5?",
        right=(
            "The estimate may change, but not the final model.",
            "The final cubic is fitted to all the rows, whatever K was.",
        ),
        wrong={
            "The final model, which probably becomes more accurate.": (
                "The folds' fits get more rows, but they are thrown away."
            ),
            "The final model, which is more likely to overfit.": (
                "K does not change the flexibility. It is the same cubic on the same rows."
            ),
            "The estimate, which becomes the exact true error.": (
                "It tends to be less pessimistic, but the luck of the table remains."
            ),
        },
    ),
    Question(
        "For least squares on 100 rows, which statement did the simulation support?",
        right=(
            "Ten folds are nearly as good as leave-one-out.",
            "They had a little more bias and about the same spread, for a tenth of the fits.",
        ),
        wrong={
            "Leave-one-out has the highest spread of all.": (
                "It had about the lowest. It can be high for models that one row changes a lot."
            ),
            "Two folds are unbiased, as they test every row.": (
                "They were the most pessimistic, because each fit had only half of the rows."
            ),
            "One 70/30 split is steadier than ten folds.": (
                "It tests only 30 rows, and had nearly twice the spread."
            ),
        },
    ),
]
