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

each_split = pytest.mark.parametrize("seed", range(5))


@each_split
def test_log_age_helps_and_only_squared_loss_suffers_from_typos(seed):
    lesson = run(16, "plain curved clean spoilt", seed=seed)
    plain = lesson.validation_rmse(lesson.plain, lesson.X)
    assert lesson.validation_rmse(lesson.curved, lesson.X_log) < 0.8 * plain
    (clean, _), (squared, absolute) = lesson.every("clean"), lesson.every("spoilt")
    assert absolute < 1.08 * clean < squared


@each_split
def test_the_average_of_the_chunks_slopes_is_far_too_low(seed):
    lesson = run(16, "slopes", seed=seed)
    at_once = lesson.slope_of(lesson.X.iloc[lesson.train], lesson.y[lesson.train])
    assert np.mean(lesson.slopes) < 0.6 * at_once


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
def test_absolute_loss_is_no_defence_against_a_wild_predictor(seed):
    lesson = run(16, "losses mistyped X_log validation_rmse", seed=seed)
    model, train, y = lesson.losses["absolute"], lesson.train, lesson.y
    wild = lesson.X_log.copy()
    wild.loc[lesson.mistyped != y, "cement"] *= 10
    clean, spoilt = (
        lesson.validation_rmse(model.fit(X.iloc[train], y[train]), X) for X in (lesson.X_log, wild)
    )
    assert spoilt > 1.08 * clean


@each_split
def test_on_twelve_rows_a_middling_penalty_is_best(seed):
    lesson = run(16, "dozens penalties ridge_errors", seed=seed)
    tiny, middling, huge = (
        np.median([lesson.ridge_errors(penalty, rows)[1] for rows in lesson.dozens])
        for penalty in (min(lesson.penalties), 1, max(lesson.penalties))
    )
    assert middling < min(tiny, huge)


@each_split
def test_descent_settles_at_a_safe_rate_and_flies_off_at_the_highest(seed):
    lesson = run(16, "path two best explore_rate", seed=seed)
    formula = cl.Linear().fit(lesson.Z.iloc[lesson.train], lesson.centred).coef_
    assert np.linalg.norm(lesson.path[-1] - formula) < 1e-3 * np.linalg.norm(formula)
    zigzag, highest = (
        lesson.descend(lesson.two, lesson.centred, rate, steps=200)[-1]
        for rate in (lesson.explore_rate().rate, max(lesson.explore_rate.values))
    )
    assert zigzag == pytest.approx(lesson.best)
    assert np.linalg.norm(highest) > 1000 * np.linalg.norm(lesson.best)


@each_split
def test_error_descends_twice_and_ridge_removes_the_spike(seed):
    counts = [2, 12, 40, 1000]
    assert {*counts} <= {*run(16, "counts").counts}
    lesson = run(16, "validation with_ridge", seed=seed, counts=counts)
    stiff, dip, spike, huge = lesson.validation
    assert dip < stiff < spike / 2
    assert max(huge, lesson.with_ridge[2]) < spike / 3
