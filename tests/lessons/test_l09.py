"""Lesson 09: right answers written another way, and the prose's claims over many seeds."""

import re

import nbformat
import numpy as np
import pytest

import course_lib as cl
from course_lib.teaching.judging import check
from course_lib.teaching.lessons.l09 import KFOLD_MSE
from course_lib.workflow import materials
from tests.lessons.harness import reruns, run


def kfold_mse(model, x, y, k, seed):
    total = 0
    for train, test in cl.KFold(k, seed=seed).split(x):
        total += cl.rss(y[test], model.fit(x[train], y[train]).predict(x[test]))
    return total / len(y)


CARS = cl.load("auto")
HEAVY_CAR = np.polyval(np.polyfit(CARS["weight"], CARS["mpg"], 2), 5000)

OTHER_ANSWERS = {
    "pooled_mse": lambda fold_mse, sizes: np.repeat(fold_mse, sizes).mean(),
    "kfold_mse": kfold_mse,
    "by_weight": {"mpg": round(HEAVY_CAR, 2), "MSE": 17.5, "degree": 2},
}


def pencil_table(heading):
    """For each column of the lesson's table with this heading, the numbers in each line."""
    cells = nbformat.read(materials.LESSONS / "09_k_fold.ipynb", 4).cells
    prose = "\n\n".join(cell.source for cell in cells).replace("−", "-")
    (table,) = (part for part in prose.split("\n\n") if f"| {heading} |" in part)
    headings, _, *lines = (line.strip("| ").split(" | ") for line in table.splitlines())
    return {
        name: [[float(n) for n in re.findall(r"-?[\d.]+", entry)] for entry in column]
        for name, *column in zip(headings, *lines, strict=True)
    }


def baseline_in_order(folds):
    y = np.concatenate(folds)
    return cl.cross_validate(
        cl.Polynomial(0), range(len(y)), y, cl.KFold(len(folds), shuffle=False)
    )


def test_the_pencil_examples_add_up():
    table = pencil_table("Its times")
    pizzas = baseline_in_order(table["Its times"])
    assert pizzas.residuals == pytest.approx([*np.concatenate(table["Errors"]), 2, 10])
    assert pizzas.mse == pytest.approx(32)
    table = pencil_table("Fold's MSE")
    unequal = baseline_in_order(table["Held out"])
    assert unequal.fold_mse == pytest.approx(np.ravel(table["Fold's MSE"]))
    assert unequal.mse == pytest.approx(35)
    # The mean of the folds' RMSEs is sure to be too low only when the folds are equal.
    assert np.sqrt(pizzas.fold_mse).mean() < pizzas.rmse
    assert np.sqrt(unequal.fold_mse).mean() > unequal.rmse


def test_table_order_is_far_worse_than_any_shuffle():
    for lesson in reruns(9, "shuffled in_order", 100, cars=run(9, "cars").cars):
        assert lesson.in_order.mse > 1.4 * lesson.shuffled.mse


def test_the_fit_with_the_lowest_error_had_the_fold_that_is_easiest_for_any_fit():
    lesson = run(9, "horsepower mpg quadratic")
    x, y = lesson.horsepower, lesson.mpg
    squares = (y - lesson.quadratic.fit(x, y).predict(x)) ** 2
    for cv in (cl.KFold(10, seed=seed) for seed in range(20)):
        ease = [squares[test].mean() for _, test in cv.split(x)]
        errors = cl.cross_validate(lesson.quadratic, x, y, cv).fold_mse
        assert np.corrcoef(ease, errors)[0, 1] > 0.99


def test_the_shuffle_matters_less_as_k_grows():
    lessons = reruns(9, "one_split explore_K", 2)
    split = np.std([lesson.one_split for lesson in lessons])
    two, ten, every = (
        np.std([lesson.explore_K(K=K).estimates for lesson in lessons]) for K in (2, 10, "n")
    )
    assert split / 4 > two > ten > 1e-9 > every


def test_bias_follows_training_rows_and_ten_folds_nearly_match_leave_one_out():
    lesson = run(9, "estimates expected_error", seed=1)
    # The expected error of least squares on Gaussian predictors is σ²(1 + p / (n − p − 1)).
    n, p = lesson.X.shape
    exact = 1 + p / (n - p - 1)
    assert lesson.expected_error == pytest.approx(exact, abs=0.02)
    fewest_rows_first = ["2 folds", "70/30 split", "5 folds", "10 folds", "leave-one-out"]
    estimates = [lesson.estimates[method] for method in fewest_rows_first]
    bias = np.mean(estimates, axis=1) - exact
    two, split, _, ten, every = np.std(estimates, axis=1)
    assert (np.diff(bias) < 0).all()
    assert abs(bias[-2:]).max() < 0.08
    assert min(two, split) > 1.5 * ten
    assert 0.15 < every < ten < 1.15 * every


def test_predictions_kept_in_an_array_of_integers_are_caught():
    def answer(model, x, y, k, seed):
        predictions = np.zeros_like(y)
        for train, test in cl.KFold(k, seed=seed).split(x):
            predictions[test] = model.fit(x[train], y[train]).predict(x[test])
        return cl.mse(y, predictions)

    assert "should give 24.35." in check(KFOLD_MSE, answer).message
