import numpy as np
import pytest

import course_lib as cl
from tests.stats import exact


def test_a_cubic_in_years_is_fitted_exactly():
    x = np.arange(2000, 2011)
    y = (x - 2005) ** 3
    fit = cl.Polynomial(3).fit(x, y)
    assert cl.mse(y, fit.predict(x)) < 1e-24
    assert fit.coef_ == pytest.approx([3 * 2005**2, -3 * 2005, 1])
    assert fit.intercept_ == pytest.approx(-(2005**3))


@pytest.mark.parametrize("degree", [1, 5, 10])
def test_coefficients_match_exact_arithmetic_far_from_zero(degree):
    rng = np.random.default_rng(degree)
    x, y = rng.uniform(-9, -3, 40), rng.normal(size=40)
    fit = cl.Polynomial(degree).fit(x, y)
    expected = exact.least_squares(exact.powers(x, degree), y).astype(float)
    assert [fit.intercept_, *fit.coef_] == pytest.approx(expected, rel=1e-10)


def test_degree_zero_is_the_mean_of_y_for_any_columns():
    fit = cl.Polynomial(0).fit([[1, 2], [3, 5], [0, 0]], [1, 2, 6])
    assert fit.predict([[9, 9]]).tolist() == [3]
    assert (fit.intercept_, fit.coef_.size) == (3, 0)


def test_too_few_different_x_give_the_lowest_degree_through_their_means():
    x, y = [0, 0, 1, 1, 2, 2], [-1, 1, 0, 2, 3, 5]
    with pytest.warns(cl.RankWarning, match="different x values"):
        fit = cl.Polynomial(5).fit(x, y)
    assert fit.coef_ == pytest.approx([0, 1, 0, 0, 0], abs=1e-12)


def test_several_columns_each_get_a_polynomial():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=(30, 2)), np.arange(30) % 2])
    y = 5 + X[:, 0] - 2 * X[:, 1] ** 2 + 3 * X[:, 2]
    fit = cl.Polynomial(2).fit(X, y)
    assert fit.coef_ == pytest.approx(np.array([[1, 0, 3], [0, -2, 0]]), abs=1e-10)
    assert fit.intercept_ == pytest.approx(5)
    assert fit.predict(X) == pytest.approx(y)


@pytest.mark.parametrize("degree", [-1, 2.5, "2", True, 10**6])
def test_bad_degrees_are_refused(degree):
    with pytest.raises(ValueError, match="degree"):
        cl.Polynomial(degree).fit([1, 2, 3], [1, 2, 3])
    with pytest.raises(ValueError, match="degree"):
        cl.cross_validate(cl.Polynomial(degree), [1, 2, 3], [1, 2, 3], 3)


@pytest.mark.parametrize("copies", [1, 2, 7])
@pytest.mark.parametrize("degree", [3, 9])
def test_fitted_values_are_right_at_a_far_outlying_x(degree, copies):
    rng = np.random.default_rng(0)
    x = rng.permutation(np.append(rng.uniform(size=24), [1e4] * copies))
    y = rng.normal(size=len(x))
    design = exact.powers(x, degree)
    expected = (design @ exact.least_squares(design, y)).astype(float)
    assert cl.Polynomial(degree).fit(x, y).predict(x) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("seed", range(5))
def test_the_highest_degree_passes_through_every_point(seed):
    x, y = np.random.default_rng(seed).uniform(size=(2, 50))
    assert cl.Polynomial(49).fit(x, y).predict(x) == pytest.approx(y, abs=1e-8)
