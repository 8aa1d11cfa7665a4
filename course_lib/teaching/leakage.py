"""Finding a leak by experiment: change some held-out rows, and see whether other predictions move.

That decides, however the work is spelt. Watching the fits then says which step to name.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from course_lib.teaching.fit_watch import FitWatch, watching_fits

Run = Callable[[Any, Any], Any]

_INSIDE = "Put it in the pipeline, so that each fit learns it from its own training rows."
LEAKS = {
    "imputer_outside": f"The imputer learns its fill values from held-out rows too. {_INSIDE}",
    "scaler_outside": f"The scaler learns its centre and scale from held-out rows too. {_INSIDE}",
    "selector_outside": f"The selector sees held-out rows when it chooses the columns. {_INSIDE}",
    "step_outside": f"A step that transforms the columns is fitted to held-out rows too. {_INSIDE}",
    "oversampler_outside": (
        "Copies of held-out rows are among the training rows. Print the row numbers of `X` that "
        "each fit gets, after oversampling: every one must be in that fold's `train`."
    ),
    "search_outside": (
        "The search sees the held-out rows, so they help to choose the setting that predicts "
        "them. A search is part of the fit: give it only the training rows."
    ),
    "model_outside": (
        "The model is fitted to rows that should be held out. Fit it to the training rows alone."
    ),
    "predictors_leak": (
        "The predictors of held-out rows affect the fit. Does a median, mean, SD or count come "
        "from the whole table, as in `X.fillna(X.median())`, or from the held-out rows, as when "
        "they get a `fit_transform` of their own? Learn it from the training rows alone."
    ),
    "target_leaks": (
        "The targets of held-out rows affect the fit. The held-out rows must be those that the "
        "task names, and their targets may help with nothing: no fit, no mean, and no choice of a "
        "setting or a column."
    ),
    "in_fold_order": (
        "The predictions are listed fold after fold, so they do not match the rows. Start with "
        "`np.zeros(len(y))`, and store each fold's predictions at its `test` row numbers."
    ),
    "not_repeatable": (
        "Two runs on the same rows give different predictions, so the check cannot look for a "
        "leak. Give every random step a seed."
    ),
}


def find_leak(run: Run, X: Any, y: Any, held_out: Any, rng: np.random.Generator) -> str:
    """A key of `LEAKS`, or "" if the numbers from `run(X, y)` owe nothing to the held-out rows.

    `held_out` is row numbers. Their targets and their predictors are changed.
    """
    with watching_fits() as watch:
        first = _seeded(run, X, y)

    def moves(X: Any, y: Any) -> bool:
        again = _seeded(run, X, y)
        return again.shape != first.shape or not np.allclose(again, first, 1e-7, equal_nan=True)

    other_y = _with_other_targets(y, held_out, rng)
    if not moves(_with_other_predictors(X, held_out, rng), other_y):
        return f"{watch.before_folds}_outside" if watch.before_folds else ""
    if moves(X, y):
        return "not_repeatable"
    return _culprit(watch, X, held_out, by_target=moves(X, other_y))


def out_of_fold(
    answer: Callable[..., Any], X: Any, y: Any, folds: Sequence[Any], rng: np.random.Generator
) -> Any:
    """The result of `answer(X, y, folds)`, one prediction a row; or else the key of its leak."""
    results = []
    changed, watched = folds[0][1][::2], folds[0][1][1::2]

    def run(X: Any, y: Any) -> Any:
        results.append(np.asarray(answer(X, y, list(folds))).squeeze())
        # With too few values, the form is what is wrong. Too many may be copies of rows.
        return results[-1][watched] if results[-1].ndim and len(results[-1]) >= len(y) else []

    leak = find_leak(run, X, y, changed, rng)
    # Misplaced predictions also move. Those of the watched rows are then at the start, unmoved.
    at_start = np.arange(len(folds[0][1]))[1::2]
    if len(results) > 2 and results[0].shape == results[1].shape == (len(y),):
        before, after = results[0][at_start], results[1][at_start]
        if len(np.unique(before)) > 2 and np.allclose(before, after, 1e-7):
            return "in_fold_order"
    return leak or results[0]


def out_of_fold_on_both(
    answer: Callable[..., Any], first: Any, second: Any, rng: np.random.Generator
) -> Any:
    """The same for two calls' `(X, y, folds)`. Only the first is searched for a leak."""
    X, y, folds = first
    result = out_of_fold(answer, X, y, folds, rng)
    return result if isinstance(result, str) else np.append(result, answer(*second))


def _seeded(run: Run, X: Any, y: Any) -> Any:
    """scikit-learn draws from NumPy's global generator wherever `random_state` is left out."""
    state = np.random.get_state()  # noqa: NPY002
    np.random.seed(0)  # noqa: NPY002
    try:
        return np.asarray(run(X.copy(), y.copy()), dtype=float)
    finally:
        np.random.set_state(state)  # noqa: NPY002


def _culprit(watch: FitWatch, X: Any, held_out: Any, by_target: bool) -> str:
    saw_all = [fit.kind for fit in watch.fits if fit.rows >= len(X) and not fit.copies]
    # Later folds may train on these rows, so only the first fit to copies is evidence.
    copied = next((fit for fit in watch.fits if fit.copies and fit.rows != len(X)), None)
    table = np.asarray(X)
    theirs = {*table[held_out].ravel()} - {*np.delete(table, held_out, axis=0).ravel()}
    if copied and copied.copies & theirs:
        saw_all.insert(0, "oversampler")
    saw_all += [fit.kind for fit in watch.fits if fit.rows == len(X)]
    supervised = ("oversampler", "selector", "search", "step", "model")
    suspects = supervised if by_target else ("imputer", "scaler", "selector", "step")
    unnamed = "target_leaks" if by_target else "predictors_leak"
    return next((f"{kind}_outside" for kind in saw_all if kind in suspects), unnamed)


def _with_other_predictors(X: Any, rows: Any, rng: np.random.Generator) -> Any:
    """Far higher values, which move a median, a mean and a range alike. Blanks stay blank."""
    other = X.copy()
    columns = X.select_dtypes("float").columns if hasattr(X, "columns") else ...
    values = np.array(X[columns], dtype=float)
    values[rows] += np.nanstd(values, axis=0) * rng.uniform(3, 9, values[rows].shape)
    other[columns] = values
    for name in X.columns.difference(columns, sort=False) if hasattr(X, "columns") else ():
        other[name] = _with_other_categories(X[name], rows)
    return other


def _with_other_categories(column: Any, rows: Any) -> Any:
    """Text and whole numbers take the column's highest value, which moves any count or mean.

    Listing the values that exist is not called a leak, so they still first appear in the same rows.
    """
    highest = max(column.dropna(), default=None)
    changed = column.duplicated() & column.notna() & column.isin([highest]).cummax()
    return column.mask(changed & np.isin(np.arange(len(column)), rows), highest)


def _with_other_targets(y: Any, rows: Any, rng: np.random.Generator) -> Any:
    """Yes and no swapped, or numbers so far off that a search would choose another setting."""
    other, values = y.copy(), np.array(y)
    if len(labels := np.unique(values)) == 2:
        values[rows] = np.where(values[rows] == labels[0], labels[1], labels[0])
    else:
        values[rows] = values[rows] + values.std() * rng.exponential(10, len(rows))
    other[:] = values
    return other
