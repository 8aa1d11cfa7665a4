"""Lesson 18: answers written other ways, and the prose's claims over several seeds."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import course_lib as cl
from course_lib.teaching.judging import check
from course_lib.teaching.lessons import l18
from tests.lessons.harness import reruns, run

MSE = "neg_mean_squared_error"


def ridge_predictions(X, y, folds):
    predicted = pd.Series(0.0, X.index)
    for train, test in folds:
        numbers = X[["km", "kg"]].fillna(X.loc[train, ["km", "kg"]].median())
        numbers = (numbers - numbers.loc[train].mean()) / numbers.loc[train].std()
        table = numbers.join(pd.get_dummies(X.vehicle))
        predicted[test] = Ridge(10).fit(table.loc[train], y[train]).predict(table.loc[test])
    return predicted


def neighbours_search():
    pipeline = make_pipeline(StandardScaler(), KNeighborsRegressor())
    return GridSearchCV(pipeline, {"kneighborsregressor__n_neighbors": [30, 3]}, cv=3, scoring=MSE)


def nested_predictions(X, y, folds):
    predicted = np.empty(len(y))
    for train, test in folds:
        predicted[test] = neighbours_search().fit(X[train], y[train]).predict(X[test])
    return predicted


def importance(model, X, y, column, order):
    mixed = np.where(np.arange(X.shape[1]) == column, X[order], X)
    return cl.mse(y, model.predict(mixed)) - cl.mse(y, model.predict(X))


def job(
    model=LinearRegression,
    numbers=("age", "faults", "km_away"),
    unknown="ignore",
    first=None,
    power=1,
):
    def whole_job(table):
        table = first(table) if first else table
        prepare = make_column_transformer(
            (SimpleImputer(), list(numbers)), (OneHotEncoder(handle_unknown=unknown), ["machine"])
        )
        work, test = table.head(len(table) - 100), table.tail(100)
        fitted = make_pipeline(prepare, model()).fit(work, work.hours)
        return [fitted, cl.rmse(test.hours, fitted.predict(test)) ** power]

    return whole_job


def forest():
    return RandomForestRegressor(10, min_samples_leaf=3)


OTHER_ANSWERS = {
    "ridge_predictions": ridge_predictions,
    "nested_predictions": nested_predictions,
    "importance": importance,
    "whole_job": job(forest),
}


def searched_first(X, y, folds):
    return cross_val_predict(neighbours_search().fit(X, y).best_estimator_, X, y, cv=folds)


def scaled_first(X, y, folds):
    search = GridSearchCV(KNeighborsRegressor(), {"n_neighbors": [3, 30]}, cv=3, scoring=MSE)
    return cross_val_predict(search, StandardScaler().fit_transform(X), y, cv=folds)


def imputed_first(table):
    return table.assign(age=SimpleImputer().fit_transform(table[["age"]]))


def on_prepared_rows(table):
    X = pd.get_dummies(table[["machine", "faults"]])
    return LinearRegression().fit(X[:-100], table.hours[:-100]), 1.0


def without_the_machine(table):
    prepare = make_column_transformer((SimpleImputer(), ["age", "faults", "km_away"]))
    return make_pipeline(prepare, Ridge()).fit(table[:-100], table.hours[:-100]), 1.0


def machines_counted_first(table):
    shares = table.machine.value_counts(normalize=True)
    encode = FunctionTransformer(lambda rows: rows[["faults"]].assign(m=rows.machine.map(shares)))
    return make_pipeline(encode, Ridge()).fit(table[:-100], table.hours[:-100]), 1.0


@pytest.mark.parametrize(
    ("exercise", "answer", "name"),
    [
        (l18.NESTED_PREDICTIONS, searched_first, "search_outside"),
        (l18.NESTED_PREDICTIONS, scaled_first, "scaler_outside"),
        (l18.WHOLE_JOB, job(first=imputed_first), "imputer_outside"),
        (l18.WHOLE_JOB, job(first=lambda t: t.fillna({"age": t.age.mean()})), "predictors_leak"),
        (l18.WHOLE_JOB, machines_counted_first, "predictors_leak"),
        (l18.WHOLE_JOB, job(first=lambda t: t.sample(frac=1)), "target_leaks"),
        (l18.WHOLE_JOB, job(numbers=["age", "invoice"]), "uses_invoice"),
        (l18.WHOLE_JOB, job(numbers=["age", "hours"]), "needs_prepared_rows"),
        (l18.WHOLE_JOB, job(numbers=["km_away"]), "ignores_age"),
        (l18.WHOLE_JOB, job(lambda: DecisionTreeRegressor(max_depth=1)), "ignores_age"),
        (l18.WHOLE_JOB, without_the_machine, "ignores_machine"),
        (l18.WHOLE_JOB, job(lambda: KNeighborsRegressor(1)), "overfits"),
        (l18.WHOLE_JOB, job(lambda: Ridge(1000)), "inaccurate"),
        (l18.WHOLE_JOB, job(unknown="error"), "fails_on_a_new_machine"),
        (l18.WHOLE_JOB, job(power=2), "gave_mse"),
        (l18.WHOLE_JOB, on_prepared_rows, "needs_prepared_rows"),
        (l18.WHOLE_JOB, lambda table: job()(table)[0], "not_a_pair"),
    ],
)
def test_each_fault_is_named(exercise, answer, name):
    assert check(exercise, answer).mistake == name


def test_customer_means_promise_less_than_the_noise_floor_and_give_twice_that():
    for lesson in reruns(18, "quick_cv quick_true", 5):
        assert lesson.quick_cv < 5.5
        assert 1.7 < lesson.quick_true / lesson.quick_cv < 2.7


def test_the_forest_beats_the_line_and_ends_near_the_noise_floor():
    for lesson in reruns(18, "linear_cv test_error", 2):
        assert 6 < -lesson.search.best_score_ < lesson.linear_cv
        assert 5.5 < lesson.test_error < 7


def test_boosting_has_a_u_and_the_ticket_matters_only_on_training_rows():
    for lesson in reruns(18, "valid_errors stopped_error on_training on_held_out", 2):
        errors, ticket = lesson.valid_errors, list(lesson.X).index("ticket")
        assert errors[0] > errors[39] < errors[-1]
        assert lesson.stopped_error < errors[-1]
        assert lesson.on_training[ticket] > 5 > abs(lesson.on_held_out[ticket])


def test_the_line_lacks_only_the_interaction():
    def columns(rows):
        by_bike = rows.vehicle == "bike"
        return np.c_[rows.km, rows.kg.fillna(10), by_bike, rows.km * by_bike]

    lesson = run(18, "X_work y_work new")
    line = LinearRegression().fit(columns(lesson.X_work), lesson.y_work)
    assert cl.rmse(lesson.new.minutes, line.predict(columns(lesson.new))) < 6.2


def test_a_baseline_without_the_season_is_much_weaker():
    lesson = run(18, "baseline_error", calendar=["hr", "workingday"])
    assert round(lesson.baseline_error) == 78


def test_boosting_is_well_below_the_baseline_on_other_test_days_too():
    days = np.random.default_rng(1).permutation(365)[:91] + 1
    lesson = run(18, "bikes_error baseline_error", test_days=days)
    assert lesson.bikes_error < 0.85 * lesson.baseline_error
