"""A second solution to each family, under its name: by scikit-learn or by a plain search."""

import itertools

import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.metrics import mean_squared_error, r2_score
from sklearn.model_selection import KFold, LeaveOneOut, StratifiedShuffleSplit, cross_val_predict

from tests.teaching.practice.reading import by_sign, flaw, lines_in, numbers_in, option, row, words


def scored(question, y, predicted):
    mse = mean_squared_error(y, predicted)
    return mse * len(y) if "RSS" in question.ask else mse**0.5 if "RMSE" in question.ask else mse


def score_a_line(q):
    y, predicted = row(q, "y"), lines_in(q.story)[0](row(q, "x"))
    return r2_score(y, predicted) if "R²" in q.ask else scored(q, y, predicted)


def fit_a_line(q):
    return np.polyfit(row(q, "x"), row(q, "y"), 1)[int("intercept" in q.ask)]


def report_on_a_fit(q):
    rss, tss = numbers_in(q.story)
    return flaw(
        q,
        rf"R² is (?!{1 - rss / tss:g}\.)",
        "minus the mean",
        "more accurate",
        "most points",
        "so it is a useful",
        "how well the line will predict",
    )


def score_some_rows(q):
    asked = words(q, "Used as") == q.ask.split()[-2]
    return scored(q, row(q, "y")[asked], lines_in(q.story)[0](row(q, "x")[asked]))


def optimism(q):
    """From the covariance of a fitted value with its own y, which is σ² times its leverage."""
    predictors, rows, sd, training, _ = map(int, numbers_in(q.story))
    design = np.c_[np.ones(rows), np.random.default_rng(0).normal(size=(rows, predictors))]
    gap = 2 * sd**2 * np.diag(design @ np.linalg.pinv(design)).mean()
    return gap if "too low" in q.ask else training + gap


def report_on_a_split(q):
    return flaw(
        q,
        r"is (\d+), so it reports a test MSE of \1\.",
        "too high",
        "by boat",
        "line to all",
        "mean time of the test",
        "training RSS",
    )


def diagnose_a_fit(q):
    (floor,), (training,), (test,) = numbers_in(q.story), row(q, "Training MSE"), row(q, "Test MSE")
    signs = {
        "underfits|Raise": training > 2 * floor and test < 1.2 * training,
        "overfits|Lower": training < floor / 2 and test > 2 * floor,
        "as good|Keep": 0.8 * floor <= training < test <= 1.2 * floor,
    }
    (pattern,) = (pattern for pattern, is_seen in signs.items() if is_seen)
    return option(q, pattern)


def read_the_curve(q):
    assert (np.diff(row(q, "Training MSE")) < 0).all()
    degrees = row(q, "Degree")
    best = degrees[row(q, "Test MSE").argmin()]
    found = {"best": best, "overfits": min(degrees[degrees > best])}
    return f"Degree {found.get(q.ask.split()[-1][:-1], max(degrees[degrees < best])):g}."


def claims_about_overfitting(q):
    return flaw(
        q,
        "training error may",
        "probably repair",
        "from the start",
        "explains the pattern best",
        "only if",
        "be lower",
    )


def razor(q, limit):
    return min(row(q, "Size")[row(q, "Held-out MSE") <= limit])


def apply_the_razor(q):
    (allowed,), best = numbers_in(q.story), row(q, "Held-out MSE").min()
    limit = best * (1 + allowed / 100) if "%" in q.story else best + allowed
    return option(q, rf"size {razor(q, limit):g}\.")


def tolerance_needed(q):
    size, best = numbers_in(q.ask)[0], row(q, "Held-out MSE").min()
    needed = next(extra for extra in range(100) if razor(q, best + extra) == size)
    return needed / best if "share" in q.ask else needed


def choosing_predictors(q):
    return flaw(
        q,
        "takes any model",
        "cannot harm",
        "favourite",
        "on the training rows",
        "each removal",
        "no effect",
    )


def measure_the_parts(q):
    (truth, sd, _), predictions = numbers_in(q.story), row(q, "Prediction")
    if "bias" in q.ask:
        return np.mean(predictions - truth)
    if "variance" in q.ask:
        return np.mean(np.subtract.outer(predictions, predictions) ** 2) / 2
    return np.mean(np.subtract.outer([truth - sd, truth + sd], predictions) ** 2)


def choose_by_the_parts(q):
    times = [*numbers_in(q.story), 1][0]
    bias, sd = row(q, "Bias"), np.sqrt(row(q, "Variance") / times)
    return words(q, "Model")[np.argmin((bias - sd) ** 2 + (bias + sd) ** 2)]


def notes_on_the_parts(q):
    return flaw(
        q,
        "more bias",
        "no bias could",
        "training errors",
        "residuals of one",
        r"is bias \+",
        r"\+ variance\.",
        "the (bias|noise)\\.",
    )


def split_the_error(q):
    sd, true, _ = numbers_in(q.story)
    if "How large" in q.ask:
        return true - sd * sd
    return (true + sd * sd) / 2 if "halves" in q.ask else sd * sd


def what_does_it_reduce(q):
    signs = {"^Test": "test rows", "^Irr": "new predictor|precise", "^Red": "training rows|curve"}
    return option(q, by_sign(q.story, signs))


def two_test_errors(q):
    return flaw(
        q,
        "predictions a little",
        "more flexible",
        "became worse",
        "can reach it",
        "plus test-data",
        "to zero",
    )


def hold_out_by_hand(q):
    y, is_test = row(q, "y"), np.isin(row(q, "Row"), numbers_in(q.story))
    return scored(q, y[is_test], DummyRegressor().fit(y[~is_test], y[~is_test]).predict(y[is_test]))


def stratify_by_hand(q):
    rows, busy, percent = map(int, numbers_in(q.story))
    is_busy = np.arange(rows) < busy
    splitter = StratifiedShuffleSplit(1, test_size=rows * percent // 100, random_state=0)
    side = next(splitter.split(is_busy, is_busy))["test" in q.ask]
    return np.sum(is_busy[side] == ("busy" in q.ask))


def audit_a_split(q):
    return flaw(q, "whole file", "too low", "the last", "out none", "the lowest", "is exact")


def leave_out_by_hand(q):
    y = row(q, "y")
    predicted = cross_val_predict(DummyRegressor(), y[:, None], y, cv=LeaveOneOut())
    if "MSE" in q.ask:
        return scored(q, y, predicted)
    return (y - predicted)[int(numbers_in(q.ask)[0]) - 1]


def use_the_leverage(q):
    """Move the row until it lies on the fit. Then it has no effect, as if it were left out."""
    (y,), (fitted,), (leverage,) = (row(q, name) for name in q.table)
    moved = y
    for _ in range(200):
        moved = fitted + leverage * (moved - y)
    return y - moved if "error" in q.ask else moved


def claims_about_leaving_out(q):
    return flaw(
        q,
        "square of the mean",
        "whose y",
        "fitted to all",
        "only way",
        "may be lower",
        "is the true error",
    )


def pool_the_folds(q):
    sizes, given = row(q, "Rows").astype(int), list(q.table)[-1]
    shown = row(q, given)
    errors = np.repeat(
        {"RMSE": shown, "MSE": shown**0.5, "RSS": (shown / sizes) ** 0.5}[given], sizes
    )
    return scored(q, errors, 0 * errors)


def count_the_work(q):
    models, rows, folds = map(int, numbers_in(q.story))
    trained_on = [train for train, _ in KFold(folds).split(range(rows))]
    fits = [*itertools.chain(*[trained_on] * models), range(rows)]
    counts = {
        "many fits": len(fits),
        "each fit": len(fits[0]),
        "final fit": len(fits[-1]),
        "times": sum(0 in train for train in trained_on),
    }
    return next(count for sign, count in counts.items() if sign in q.ask)


def audit_the_folds(q):
    return flaw(
        q,
        "twice",
        "most typical",
        "keeps the order",
        r"all \d+ folds",
        "lowest error",
        "more accurate",
    )
