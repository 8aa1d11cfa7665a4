import numpy as np
import pytest
from sklearn import model_selection

import course_lib as cl

AUTO = cl.load("auto")
DEGREES = [cl.Polynomial(degree) for degree in range(1, 11)]
# Leave-one-out MSE of mpg on horsepower, from 80-digit arithmetic.
AUTO_MSE = [24.2315135179, 19.2482131245, 19.3349840640, 19.4244303104, 19.0332138547]
AUTO_MSE += [18.9786436582, 18.8330450653, 18.9611507121, 19.0686299815, 19.4909322993]


def auto_curve(models, **options):
    return cl.error_curve(models, AUTO.horsepower, AUTO.mpg, cl.LeaveOneOut(), **options)


@pytest.mark.parametrize("shortcut", [True, False])
def test_auto_reference_values(shortcut):
    assert auto_curve(DEGREES, shortcut=shortcut).cv_mse == pytest.approx(AUTO_MSE, abs=1e-9)


@pytest.mark.parametrize("models", [DEGREES, DEGREES[::-1]])
def test_the_razor_does_not_depend_on_the_order_listed(models):
    curve = auto_curve(models)
    assert curve.best.degree == 7
    assert curve.simplest_within(0.015).degree == 5
    assert curve.simplest_within().degree == 2
    assert curve.simplest_within(standard_errors=0).degree == 7


def test_a_larger_penalty_is_simpler():
    assert auto_curve([cl.Ridge(p) for p in (0.1, 10, 1e9)]).simplest_within().penalty == 10


def test_models_of_different_kinds_are_taken_as_listed():
    models = [cl.Polynomial(0), cl.Ridge(1), cl.Linear()]
    assert auto_curve(models).simplest_within() is models[1]


def test_the_standard_error_is_that_of_the_fold_scores():
    curve = cl.error_curve(DEGREES[:1], AUTO.horsepower, AUTO.mpg, cl.KFold(4))
    scores = model_selection.cross_val_score(
        DEGREES[0], AUTO[["horsepower"]], AUTO.mpg, cv=cl.KFold(4), scoring="neg_mean_squared_error"
    )
    assert curve.standard_error == pytest.approx([scores.std(ddof=1) / 2])


def test_rounding_error_neither_picks_the_model_nor_shows():
    x = np.arange(12)
    assert repr(cl.error_curve(DEGREES[1:4], x, x**2)).splitlines() == [
        "model                 training MSE  held-out MSE",
        "Polynomial(degree=2)             0             0  <- lowest",
        "Polynomial(degree=3)             0             0",
        "Polynomial(degree=4)             0             0",
    ]


def test_all_models_meet_the_same_splits_of_an_unseeded_splitter():
    cv = model_selection.KFold(shuffle=True)
    curve = cl.error_curve([cl.Linear(), cl.Polynomial(1)], AUTO.weight, AUTO.mpg, cv)
    assert curve.cv_mse[0] == pytest.approx(curve.cv_mse[1], rel=1e-12)


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="list of models"):
        auto_curve(cl.Linear())
    with pytest.raises(ValueError, match="standard_errors=1"):
        auto_curve(DEGREES).simplest_within(1)
