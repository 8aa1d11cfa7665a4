"""Which step is at fault, when out-of-fold predictions have no leak and are still wrong.

No such call is small enough to work by hand. So the answer runs once more, and what each
scikit-learn step is given is compared with what the question asks for.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import numpy as np

from course_lib.teaching.fit_watch import kind_of
from course_lib.teaching.leakage import LEAKS, out_of_fold_on_both
from course_lib.teaching.plain import is_rounded
from course_lib.teaching.probing import tracing

Task = tuple[Any, Any, Sequence[Any]]  # X, y and folds

_ANY_RECIPE = LEAKS | {
    "not_one_per_row": (
        "The result must be one number for each row of `X`, in one flat array: that row's "
        "prediction, from the fold that holds it out."
    ),
    "not_every_fold": (
        "Some folds are predicted as asked, but not all. Each turn of the loop must fit and "
        "predict with its own `train` and `test`, and `return` comes after the loop."
    ),
    "stored_wrongly": (
        "Every fold is predicted as asked, but the result does not hold those numbers. Store each "
        "fold's predictions, unchanged, at its `test` row numbers. The array must be of floats, "
        "as `np.zeros(len(y))` is."
    ),
}
RIDGE_FAULTS = _ANY_RECIPE | {
    "other_model": "The model must be scikit-learn's `Ridge`, and none is fitted.",
    "other_settings": "The model's settings differ from those of `Ridge(alpha=10)`.",
    "other_rows": (
        "The model is not fitted to `y` at exactly the `train` rows of a fold. Rows with blanks "
        "are among them."
    ),
    "number_missing": (
        "The model is not given both `km` and `kg`, each filled and standardised. Print "
        "`get_feature_names_out()` of a fitted column transformer, to see what it passes on."
    ),
    "vehicle_missing": (
        "The model is not given a column of 0 and 1 for every vehicle: one for bikes, and one for "
        "vans. `OneHotEncoder()` makes both, if none is dropped."
    ),
    "extra_columns": (
        "The model is given more than four columns. It needs `km` and `kg` once each, one column "
        "for each vehicle, and no other."
    ),
    "filled_with_the_mean": (
        'The blanks are filled with the mean. Use `SimpleImputer(strategy="median")`.'
    ),
    "other_fill": "The blanks in `kg` are not filled with the median of the training rows.",
    "scaled_before_filling": (
        "`kg` is standardised before its blanks are filled. Fill them first, so that the filled "
        "column has an SD of 1."
    ),
    "not_standardised": (
        "`km` and `kg` do not both reach the model with an SD of 1, and the penalty depends on "
        "their scale. Give both a `StandardScaler`, after the imputer."
    ),
    "standardised_everything": (
        "The vehicle's columns are rescaled, and must stay 0 and 1. Put the scaler in the part "
        "for numbers."
    ),
}
SEARCH_FAULTS = _ANY_RECIPE | {
    "scaler_outside": (
        "The scaler is fitted before the search cuts its three folds, so it learns from rows "
        "that are then held out. Join the scaler and the model in a pipeline, and give that "
        "pipeline to the search."
    ),
    "other_grid": "The search must try the colleague's two settings, 3 and 30, and no others.",
    "other_inner_folds": "The search's own folds must be the colleague's, which are `cv=3`.",
    "other_scoring": (
        'The search must have the colleague\'s `scoring="neg_mean_squared_error"`. With no '
        "`scoring`, it uses R²."
    ),
    "lost_the_scaler": (
        "The colleague's `StandardScaler` is never fitted. Put it in a pipeline with the model, "
        "inside the search."
    ),
    "never_searched": (
        "No search is fitted, so nothing chooses between 3 and 30 neighbours. The search itself "
        "is the model to cross-validate."
    ),
    "other_settings": (
        "The model must be a plain `KNeighborsRegressor()`, changed only in `n_neighbors`."
    ),
}
OVERSAMPLING_FAULTS = _ANY_RECIPE | {
    "not_one_per_row": (
        "The result must be one number for each row of `X`, without the copies: its probability "
        "of yes, which is column 1 of `predict_proba`."
    ),
    "gave_no": "These are the probabilities of no. Take column 1 of `predict_proba`.",
    "gave_labels": (
        "Every value is 0 or 1, as from `predict`. For probabilities, use "
        "`predict_proba(...)[:, 1]`, with no threshold or rounding."
    ),
    "other_model": "The model must be `LogisticRegression()`, and none is fitted.",
    "other_settings": (
        "The model's settings differ from those of a plain `LogisticRegression()`. It needs no "
        "`class_weight`, for example, because the copies give the yes rows their weight."
    ),
    "extra_step": (
        "Another step changes the columns, such as a scaler. This method has only the selector "
        "and the model."
    ),
    "other_selector": "The columns must be chosen by `SelectKBest(k=5)`, with no other setting.",
    "selection_unused": "The model is not fitted to five columns. Give it the selector's output.",
    "never_oversampled": (
        "The model is fitted to each training row once. Repeat each fold's yes training rows, "
        "and fit to the longer table."
    ),
    "other_copies": (
        "The model is fitted to the wrong numbers of rows. Each yes row in a fold's `train` must "
        "appear four times in all, and each no row once."
    ),
    "selected_before_copying": (
        "The selector is not fitted to the oversampled rows. Copy the rows first, and then select "
        "the columns."
    ),
}
# These settings leave a fit as it is, or nearly so.
_IDLE = {"max_iter", "tol", "random_state", "n_jobs", "verbose", "copy_X", "algorithm"}


@dataclass(frozen=True)
class Fit:
    step: Any
    X: Any
    y: Any
    weights: Any

    def differs(self, *free: str, **asked: Any) -> bool:
        """Whether any setting but the `free` ones is neither as asked nor at its default."""
        usual, own = type(self.step)(**asked).get_params(), self.step.get_params()
        return any(own[name] != usual[name] for name in usual.keys() - _IDLE - {*free})


@dataclass
class Seen:
    """One run of an answer."""

    fits: list[Fit] = field(default_factory=list)
    predictions: list[Any] = field(default_factory=list)
    result: Any = None

    def of(self, name: str) -> list[Fit]:
        return [fit for fit in self.fits if type(fit.step).__name__ == name]


def watched(answer: Callable[..., Any], X: Any, y: Any, folds: Sequence[Any]) -> Seen:
    seen, other = Seen(), sys.gettrace()

    def on_return(frame: FrameType, event: str, result: Any) -> Any:
        if event == "return" and isinstance(result, np.ndarray):
            seen.predictions.append(result[:, -1].copy() if result.ndim == 2 else result.copy())
        return on_return

    def on_call(frame: FrameType, event: Any, argument: Any) -> Any:
        name = frame.f_code.co_name
        if name in ("fit", "predict", "predict_proba"):
            given = frame.f_locals
            if type(step := given.get("self")).__module__.startswith("sklearn."):
                if name != "fit":
                    return on_return
                seen.fits.append(Fit(step, *map(given.get, ("X", "y", "sample_weight"))))
        return other(frame, event, argument) if other else None

    with tracing(on_call):
        seen.result = np.ravel(answer(X.copy(), y.copy(), list(folds)))
    return seen


def by_recipe(
    answer: Callable[..., Any],
    reference: Callable[..., Any],
    tasks: tuple[Task, Task],
    rng: np.random.Generator,
    wrong_step: Callable[[Seen, Task, Any], str],
    tolerance: float,
) -> Any:
    """The predictions for both tasks; or else the key of a leak, or of the first step at fault.

    A step is named only if the predictions are wrong, so any way to the right ones passes.
    """
    result = out_of_fold_on_both(answer, *tasks, rng)
    if isinstance(result, str):
        return result
    lengths = [len(y) for _, y, _ in tasks]
    if len(result) != sum(lengths):
        return "not_one_per_row"
    for task, got in zip(tasks, np.split(result.astype(float), lengths[:1]), strict=True):
        right = reference(*task)
        if _close(got, right, tolerance) or is_rounded(got.tolist(), right.tolist()):
            continue
        seen = watched(answer, *task)
        predicted = [
            any(_close(each, right[test], tolerance) for each in seen.predictions)
            for _, test in task[2]
        ]
        # Fits in other processes, as with `n_jobs`, are not seen.
        if seen.fits and (fault := wrong_step(seen, task, right)):
            return fault
        if any(predicted):
            return "stored_wrongly" if all(predicted) else "not_every_fold"
    return result


def _close(got: Any, right: Any, tolerance: float) -> bool:
    return got.shape == right.shape and np.allclose(got, right, tolerance, 1e-6 * abs(right).max())


def ridge_fault(seen: Seen, task: Task, right: Any) -> str:
    X, y, folds = task
    if not (models := seen.of("Ridge")):
        return "other_model"
    for fit in models:
        for train, _ in folds:
            if np.array_equal(np.ravel(fit.y), y.iloc[train]):
                table = fit.X.toarray() if hasattr(fit.X, "toarray") else fit.X
                fault = _preparation_fault(np.asarray(table, float), X.iloc[train])
                return fault or ("other_settings" if fit.differs("solver", alpha=10) else "")
    return "other_rows"


def _preparation_fault(table: Any, rows: Any) -> str:
    def column_for(raw: Any) -> Any:
        """The model's column that is `raw` shifted and stretched, if there is one."""
        raw = raw.to_numpy(float)
        known = ~np.isnan(raw)
        alike = (each for each in table.T if np.corrcoef(each[known], raw[known])[0, 1] > 1 - 1e-9)
        return next(alike, None)

    km, kg = column_for(rows["km"]), column_for(rows["kg"])
    vehicles = [column_for(rows["vehicle"] == name) for name in rows["vehicle"].unique()]
    if km is None or kg is None:
        return "number_missing"
    if any(column is None for column in vehicles):
        return "vehicle_missing"
    if np.count_nonzero(table.std(axis=0)) > 2 + len(vehicles):
        return "extra_columns"
    known = rows["kg"].notna().to_numpy()
    filled = np.polyval(np.polyfit(kg[known], rows["kg"][known], 1), kg[~known])
    if not np.allclose(filled, rows["kg"].median()):
        return "filled_with_the_mean" if np.allclose(filled, rows["kg"].mean()) else "other_fill"

    def is_standard(column: Any) -> bool:
        return bool(np.isclose([column.std(), column.std(ddof=1)], 1).any())

    if not (is_standard(km) and is_standard(kg)):
        too_early = is_standard(km) and is_standard(kg[known])
        return "scaled_before_filling" if too_early else "not_standardised"
    return "" if np.allclose(np.ptp(vehicles, axis=1), 1) else "standardised_everything"


def search_fault(seen: Seen, task: Task, right: Any) -> str:
    if fault := other_search(seen):
        return fault
    if not seen.of("StandardScaler"):
        return "lost_the_scaler"
    models = seen.of("KNeighborsRegressor")
    if not models or models[0].differs("n_neighbors"):
        return "other_settings"
    # A search by hand fits more than one setting.
    tried = {fit.step.n_neighbors for fit in models}
    if len(tried) == 1 and not any(kind_of(fit.step) == "search" for fit in seen.fits):
        return "never_searched"
    return "" if tried <= {3, 30} else "other_grid"


def other_search(seen: Seen) -> str:
    """With two settings far apart, another search often has the same winner. So look at it."""
    from sklearn.model_selection import ParameterGrid, check_cv

    for fit in seen.of("GridSearchCV")[:1]:
        settings = [pair for each in ParameterGrid(fit.step.param_grid) for pair in each.items()]
        if {k for name, k in settings if name.endswith("n_neighbors")} not in ({3, 30}, set()):
            return "other_grid"
        folds = check_cv(fit.step.cv)
        if folds.get_n_splits(fit.X) != 3 or getattr(folds, "shuffle", False):
            return "other_inner_folds"
        scoring = fit.step.scoring
        if isinstance(scoring, str | None) and scoring != "neg_mean_squared_error":
            return "other_scoring"
    return ""


def oversampling_fault(seen: Seen, task: Task, right: Any) -> str:
    _, y, folds = task
    if np.allclose(seen.result, 1 - right, atol=0.01):
        return "gave_no"
    if set(seen.result) == {0, 1}:
        return "gave_labels"
    selectors, models = seen.of("SelectKBest"), seen.of("LogisticRegression")
    if not models:
        return "other_model"
    # For a target of 0 and 1, these two put the columns in the same order.
    scores = ("f_classif", "f_regression")
    if not any(each.step.k == 5 and each.step.score_func.__name__ in scores for each in selectors):
        return "other_selector"
    if any(kind_of(fit.step) in ("scaler", "step") for fit in seen.fits):
        return "extra_step"
    if all(np.shape(fit.X)[1] != 5 for fit in models):
        return "selection_unused"

    def has_copies(fits: list[Fit], copies: int) -> bool:
        asked = [[sum(y[train] == 0), copies * sum(y[train] == 1)] for train, _ in folds]
        counts = (np.bincount(np.ravel(fit.y).astype(int), fit.weights).tolist() for fit in fits)
        return any(count in asked for count in counts)

    if models[0].step.class_weight is not None:
        return "other_settings"
    if not has_copies(models, 4):
        return "never_oversampled" if has_copies(models, 1) else "other_copies"
    if not has_copies(selectors, 4):
        return "selected_before_copying"
    return "other_settings" if models[0].differs() else ""
