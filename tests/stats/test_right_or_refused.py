"""Inputs that invite a plausible wrong number get the right one, or a refusal with the cause."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_val_score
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


@pytest.mark.parametrize(
    "model", [LINE, cl.RegressionTree(2), PREPARED, cl.Average([LinearRegression()])], ids=repr
)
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


def rebuilt(lags, later):
    table = pd.DataFrame(lags).assign(y=later, day=range(len(later)), shop="a").copy()
    return table.drop(columns="y"), table["y"]


def shifted_by_hand(lags, later):
    table = pd.DataFrame(
        {"y": WALK, "a": pd.Series(WALK).shift(20), "b": pd.Series(WALK).shift(21)}
    )
    return table.dropna()[["b", "a"]], table.dropna()["y"]


@pytest.mark.parametrize(
    "route",
    [
        rebuilt,
        shifted_by_hand,
        lambda lags, later: (lags.tolist(), later.tolist()),
        lambda lags, later: (np.c_[np.arange(len(lags)), lags], np.array(later, dtype=float)),
        lambda lags, later: (pd.DataFrame(lags), np.where(later > lags[:, 0], 1, 0)),
    ],
)
def test_the_horizon_outlives_the_targets_mark(route):
    lags, later = route(*cl.lag_table(WALK, 2, horizon=20))
    right = cl.cross_validate(PREPARED, lags, later, cl.RollingOrigin(horizon=20)).mse
    assert cl.cross_validate(PREPARED, lags, later).mse == right
    for cv in (5, cl.RollingOrigin()):
        with pytest.raises(ValueError, match="20 steps ahead"):
            cl.cross_validate(PREPARED, lags, later, cv)


@pytest.mark.parametrize("x", [np.arange(60), np.arange(60) % 3, np.eye(60)[9], np.zeros(60)])
def test_a_column_that_repeats_y_with_no_series_behind_it_gets_the_usual_folds(x):
    assert len(cl.cross_validate(cl.Ridge(1), x[:-2], x[2:]).rows) == 58


def test_a_lag_table_may_lose_rows_but_not_their_order():
    lags, later = cl.lag_table(WALK, 2, horizon=3)
    shuffled = np.random.default_rng(0).permutation(len(later))[:80]
    for rows in (shuffled, slice(None, None, -1)):
        with pytest.raises(ValueError, match="not in time order"):
            cl.cross_validate(LINE, lags[rows], later[rows])
    assert cl.cross_validate(LINE, lags[np.sort(shuffled)], later[np.sort(shuffled)]).mse > 0


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y", "%b %Y", "%d.%m.%Y"])
def test_dates_written_in_other_ways_must_be_in_order_too(spelling):
    monthly = pd.Series(WALK, pd.date_range("2001", periods=120, freq="MS").strftime(spelling))
    assert cl.SameAsToday().fit(monthly).forecast(1) == WALK[-1]
    with pytest.raises(ValueError, match="not in time order"):
        cl.SameAsToday().fit(monthly[::-1])


def test_a_forecaster_gets_only_one_series_and_only_the_rows_that_follow():
    model, series = cl.Autoregression(2), pd.Series(WALK)
    with pytest.raises(ValueError, match="rows that it was fitted to"):
        make_pipeline(model).fit(WALK, WALK).score(WALK, WALK)
    with pytest.raises(ValueError, match="would use the future"):
        cross_val_score(model, series, series, error_score="raise")
    with pytest.raises(ValueError, match="cannot keep groups apart"):
        cl.cross_validate(model, WALK, groups=np.arange(120) // 60)
    with pytest.raises(ValueError, match="not in time order"):
        model.fit(pd.concat({"one shop": DATED, "another": DATED}))
    assert model.fit(series[:100]).predict(series[100:])[0] == pytest.approx(model.forecast(1)[0])


def test_splits_of_your_own_must_mean_positions():
    cars = CARS.sort_values("year", ascending=False)
    heavy = cars["weight"] > 3000
    for train, test, cause in [
        (heavy.sort_index(), ~heavy.sort_index(), "disagree with their positions"),
        (heavy[:100], ~heavy[:100], "numbers of rows differ"),
        (cars.index[heavy], cars.index[~heavy], "lists index labels"),
    ]:
        with pytest.raises(ValueError, match=cause):
            cl.cross_validate(LINE, cars["weight"], cars["mpg"], [(train, test)])


def test_no_splitter_may_cut_through_groups():
    for cv in (list(KFold(5).split(X)), cl.HoldOut()):
        with pytest.raises(ValueError, match="both sides"):
            cl.cross_validate(LINE, X, y, cv, groups=CARS["year"])


def test_repeating_the_folds_adds_no_certainty():
    splits = list(KFold(5).split(X))
    once, often = (cl.cross_validate(LINE, X, y, splits * times) for times in (1, 20))
    assert often.standard_error == pytest.approx(once.standard_error, rel=0.11)


def test_one_row_of_a_table_is_read_by_name():
    for model in (cl.Linear().fit(X, y), cl.Bagging(LINE, 2).fit(CARS[["weight", "year"]], y)):
        assert model.predict(CARS.iloc[7]) == pytest.approx(model.predict(CARS)[7:8])


def test_related_rows_have_no_out_of_bag_error():
    for data in (cl.lag_table(WALK, 2, horizon=5), (X, y, CARS["year"])):
        with pytest.raises(ValueError, match="close relatives"):
            _ = cl.Bagging(LINE, 3).fit(*data).oob_mse_


def test_groups_that_cannot_reach_learnt_weights_are_refused():
    model = make_pipeline(cl.Average([LINE, cl.Polynomial(2)], "learnt"))
    with pytest.raises(ValueError, match="pass the groups on"):
        cl.cross_validate(model, X, y, groups=CARS["year"])


@pytest.mark.parametrize(
    "spelling",
    ["{}", "{} kg", "${:,}", "{}%", "{} pounds", "{}KG", "₹{}", "USD {}", "{:.3E}", "May 1, {}"],
)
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
    assert PREPARED.predict([0, 1]) == pytest.approx(PREPARED.predict([np.nan, 1]))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Oslo", "OSLO"),
        ("Oslo", "Oslo "),
        (1, "1"),
        ("Oslo", "Oslo."),
        ("Oslo", "Ｏｓｌｏ"),
        ("Å", "A\u030a"),
        ("Oslo", "\ufeffOslo"),
    ],
)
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
