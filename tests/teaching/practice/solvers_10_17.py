"""A second solution to each family, under its name: by scikit-learn or by a plain search."""

import re

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.impute import SimpleImputer
from sklearn.tree import DecisionTreeRegressor

from tests.teaching.practice.reading import by_sign, flaw, lines_in, numbers_in, option, row, words


def one_standard_error(q):
    errors = row(q, "Mean MSE")
    se = (
        row(q, "SE")
        if "SE" in q.table
        else row(q, "SD of the folds") / numbers_in(q.story)[0] ** 0.5
    )
    lowest, its_se = min(zip(errors, se, strict=True))
    assert lowest + its_se not in errors
    return f"Degree {min(row(q, 'Degree')[errors <= lowest + its_se]):g}."


def report_the_winner(q):
    validation, test = min(zip(row(q, "Validation MSE"), row(q, "Test MSE"), strict=True))
    return test if "report" in q.ask else test - validation


def audit_a_nested_run(q):
    return flaw(
        q,
        "starts again",
        "fairer",
        "cut from all",
        "on the outer fold",
        "mean inner error",
        "keeps the round",
    )


def count_the_leaks(q):
    rows = list(zip(words(q, "Patient"), words(q, "Used as"), strict=True))
    is_new = [(patient, "train") not in rows for patient, use in rows if use == "test"]
    return is_new.count("new patient" in q.ask) / len(is_new)


def find_the_late_column(q):
    return option(q, "bill|meals|last day|rating|fuel|refund|tax|until|offers")


def audit_for_leaks(q):
    too_hot = [f"at {heat} °C" for heat in range(int(numbers_in(q.story)[-1]), 200, 5)]
    return flaw(
        q, *too_hot, "whole table", "as proof", "single rows", "from all the rows", "later repair"
    )


def interval_by_hand(q):
    """Make losses with the stated mean and SD, and ask SciPy for their standard error."""
    given = [row(q, name)[0] for name in q.table]
    mean = given[0] - given[1] if "minus" in q.ask else given[0]
    losses = mean + given[-1] * stats.zscore(np.arange(numbers_in(q.story)[0]), ddof=1)
    return losses.mean() + (2 if "upper" in q.ask else -2) * stats.sem(losses)


def switch_or_stay(q):
    (old,), (new,), (se,) = (row(q, name) for name in q.table)
    z = (old - new - numbers_in(q.story)[0]) / se
    return option(q, "cannot" if abs(z) <= 2 else "is useful" if z > 0 else "not useful")


def audit_a_comparison(q):
    return flaw(q, "new folds", "twice", "is the true error", "too wide", "overlap", "equally good")


def forecast_by_hand(q):
    intercept, first, _, second, _, known = numbers_in(q.story.replace("− ", "−"))
    one_day = [[first, second, intercept], [1, 0, 0], [0, 0, 1]]
    state = [*row(q, "Value")[:-3:-1], 1]
    return (np.linalg.matrix_power(one_day, int(numbers_in(q.ask)[0] - known)) @ state)[0]


def score_the_baseline(q):
    changes = pd.Series(row(q, "Value")).diff(int(numbers_in(q.story)[0]))
    return (changes.tail(int(numbers_in(q.ask)[0])) ** 2).mean()


def audit_a_forecast(q):
    return flaw(q, "around", "real price", "shuffles", "one day ahead", "that were fitted", "R²")


def score_a_split(q):
    side, y = row(q, "x")[:, None] <= numbers_in(q.story)[0], row(q, "y")
    tree = DecisionTreeRegressor(max_depth=1).fit(side, y)
    after = np.mean((y - tree.predict(side)) ** 2)
    return tree.tree_.impurity[0] - after if "lower" in q.ask else after


def predict_from_a_tree(q):
    area_cut, age_cut = numbers_in(q.story)

    def path(area, age):
        first = "yes" if area <= area_cut else "no"
        return (first, age <= age_cut) if f"answer is {first}" in q.story else first

    flats = zip(row(q, "Area"), row(q, "Age"), row(q, "Rent"), strict=True)
    return np.mean(
        [rent for area, age, rent in flats if path(area, age) == path(*numbers_in(q.ask))]
    )


def claims_about_a_tree(q):
    x = np.arange(128.0)
    full = DecisionTreeRegressor(max_depth=int(numbers_in(q.story)[0])).fit(x[:, None], x)
    return flaw(
        q,
        f"at most (?!{full.get_n_leaves()} )",
        "may rise",
        "very large x",
        "equal numbers",
        "on the training rows",
        "No other tree",
    )


def average_the_lines(q):
    first, second = lines_in(q.story)
    weight = float(re.search(r"weight of ([\d.]+),", q.story)[1])
    ensemble = second + weight * (first - second)
    match numbers_in(q.ask):
        case [x, y]:
            return (y - ensemble(x)) ** 2
        case [x]:
            return ensemble(x)
    return ensemble(1) - ensemble(0)


def out_of_bag(q):
    asked, *y = numbers_in(q.ask)
    trees = q.lines()[1:]
    mean = np.mean([float(predicts) for _, bag, predicts in trees if asked not in numbers_in(bag)])
    return y[0] - mean if y else mean


def claims_about_ensembles(q):
    return flaw(
        q,
        "were fitted to it",
        "are alike",
        "without replacement",
        "bags the line",
        "for the fitted rows",
        "best member",
    )


def score_a_fit(q):
    penalty, *residuals = numbers_in(q.story)
    loss = np.square if "squared residuals" in q.story else np.abs
    slopes = [*row(q, "First slope"), *row(q, "Second slope")]
    return loss(residuals).sum() + penalty * np.linalg.norm(slopes) ** 2


def step_downhill(q):
    """A central difference is exact for a parabola."""
    b = numbers_in(q.story)[0]
    below, above = (np.mean((row(q, "y") - each * row(q, "x")) ** 2) for each in (b - 1, b + 1))
    gradient = (above - below) / 2
    return b - numbers_in(q.ask)[0] * gradient if "step" in q.ask else gradient


def name_the_part(q):
    signs = {
        "representation": "tree|new column|logarithm",
        "score": "absolute|penalty|heavily",
        "search": "descent|learning rate",
        "data": "pieces|database",
    }
    return option(q, by_sign(q.story, signs))


def fill_a_gap(q):
    filled = SimpleImputer(strategy="median").fit(row(q, "Training rows")[:, None]).statistics_[0]
    return lines_in(q.story)[0](filled) if "predict" in q.ask else filled


def choose_the_split(q):
    return option(
        q, by_sign(q.story, {"random": "lost", "some": "for other", "latest": "next year"})
    )


def audit_a_project(q):
    return flaw(
        q,
        "then makes the split",
        "at random",
        "mean target",
        "of all the rows",
        "best of them",
        "until",
    )
