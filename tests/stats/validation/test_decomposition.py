import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import course_lib as cl

WAVE = cl.Population(np.sin, 0.5, (0, 6))


class AlwaysZero:
    def fit(self, x, y):
        return self

    def predict(self, x):
        return np.zeros(len(x))


class Timid(cl.RegressionTree):
    def predict(self, x):
        return super().predict(x) / 2


def test_bias_excludes_noise():
    parts = cl.decompose([AlwaysZero()], cl.Population(lambda x: 0, 2, (0, 1)), n=10, repeats=5)
    assert (*parts.bias_squared, *parts.variance, parts.noise, *parts.total) == (0, 0, 4, 4)


def test_the_mean_has_the_bias_and_variance_of_theory():
    parts = cl.decompose([cl.Polynomial(0)], cl.Population(lambda x: x, 1, (0, 6)), 10, 4000)
    assert parts.bias_squared == pytest.approx([3], rel=0.001)  # the variance of x
    assert parts.variance == pytest.approx([(3 + 1) / 10], rel=0.07)


def test_matches_fits_made_by_hand_and_their_true_error():
    rng = np.random.default_rng(3)
    fits = [cl.Polynomial(3).fit(*WAVE.sample(25, rng)) for _ in range(120)]
    parts = cl.decompose([cl.Polynomial(3)], WAVE, 25, 120, seed=3)
    curves = np.array([fit.predict(parts.x) for fit in fits])
    assert parts.average_fit[0] == pytest.approx(curves.mean(axis=0))
    assert parts.variance_at[0] == pytest.approx(curves.var(axis=0, ddof=1))
    assert parts.total[0] == pytest.approx(np.mean([WAVE.true_mse(fit) for fit in fits]), rel=1e-3)


def test_bias_is_not_raised_by_having_few_repeats():
    """The mean of 4 rows has a bias² of 3 and a variance of 7, so 5 repeats would add 1.4."""
    world = cl.Population(lambda x: x, 5, (0, 6))
    runs = [cl.decompose([cl.Polynomial(0)], world, 4, 5, seed) for seed in range(400)]
    assert np.mean([parts.bias_squared for parts in runs]) == pytest.approx(3, abs=0.4)
    assert np.mean([parts.variance for parts in runs]) == pytest.approx(7, abs=0.7)
    assert min(parts.bias_squared_at.min() for parts in runs) >= 0


@pytest.mark.filterwarnings("ignore::course_lib.RankWarning")
def test_shortcuts_equal_the_loop():
    models = [cl.Polynomial(degree) for degree in (2, 0, 9, 14)]
    models += [cl.RegressionTree(2), LinearRegression(), cl.RegressionTree()]
    models += [cl.RegressionTree(2, min_leaf=4), Timid(1), cl.RegressionTree(1, leaf="linear")]
    fast, slow = (cl.decompose(models, WAVE, 10, 60, shortcut=flag) for flag in (True, False))
    assert fast.average_fit == pytest.approx(slow.average_fit)
    assert fast.variance_at == pytest.approx(slow.variance_at)


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="repeats must be"):
        cl.decompose([cl.Linear()], WAVE, 10, repeats=1)
    with pytest.raises(ValueError, match=r"cl\.Population"):
        cl.decompose([cl.Linear()], np.sin, 10)
