"""Lesson 16: right answers written another way, and the prose's claims over many seeds."""

import numpy as np
import pytest

import course_lib as cl
from course_lib.teaching.judging import Outcome, check
from course_lib.teaching.lessons.l16 import SLOPE_IN_CHUNKS
from tests.lessons.harness import run


def absolute_step(b, X, y, rate):
    """By finite differences, which checks the gradient that the lesson states."""
    nudges = 1e-5 * np.eye(len(b))
    rises = [cl.mae(y, X @ (b + nudge)) - cl.mae(y, X @ (b - nudge)) for nudge in nudges]
    return b - rate * np.array(rises) / 2e-5


def slope_in_chunks(chunks):
    products = np.zeros((2, 3))
    for x, y in chunks:
        table = np.column_stack([np.ones(len(x)), x, y])
        products += table[:, :2].T @ table
    return np.linalg.solve(products[:, :2], products[:, 2])[1]


OTHER_ANSWERS = {
    "ridge_score": lambda e, b, penalty: e @ e + penalty * (b @ b),
    "absolute_step": absolute_step,
    "slope_in_chunks": slope_in_chunks,
    "culprits": {"a": "Representation", "b": "search", "c": "data_management", "d": "score"},
}

each_split = pytest.mark.parametrize("seed", range(4))


@each_split
def test_log_age_helps_and_only_squared_loss_suffers_from_typos(seed):
    lesson = run(16, "before after", seed=seed)
    (clean, absolute_clean), (squared, absolute) = lesson.every("before"), lesson.every("after")
    assert clean < 0.8 * lesson.validation_rmse(cl.Linear(), lesson.X_plain)
    assert absolute < 1.08 * clean < squared

    wild = lesson.X_log.copy()
    wild[lesson.mistyped != lesson.y, 0] *= 10
    assert lesson.validation_rmse(lesson.least_absolute, wild) > 1.08 * absolute_clean


def test_the_chunks_mean_slope_is_too_small_because_of_the_files_order():
    lesson = run(16, "slopes at_once")
    assert np.mean(lesson.slopes) / lesson.at_once == pytest.approx(0.7, abs=0.02)
    x, y, ratios = lesson.X["coarse_aggregate"].to_numpy(), lesson.y, []
    for seed in range(20):
        chunks = np.split(np.random.default_rng(seed).permutation(len(y)), range(100, len(y), 100))
        slopes = [np.polyfit(x[rows], y[rows], 1)[0] for rows in chunks]
        ratios.append(np.mean(slopes) / lesson.at_once)
    assert np.median(np.abs(np.array(ratios) - 1)) < 0.1


def test_keeping_a_copy_of_the_rows_is_caught_and_keeping_each_chunks_totals_is_not():
    def copies(chunks):
        return np.polyfit(*np.hstack([np.array(chunk) for chunk in chunks]), 1)[0]

    def totals(chunks):
        each = [[len(x), sum(x), sum(y), sum(x * x), sum(x * y)] for x, y in chunks]
        n, x, y, xx, xy = np.sum(each, axis=0)
        return (n * xy - x * y) / (n * xx - x * x)

    assert check(SLOPE_IN_CHUNKS, copies).mistake == "kept_every_row"
    assert check(SLOPE_IN_CHUNKS, totals).outcome is Outcome.RIGHT


@each_split
def test_on_twelve_rows_a_middling_penalty_is_best(seed):
    medians = run(16, "medians", seed=seed).medians
    assert medians[1] < min(medians[min(medians)], medians[max(medians)])


@each_split
def test_descent_settles_at_a_safe_rate_and_never_arrives_at_the_highest(seed):
    lesson = run(16, "path paths", seed=seed)
    formula = cl.Linear().fit(lesson.Z[lesson.train], lesson.centred).coef_
    assert np.linalg.norm(lesson.path[-1] - formula) < 1e-3 * np.linalg.norm(formula)
    slow, *middle, highest = (
        cl.mse(lesson.centred, lesson.two @ path[-1]) for path in lesson.paths.values()
    )
    assert min(middle) < slow < np.var(lesson.centred) < highest / 10


@each_split
def test_error_descends_twice_and_ridge_removes_the_peak(seed):
    counts = [2, 12, 40, 1000]
    assert {*counts} <= {*run(16, "counts").counts}
    (few, dip, peak, huge), with_ridge = run(16, "errors", seed=seed, counts=counts).errors.T
    assert dip < few < peak / 2
    assert max(huge, with_ridge[2]) < peak / 3
