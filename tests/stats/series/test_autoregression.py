import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import TimeSeriesSplit, cross_val_score

import course_lib as cl

SUNSPOTS = cl.load("sunspots").iloc[:, -1].to_numpy()
SHORT = SUNSPOTS[:60]


def test_sunspot_reference_values():
    fit = cl.Autoregression(2).fit(SUNSPOTS)
    assert fit.intercept_ == pytest.approx(14.9071483366, abs=1e-9)
    assert fit.coef_ == pytest.approx([1.3918052478, -0.6902869280], abs=1e-9)
    assert fit.forecast(3) == pytest.approx([13.7662316, 32.0652296, 50.0330535], abs=1e-7)


def test_lag_table_of_several_series_some_steps_ahead():
    X, y = cl.lag_table(np.c_[0:5, 10:15], memory=2, horizon=2)
    assert X.tolist() == [[1, 11, 0, 10], [2, 12, 1, 11]]
    assert y.tolist() == [[3, 13], [4, 14]]


def test_several_series_recover_their_rule():
    rule = np.array([[0.8, -0.5], [0.4, 0.9]])
    path = np.array([np.linalg.matrix_power(rule, t) @ [1, 2] for t in range(15)])
    fit = cl.Autoregression(1).fit(path[:12])
    assert fit.coef_[0] == pytest.approx(rule)
    assert fit.forecast(3) == pytest.approx(path[12:])


def test_one_of_several_series_is_scored():
    leader = np.random.default_rng(0).normal(size=41)
    table = pd.DataFrame({"leader": leader[1:], "follower": leader[:-1]})
    assert cl.cross_validate(cl.Autoregression(1), table, table.follower).mse < 1e-20
    assert cl.cross_validate(cl.Autoregression(1), table, table.leader).mse > 0.3


def test_any_model_can_be_the_rule():
    path = [0.2]
    for _ in range(33):
        path.append(3.9 * path[-1] * (1 - path[-1]))
    fit = cl.Autoregression(1, model=cl.Polynomial(2)).fit(path[:30])
    assert fit.forecast(4) == pytest.approx(path[30:])


@pytest.mark.parametrize("season", [{"season": 4}, {"season": 7.5, "harmonics": 2}])
def test_trend_season_and_jump_carry_on_into_the_forecast(season):
    t = np.arange(50)
    series = 0.5 * t + np.sin(2 * np.pi * t / season["season"] + 1) + 9 * (t >= 17)
    model = cl.Autoregression(0, trend=True, jumps=[17], **season)
    assert model.fit(series[:41]).forecast(9) == pytest.approx(series[41:])


@pytest.mark.parametrize("horizon", [1, 3])
def test_cross_validation_is_forecasting_from_each_origin(horizon):
    model = cl.Autoregression(2, trend=True)
    result = cl.cross_validate(model, SHORT, cv=cl.RollingOrigin(40, horizon))
    expected = [model.fit(SHORT[:n]).forecast(horizon)[-1] for n in range(40, 61 - horizon)]
    assert result.predictions[39 + horizon :] == pytest.approx(expected)


def test_a_forecast_never_depends_on_values_after_its_origin():
    changed = np.where(np.arange(60) > 45, 999, SHORT)
    cv = cl.RollingOrigin(30, horizon=3, step=7)
    before, after = (cl.cross_validate(cl.Autoregression(3), s, cv=cv) for s in (SHORT, changed))
    assert after.predictions[32:49] == pytest.approx(before.predictions[32:49])
    assert after.predictions[49] != pytest.approx(before.predictions[49])


def test_memories_are_scored_on_the_same_rows():
    curve = cl.error_curve([cl.Autoregression(memory) for memory in (1, 2, 6)], SHORT)
    assert all(result.rows.tolist() == list(range(30, 60)) for result in curve.results)
    X, y = cl.lag_table(SHORT, 6)
    expected = [cl.mse(y, cl.Linear().fit(X[:, :k], y).predict(X[:, :k])) for k in (1, 2, 6)]
    assert curve.train_mse == pytest.approx(expected)


def test_same_as_today():
    result = cl.cross_validate(cl.SameAsToday(), SHORT, cl.RollingOrigin(10, horizon=2))
    assert result.mse == pytest.approx(cl.mse(SHORT[11:], SHORT[9:-2]))


def test_works_in_scikit_learn():
    model, cv = cl.Autoregression(2), TimeSeriesSplit(3)
    scores = cross_val_score(model, SHORT, SHORT, cv=cv, scoring="neg_mean_squared_error")
    assert -scores == pytest.approx(cl.cross_validate(model, SHORT, SHORT, cv).fold_mse)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: cl.Autoregression(2).forecast(1), "not been fitted"),
        (lambda: cl.Autoregression(3).fit([1, 2, 3]), "at least 4 values"),
        (lambda: cl.Autoregression(1).fit([1, np.nan, 3]), "Fill each gap"),
        (lambda: cl.Autoregression(1, jumps=[1898]).fit(SHORT), "row's position"),
        (lambda: cl.Autoregression(1, season=52.18).fit(SHORT), "Without harmonics"),
        (lambda: cl.Autoregression(2).fit(*cl.lag_table(SHORT, 2)), "its own lag table"),
        (lambda: cl.cross_validate(cl.Autoregression(1), SHORT, cv=cl.KFold()), "RollingOrigin"),
        (lambda: cl.cross_validate(cl.Autoregression(1), np.eye(9)), "the one to score"),
        (lambda: cl.error_curve([cl.Autoregression(1), cl.Linear()], SHORT), "only with others"),
    ],
)
def test_mistakes_are_named(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
