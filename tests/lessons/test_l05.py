"""Lesson 05: right answers written another way, and the prose's claims over many seeds."""

import statistics

import numpy as np
import pytest

import course_lib as cl
from tests.lessons.harness import run


def bias_and_variance(predictions, true_value):
    return [statistics.fmean(predictions - true_value), statistics.pvariance(predictions)]


def average_parts(table, truth, noise_sd):
    reducible, variance = np.mean((table - truth) ** 2), table.var(axis=0).mean()
    return np.array([reducible - variance, variance, reducible + noise_sd**2])


OTHER_ANSWERS = {
    "bias_and_variance": bias_and_variance,
    "average_parts": average_parts,
    "outlook": {"best for 50": "Medium", "best for 500": "supple", "error for 500": 5},
}


@pytest.fixture(scope="module", params=range(5))
def seed(request):
    return request.param


@pytest.fixture(scope="module")
def lesson(seed):
    return run(5, "parts farms", seed=seed)


@pytest.fixture(scope="module")
def parts(lesson):
    return lesson.parts


def line_and_cubic_at(parts, dose):
    """Bias, then variance, each for the line and the cubic."""
    column = np.argmin(abs(parts.x - dose))
    return (parts.average_fit - parts.truth)[[1, 3], column], parts.variance_at[[1, 3], column]


def test_at_120_the_line_is_a_tonne_too_low_and_steadier_and_loses(parts):
    bias, variance = line_and_cubic_at(parts, 120)
    assert bias == pytest.approx([-1, 0], abs=0.15)
    assert variance[0] < variance[1] < variance[0] + bias[0] ** 2


def test_the_lines_bias_vanishes_twice_and_it_wins_at_220(parts):
    crossings = parts.x[1:][np.diff(np.sign(parts.average_fit[1] - parts.truth)) != 0]
    assert crossings == pytest.approx([50, 220], abs=6)
    bias, variance = line_and_cubic_at(parts, 220)
    assert np.argmin(bias**2 + variance) == 0
    line, cubic = (parts.bias_squared_at + parts.variance_at)[[1, 3]]
    assert 0 < np.mean(line < cubic) < 0.3


def test_the_cubics_variance_flares_at_both_ends(parts):
    assert (parts.variance_at[3, [0, -1]] > 4 * np.median(parts.variance_at[3])).all()


def test_bias_falls_variance_rises_and_degree_two_wins(parts):
    assert (np.diff(parts.bias_squared[:4]) < 0).all()
    assert (parts.bias_squared[3:] < 0.03).all()
    assert (np.diff(parts.variance) > 0).all()
    assert parts.total.argmin() == 2


def test_more_rows_shrink_variance_alone_and_raise_the_best_degree(lesson, parts, seed):
    # The slider's last setting, with fewer repeats.
    many = cl.decompose(lesson.polynomials, lesson.field, n=400, repeats=200, seed=seed)
    assert (many.variance < parts.variance / 10).all()
    assert many.bias_squared == pytest.approx(parts.bias_squared, abs=0.03)
    assert many.total.argmin() > 2


def test_the_parts_add_up_to_the_error_measured_on_new_rows(lesson, parts, seed):
    rng = np.random.default_rng(100 + seed)
    errors = []
    for farm in lesson.farms[:300]:
        x, y = lesson.field.sample(200, rng)
        errors.append(np.mean((np.polyval(np.polyfit(*farm, 1), x) - y) ** 2))
    assert np.mean(errors) == pytest.approx(parts.total[1], rel=0.03)


def test_the_table_for_one_dose_adds_up_and_the_steadier_line_loses():
    lesson = run(5, "measured")
    assert lesson.doses[24] == 120
    bias_squared, variance, total = map(lesson.every, ["bias_squared", "variance", "total"])
    assert np.sqrt(bias_squared) == pytest.approx([1, 0], abs=0.15)
    assert variance[0] < variance[1] and total[0] > total[1]
    assert lesson.every("measured") == pytest.approx(total, rel=0.01)


def test_a_model_that_copies_the_nearest_strip_keeps_the_variance_of_the_noise():
    lesson = run(5, "copier doses")
    assert [each.variance[0] for each in lesson.every("copier")] == pytest.approx(
        [2.25, 2.25], abs=0.15
    )
    for n in (25, 400):
        x, y = lesson.field.sample(n)
        nearest = abs(x[:, None] - lesson.doses).argmin(axis=0)
        assert cl.RegressionTree().fit(x, y).predict(lesson.doses) == pytest.approx(y[nearest])
