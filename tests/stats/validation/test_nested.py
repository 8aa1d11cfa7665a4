import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_predict

import course_lib as cl

MODELS = [cl.Polynomial(degree) for degree in range(6)]
x, y = cl.Population(np.sin, 0.7, (0, 5)).sample(60)


def test_matches_a_grid_search_inside_cross_validation():
    outer, inner = cl.KFold(5), cl.KFold(4, seed=1)  # equal folds, so pooling changes nothing
    search = GridSearchCV(
        cl.Polynomial(0), {"degree": range(6)}, cv=inner, scoring="neg_mean_squared_error"
    )
    result = cl.nested_cross_validate(MODELS, x, y, outer, inner)
    assert result.predictions == pytest.approx(cross_val_predict(search, x[:, None], y, cv=outer))


def test_groups_and_the_one_standard_error_rule_reach_the_inner_folds():
    groups, cv = np.arange(60) // 4, cl.GroupKFold(3)
    result = cl.nested_cross_validate(MODELS, x, y, cv, groups=groups, standard_errors=1)
    assert list(result.chosen) == [
        cl.error_curve(MODELS, x[train], y[train], cv, groups=groups[train]).simplest_within()
        for train, _ in cv.split(x, groups=groups)
    ]


@pytest.mark.parametrize("window", [None, 40])
def test_a_series_keeps_its_positions_in_the_inner_folds(window):
    series = 10.0 * (np.arange(100) >= 55)
    models = [cl.Autoregression(0), cl.Autoregression(0, jumps=[55])]
    outer = cl.RollingOrigin(80, step=10, window=window)
    result = cl.nested_cross_validate(models, series, outer=outer)
    assert result.chosen == (models[1], models[1])
    assert result.mse == pytest.approx(0)


def test_nesting_hands_each_inner_split_the_labels_of_its_own_rows():
    x, y = cl.Population(np.sin, 0.3, (0, 6)).sample(120)
    labels, models = x > 5, [cl.Polynomial(degree) for degree in range(8)]
    outer = cl.HoldOut(stratify=labels)
    train, test = next(outer.split(x))
    best = cl.error_curve(models, x[train], y[train], cl.HoldOut(stratify=labels[train])).best
    by_hand = cl.mse(y[test], cl.fresh_copy(best).fit(x[train], y[train]).predict(x[test]))
    assert cl.nested_cross_validate(models, x, y, outer).mse == pytest.approx(by_hand)
