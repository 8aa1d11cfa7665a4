"""Inputs that invite a plausible wrong number get the right one, or a refusal with the cause."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import TimeSeriesSplit
from sklearn.pipeline import make_pipeline

import course_lib as cl

CARS = cl.load("auto").dropna()
X, y = CARS[["weight"]], CARS["mpg"]
WALK = np.random.default_rng(0).normal(size=120).cumsum()
DATED = pd.Series(WALK, pd.date_range("2020-01-01", periods=120))
LINE, PREPARED = cl.Linear(), cl.Prepared(cl.Linear())
WRAPPERS = {
    "Average": lambda model: cl.Average([model]),
    "Prepared": cl.Prepared,
    "Bagging": lambda model: cl.Bagging(model, 3),
    "Pipeline": make_pipeline,
}


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("cv", [None, cl.RollingOrigin(horizon=5)], ids=repr)
def test_a_forecaster_inside_another_model_is_refused(wrapper, cv):
    model = WRAPPERS[wrapper](cl.Autoregression(2))
    for arguments in ([WALK], [WALK, WALK]):
        with pytest.raises(ValueError, match="forecaster on the outside"):
            cl.cross_validate(model, *arguments, cv=cv)
    assert cl.Autoregression(2, WRAPPERS[wrapper](LINE)).fit(WALK).forecast(1).shape == (1,)


@pytest.mark.parametrize(
    "call",
    [
        cl.Linear().fit,
        cl.Polynomial(2).fit,
        cl.RegressionTree(2).fit,
        cl.Prepared(LINE).fit,
        cl.Bagging(LINE, 2).fit,
        cl.Average([LINE]).fit,
        cl.Linear().fit(X, y).score,
        lambda X, y: cl.Linear().fit_chunks([(X, y)]),
        lambda X, y: cl.cross_validate(LINE, X, y),
        lambda X, y: cl.compare(LINE, cl.Polynomial(2), X, y),
        lambda X, y: cl.r2(y, X["weight"]),
        lambda X, y: cl.mae(y, X["weight"]),
    ],
)
def test_labels_that_contradict_positions_are_refused(call):
    with pytest.raises(ValueError, match="disagree with their positions"):
        call(X.sort_values("weight"), y)
    call(X.iloc[::-1], y.iloc[::-1])
    call(X.iloc[100:].reset_index(drop=True), y.iloc[100:])


def test_a_series_may_be_paired_with_its_own_past():
    assert cl.mse(DATED[1:], DATED[:-1]) == pytest.approx(np.mean(np.diff(WALK) ** 2))


@pytest.mark.parametrize("model", [cl.Linear(), cl.RegressionTree(2), PREPARED], ids=repr)
def test_a_series_of_another_name_is_refused(model):
    for fitted_on in (X, X["weight"]):
        with pytest.raises(ValueError, match="lacks columns"):
            cl.fresh_copy(model).fit(fitted_on, y).predict(CARS["horsepower"])


@pytest.mark.parametrize(
    "call",
    [
        cl.Autoregression(2).fit,
        lambda series: cl.lag_table(series, 2),
        lambda series: cl.cross_validate(cl.SameAsToday(), series),
        lambda series: cl.cross_validate(LINE, series, series, cl.RollingOrigin()),
        lambda series: cl.cross_validate(LINE, series, series, TimeSeriesSplit()),
        lambda series: cl.cross_validate(PREPARED, series.reset_index(), WALK, cl.RollingOrigin()),
    ],
)
def test_newest_first_is_refused(call):
    with pytest.raises(ValueError, match="not in time order"):
        call(DATED[::-1])


def test_falling_years_are_refused_but_a_table_may_be_turned_the_right_way_up():
    with pytest.raises(ValueError, match="2020 comes before 2019"):
        cl.SameAsToday().fit(pd.Series(WALK, range(2020, 1900, -1)))
    assert cl.SameAsToday().fit(pd.Series(WALK[::-1])[::-1]).forecast(1) == WALK[-1]


def test_a_dated_series_may_not_skip_steps():
    with pytest.raises(ValueError, match="not evenly spaced"):
        cl.Autoregression(2).fit(DATED.drop(DATED.index[50:60]))
    model = cl.Autoregression(2).fit(DATED[:100])
    with pytest.raises(ValueError, match="do not carry on"):
        model.predict(DATED[110:])
    assert model.predict(DATED[100:])[0] == pytest.approx(model.forecast(1)[0])


@pytest.mark.parametrize(
    "change",
    [np.asarray, pd.Series, lambda y: 2 * y + 1, lambda y: pickle.loads(pickle.dumps(y))],
)
def test_a_lag_tables_target_carries_its_horizon(change):
    lags, later = cl.lag_table(WALK, 2, horizon=20)
    lags, later = np.c_[lags, np.arange(len(lags))], change(later)
    right = cl.cross_validate(LINE, lags, later.tolist(), cl.RollingOrigin(horizon=20)).mse
    assert cl.cross_validate(LINE, lags, later).mse == pytest.approx(right)
    for cv in (5, cl.RollingOrigin(), cl.HoldOut(), TimeSeriesSplit(3)):
        with pytest.raises(ValueError, match="20 steps ahead"):
            cl.cross_validate(LINE, lags, later, cv)


def test_related_rows_have_no_out_of_bag_error():
    for data in (cl.lag_table(WALK, 2, horizon=5), (X, y, CARS["year"])):
        with pytest.raises(ValueError, match="close relatives"):
            _ = cl.Bagging(LINE, 3).fit(*data).oob_mse_


def test_groups_that_cannot_reach_learnt_weights_are_refused():
    model = make_pipeline(cl.Average([LINE, cl.Polynomial(2)], "learnt"))
    with pytest.raises(ValueError, match="pass the groups on"):
        cl.cross_validate(model, X, y, groups=CARS["year"])


@pytest.mark.parametrize("spelling", ["{}", "{} kg", "${:,}", "{}%"])
@pytest.mark.parametrize("model", [PREPARED, cl.RegressionTree(2)], ids=repr)
def test_numbers_stored_as_text_are_refused(model, spelling):
    text = X["weight"].map(spelling.format)
    text.iloc[0] = "unknown"
    with pytest.raises(ValueError, match="numbers stored as text"):
        model.fit(text, y)


def test_a_column_of_ticks_and_blanks_is_used():
    ticks = np.where(y > 25, 1, np.nan)
    assert PREPARED.fit(ticks, y).score(ticks, y) == pytest.approx(
        np.corrcoef(y > 25, y)[0, 1] ** 2
    )


@pytest.mark.parametrize(("one", "other"), [("Oslo", "OSLO"), ("Oslo", "Oslo "), (1, "1")])
@pytest.mark.parametrize("model", [PREPARED, cl.RegressionTree()], ids=repr)
def test_spellings_of_one_category_are_matched_or_refused(model, one, other):
    def table(*labels):
        return pd.DataFrame({"city": pd.Categorical(labels)})

    model.fit(table(one, "Rome", "Rome"), [5, 0, 0])
    assert model.predict(table(other)) == pytest.approx([5])
    with pytest.raises(ValueError, match="differ only in case"):
        model.fit(table(one, other, "Rome"), [5, 5, 0])


@pytest.mark.parametrize("scale", [1e-170, 1e170])
def test_scores_do_not_depend_on_the_units(scale):
    observed, predicted = np.array([1, 2, 3]) * scale, np.array([1, 2, 4]) * scale
    assert cl.r2(observed, predicted) == pytest.approx(0.5)
    assert cl.rmse(observed, predicted) / scale == pytest.approx(3**-0.5)
