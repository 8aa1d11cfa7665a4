"""Lesson 18, The whole job in scikit-learn: exercises, votes and quiz."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.data.businesses import deliveries
from course_lib.stats.inputs import Floats
from course_lib.teaching.checks.agreement import SINGLE_PRECISION
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice, Guess
from course_lib.teaching.whole_job import WHOLE_JOB
from course_lib.teaching.wrong_steps import (
    RIDGE_FAULTS,
    SEARCH_FAULTS,
    by_recipe,
    other_search,
    ridge_fault,
    search_fault,
    watched,
)

RIDGE_TOLERANCE = 2e-3  # either convention for the SD passes


def ridge_predictions(X: Any, y: Any, folds: Any) -> Any:
    from sklearn.compose import ColumnTransformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    prepare = ColumnTransformer(
        [("numbers", numbers, ["km", "kg"]), ("text", OneHotEncoder(), ["vehicle"])]
    )
    return cross_val_predict(make_pipeline(prepare, Ridge(alpha=10)), X, y, cv=folds)


def _ridge(X: Any, y: Any, folds: Any, fill: str = "median", scale: str = "numbers") -> Any:
    """The same work by hand, with a choice of slips."""
    from sklearn.linear_model import Ridge

    predicted, numbers = np.zeros(len(y)), X[["km", "kg"]]
    for train, test in folds:
        table = numbers.fillna(numbers.iloc[train].agg(fill))
        table = table.assign(bike=X.vehicle == "bike", van=X.vehicle == "van").to_numpy(float)
        scaled = {"none": 0, "numbers": 2, "all": 4}[scale]
        table[:, :scaled] /= table[train, :scaled].std(axis=0)
        predicted[test] = Ridge(alpha=10).fit(table[train], y.iloc[train]).predict(table[test])
    return predicted


def _probe_ridge(answer: Any, rng: np.random.Generator) -> Any:
    def call(n: int) -> Any:
        table = deliveries(n, rng)
        table["kg"] = table["kg"] ** 3 / 400  # so that the mean is far from the median
        return table.drop(columns="minutes"), table["minutes"], list(cl.KFold(3).split(table))

    return by_recipe(
        answer, ridge_predictions, (call(150), call(90)), rng, ridge_fault, RIDGE_TOLERANCE
    )


RIDGE_PREDICTIONS = Exercise(
    name="ridge_predictions",
    reference=ridge_predictions,
    probe=_probe_ridge,
    findings=RIDGE_FAULTS,
    properties=np.ravel,
    tolerance=RIDGE_TOLERANCE,
    section="One object for all the steps",
    hints=[
        "A pipeline can be a step of another. The numbers need two steps: "
        '`make_pipeline(SimpleImputer(strategy="median"), StandardScaler())`.',
        "Put that in the `ColumnTransformer`, and join it to `Ridge(alpha=10)`. You never call "
        "`fit`: `cross_val_predict(pipeline, X, y, cv=folds)` does that in each fold.",
    ],
    clues={
        "": (
            "In each fold, the question's three scikit-learn steps are fitted to the `train` rows. "
            "The `test` rows then go through those same fitted steps, to give their predictions."
        )
    },
    mistakes=[
        mistake(
            RIDGE_FAULTS["filled_with_the_mean"],
            filled_with_the_mean=lambda X, y, folds: _ridge(X, y, folds, fill="mean"),
        ),
        mistake(
            RIDGE_FAULTS["not_standardised"],
            not_standardised=lambda X, y, folds: _ridge(X, y, folds, scale="none"),
        ),
        mistake(
            RIDGE_FAULTS["standardised_everything"],
            standardised_everything=lambda X, y, folds: _ridge(X, y, folds, scale="all"),
        ),
    ],
)


def nested_predictions(X: Any, y: Any, folds: Any) -> Any:
    from sklearn.model_selection import GridSearchCV, cross_val_predict
    from sklearn.neighbors import KNeighborsRegressor
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    pipeline = Pipeline([("scale", StandardScaler()), ("model", KNeighborsRegressor())])
    grid = {"model__n_neighbors": [3, 30]}
    search = GridSearchCV(pipeline, grid, cv=3, scoring="neg_mean_squared_error")
    return cross_val_predict(search, X, y, cv=folds)


def _neighbours(X: Any, y: Any, folds: Any, *steps: Any, k: int = 3) -> Any:
    from sklearn.model_selection import cross_val_predict
    from sklearn.neighbors import KNeighborsRegressor
    from sklearn.pipeline import make_pipeline

    return cross_val_predict(make_pipeline(*steps, KNeighborsRegressor(k)), X, y, cv=folds)


def never_searched(X: Any, y: Any, folds: Any) -> Any:
    from sklearn.preprocessing import StandardScaler

    return _neighbours(X, y, folds, StandardScaler(), k=5)


def _probe_nested(answer: Any, rng: np.random.Generator) -> Any:
    def call(n: int, signal: float) -> Any:
        X = rng.uniform(0, [1, 50], (n, 2))
        y = signal * np.sin(9 * X[:, 0]) + rng.normal(0, 0.2, n)
        return X, y, list(cl.KFold(2).split(X))

    # Few neighbours win on the first table, and many on the second.
    tasks = call(140, signal=1), call(120, signal=0)
    result = by_recipe(answer, nested_predictions, tasks, rng, search_fault, SINGLE_PRECISION)
    return result if isinstance(result, str) else other_search(watched(answer, *tasks[1])) or result


def lost_the_scaler(X: Any, y: Any, folds: Any) -> Any:
    from sklearn.model_selection import GridSearchCV, cross_val_predict
    from sklearn.neighbors import KNeighborsRegressor

    grid = {"n_neighbors": [3, 30]}
    search = GridSearchCV(KNeighborsRegressor(), grid, cv=3, scoring="neg_mean_squared_error")
    return cross_val_predict(search, X, y, cv=folds)


NESTED_PREDICTIONS = Exercise(
    name="nested_predictions",
    reference=nested_predictions,
    probe=_probe_nested,
    findings=SEARCH_FAULTS,
    properties=np.ravel,
    section="Search for the settings",
    hints=[
        "Two of the colleague's lines learn from all the rows. Look for `fit`.",
        'Name the steps of a `Pipeline` "scale" and "model". The grid\'s key is then '
        '"model__n_neighbors", with two underscores.',
        "A search is a model. Give the search itself to `cross_val_predict`, without fitting it.",
    ],
    clues={
        "": (
            "In each of `folds`, the whole search runs on the training rows: the scaler and then "
            "the model, with 3 and 30 neighbours, `cv=3` and the MSE. Its winner, scaler included, "
            "is fitted to all those rows, and predicts the held-out rows."
        )
    },
    mistakes=[
        Mistake(each, SEARCH_FAULTS[each.__name__]) for each in (never_searched, lost_the_scaler)
    ],
)


def importance(model: Any, X: Floats, y: Floats, column: int, order: Any) -> float:
    shuffled = X.copy()
    shuffled[:, column] = X[order, column]
    predicted_before, predicted_after = model.predict(X), model.predict(shuffled)
    mse_before = np.mean((y - predicted_before) ** 2)
    mse_after = np.mean((y - predicted_after) ** 2)
    return float(mse_after - mse_before)


def _probe_importance(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    results, unchanged = {}, True
    for n, column in [(12, 0), (9, 2), (15, 1), (10, 3)]:
        X = rng.normal(size=(2 * n, 4))
        y = X @ [3, -2, 1, 0] + rng.normal(size=2 * n)
        model, held_out = cl.Ridge(n).fit(X[n:], y[n:]), X[:n].copy()
        results[f"column {column}"] = answer(model, held_out, y[:n], column, rng.permutation(n))
        unchanged &= np.array_equal(held_out, X[:n])
    return results | {"leaving X as it was": unchanged}


def changed_the_table(model: Any, X: Floats, y: Floats, column: int, order: Any) -> float:
    rise = importance(model, X, y, column, order)
    X[:, column] = X[order, column]
    return rise


def never_copied(model: Any, X: Floats, y: Floats, column: int, order: Any) -> float:
    X[:, column] = X[order, column]
    return 0.0


def rise_in_rmse(model: Any, X: Floats, y: Floats, column: int, order: Any) -> float:
    before = cl.mse(y, model.predict(X))
    return float(np.sqrt(before + importance(model, X, y, column, order)) - np.sqrt(before))


def kept_the_old_error(model: Any, X: Floats, y: Floats, column: int, order: Any) -> float:
    return importance(model, X, y, column, order) + cl.mse(y, model.predict(X))


IMPORTANCE = Exercise(
    name="importance",
    reference=importance,
    probe=_probe_importance,
    forbids=("permutation_importance",),
    section="Which predictors does it use?",
    hints=[
        "Start with `shuffled = X.copy()`. Then replace `shuffled[:, column]`.",
        "`X[order, column]` is that one column, in the new order.",
        "Compute two MSEs against the same `y`: from `shuffled`, and from `X`. Subtract.",
    ],
    clues={
        "leaving X as it was": "Shuffle a copy: `shuffled = X.copy()`.",
        "": (
            "Both MSEs use the model as it was given, and `y` in its own order. The two tables "
            "differ only in `column`, where row `i` gets the value that row `order[i]` had."
        ),
    },
    # The model predicts the sum of the two columns.
    examples=[
        "cl.Linear().fit([[0, 0], [1, 0], [0, 1]], [0, 1, 1]), "
        "np.array([[1.0, 0], [2, 1], [6, 3]]), np.array([2.0, 3, 7]), "
        "column=0, order=np.array([1, 2, 0])"
    ],
    mistakes=[
        Mistake(
            changed_the_table,
            "The number is right, but `X` itself is now shuffled. Work on `X.copy()`.",
        ),
        Mistake(
            never_copied,
            "`X` itself is shuffled, and the result is always 0. Shuffle `X.copy()`, so that the "
            "two MSEs come from different tables. `shuffled = X` makes no copy.",
        ),
        Mistake(rise_in_rmse, "This is the rise in the RMSE. Use the MSE, with no square root."),
        Mistake(
            kept_the_old_error,
            "This is the MSE after shuffling. Subtract the MSE before shuffling.",
        ),
        mistake(
            "This shuffles whole rows, so every predictor is lost. Shuffle only one column.",
            shuffled_every_column=lambda model, X, y, column, order: (
                cl.mse(y, model.predict(X[order])) - cl.mse(y, model.predict(X))
            ),
        ),
    ],
)

EXERCISES = [RIDGE_PREDICTIONS, NESTED_PREDICTIONS, IMPORTANCE, WHOLE_JOB]

VOTES = [
    Choice(
        "customer_means",
        "Cross-validation gives about 5 minutes. What will the RMSE be on new deliveries?",
        options=["About the same", "About 6 minutes, the noise floor", "Well above 6 minutes"],
        answer="Well above 6 minutes",
        why="Each customer's mean held the row's own target. A new delivery has no such help.",
    ),
    Choice(
        "more_rounds",
        "We go on to 1,000 trees. What will the validation error do?",
        options=["Fall, and then rise", "Fall, and then stay level", "Fall all the way"],
        answer="Fall, and then rise",
        why="When the pattern has been learnt, the residuals are noise. The next trees fit that.",
    ),
    Guess(
        "bikes_rmse",
        "The baseline's test RMSE is printed above. What will boosting's be?",
        answer=41,
        close=(35, 47),
        unit="rentals an hour",
        why="The baseline knows the daily pattern of each season. Boosting also uses the weather.",
    ),
]

QUIZ = [
    Question(
        "A table is sorted by price. What does `cross_val_score(model, X, price, cv=5)` do?",
        right=(
            "It holds out five blocks in order, and gives R².",
            "A plain number does not shuffle, and the default score of a regression is R².",
        ),
        wrong={
            "It holds out five random folds, and gives R².": (
                "`cl.KFold` shuffles. Here you need `KFold(5, shuffle=True)`."
            ),
            "It holds out five blocks in order, and gives the MSE.": (
                "The MSE needs `scoring=`, and comes with a minus sign."
            ),
            "It holds out five random folds, and gives the MSE.": (
                "Both are habits from `cl`. scikit-learn does neither unless you ask."
            ),
        },
    ),
    Question(
        "Which of these is safe to do to the whole table, before any split?",
        right=(
            "Change a column from miles to kilometres.",
            "Each row is changed alone. Nothing is learnt from other rows.",
        ),
        wrong={
            "Replace each town by its mean target.": "That puts held-out targets in a predictor.",
            "Fill each blank with its column's median.": (
                "The median is learnt from the rows. The leak is usually small, but it is a leak."
            ),
            "Keep the ten columns most related to the target.": (
                "The held-out targets would help to choose, as in lesson 11."
            ),
        },
    ),
    Question(
        "A search tries 200 settings. Which error should you report for the winner?",
        right=(
            "Its error on test rows that the search did not see.",
            "Those rows had no part in the choice.",
        ),
        wrong={
            "The search's `best_score_`, because it comes from held-out folds.": (
                "Those folds chose the winner, so its score on them is optimistic."
            ),
            "The mean error of the 200 settings.": "That describes mostly settings you rejected.",
            "Its error on the rows of its final fit.": "That is training error.",
        },
    ),
    Question(
        "You raise the number of trees from 100 to 5,000. Which model is likely to get worse?",
        right=(
            "Boosting, but not a forest.",
            "Each boosted tree adds flexibility. More trees only make a forest's mean steadier.",
        ),
        wrong={
            "A forest, but not boosting.": "A forest's trees are fitted separately and averaged.",
            "Both of the models.": "A forest's error becomes level as trees are added.",
            "Neither of the models.": "Boosting's later trees fit the noise in the residuals.",
        },
    ),
    Question(
        "On held-out rows, shuffling `temp` hardly raises a model's error. What does that show?",
        right=(
            "This fit gains little from `temp`.",
            "It may rely on a similar column, or use `temp` only to fit noise.",
        ),
        wrong={
            "Temperature has no effect on the target.": (
                "Importance describes a fit. It does not describe causes."
            ),
            "No model could predict the target from `temp`.": (
                "Without the other columns, a new fit might use it a lot."
            ),
            "The model has overfitted.": "A good fit can also ignore a column.",
        },
    ),
]
