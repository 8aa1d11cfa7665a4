"""Lesson 18's last exercise: any pipeline passes that is honest, accurate and ready for use."""

from contextlib import suppress
from typing import Any

import numpy as np

import course_lib as cl
from course_lib.data.businesses import repairs
from course_lib.teaching.exercise import Exercise, Mistake
from course_lib.teaching.leakage import LEAKS, find_leak
from course_lib.teaching.plain import same

TEST_ROWS = 100
WORST_RMSE = 1.5
STRONG_PREDICTORS = ("machine", "age", "faults")
# A model overfits if its RMSE on the working rows is below this share of that on new jobs.
OVERFIT_SHARE = 0.75
_INACCURATE = f"There is no leak, but the RMSE on new jobs is above {WORST_RMSE} hours."
FAULTS = LEAKS | {
    "target_leaks": (
        f"The targets of the last {TEST_ROWS} rows affect the fit. Only the rows before them "
        "may be fitted, averaged or used for a choice: print the row numbers that each step gets. "
        "Note that `train_test_split` picks random rows, unless you give it `shuffle=False`."
    ),
    "not_a_pair": "Return two things: the fitted model, and then its test RMSE as one number.",
    "uses_invoice": (
        "The model needs `invoice`, which is written after the job. That column leaks the target."
    ),
    "needs_prepared_rows": (
        "The model cannot predict from a raw table of booked jobs, which has only `machine`, "
        "`age` (with blanks), `km_away` and `faults`. It must be fitted already, and must itself "
        "do all the preparing. So it cannot need `hours`, or a column that is made outside it."
    ),
    "fails_on_a_new_machine": (
        "The model stops at a kind of machine that it has not seen. A one-hot encoder needs "
        '`handle_unknown="ignore"`.'
    ),
    **{
        f"ignores_{column}": (
            f"{_INACCURATE} The predictions do not change with `{column}`, which says much about "
            "the hours. The model must be given that column, and be flexible enough to use it."
        )
        for column in STRONG_PREDICTORS
    },
    "overfits": (
        f"{_INACCURATE} On the working rows it is much lower, so the model overfits. "
        "Cross-validate less flexible candidates on those rows, starting with a line."
    ),
    "inaccurate": (
        f"{_INACCURATE} It is not much lower on the working rows, so the model misses part of the "
        "pattern. Print what your last step is fitted to, and compare with a line on all the "
        "working rows, with a column of 0 and 1 for each machine."
    ),
    "gave_mse": "The number is the test MSE. Take its square root.",
    "not_the_test_error": (
        f"The number is not this model's RMSE on the last {TEST_ROWS} rows. Compute it from "
        "their `hours` and the predictions for them of the model that you return."
    ),
}


def whole_job(table: Any) -> tuple[Any, float]:
    from sklearn.compose import ColumnTransformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import root_mean_squared_error
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    # The invoice is not known when a job is booked.
    X, y = table.drop(columns=["hours", "invoice"]), table["hours"]
    prepare = ColumnTransformer(
        [
            ("numbers", SimpleImputer(strategy="median"), ["age", "km_away", "faults"]),
            ("text", OneHotEncoder(handle_unknown="ignore"), ["machine"]),
        ]
    )
    # To choose among several models, cross-validate them on the working rows.
    model = make_pipeline(prepare, LinearRegression()).fit(X.iloc[:-100], y.iloc[:-100])
    return model, root_mean_squared_error(y.iloc[-100:], model.predict(X.iloc[-100:]))


def _predicted(model: Any, jobs: Any, unknown: tuple[str, ...] = ("hours", "invoice")) -> Any:
    """No predictions, if the model fails."""
    with suppress(Exception):
        return np.ravel(model.predict(jobs.drop(columns=list(unknown))))
    return []


def _probe(answer: Any, rng: np.random.Generator) -> str:
    table, new, results = repairs(500, rng), repairs(1000, rng), []

    def run(X: Any, y: Any) -> Any:
        results.append(result := answer(X.assign(hours=y)))
        return _predicted(result[0], new) if isinstance(result, tuple | list) else []

    test = np.arange(len(table))[-TEST_ROWS:]
    leak = find_leak(run, table.drop(columns="hours"), table["hours"], test, rng)
    match results[0]:
        case [model, reported] if hasattr(model, "predict") and np.size(reported) == 1:
            return leak or _fault(model, np.asarray(reported).item(), table, new)
    return "not_a_pair"


def _fault(model: Any, reported: float, table: Any, new: Any) -> str:
    working, test = table.iloc[:-TEST_ROWS], table.iloc[-TEST_ROWS:]
    if not len(predicted := _predicted(model, new)):
        return "uses_invoice" if len(_predicted(model, new, ("hours",))) else "needs_prepared_rows"
    if not len(_predicted(model, new.assign(machine="mixer"))):
        return "fails_on_a_new_machine"
    if cl.rmse(new["hours"], predicted) > WORST_RMSE:
        return _why_inaccurate(model, working, new, predicted)
    error = cl.rmse(test["hours"], _predicted(model, test))
    if abs(reported - error) < 0.006:  # It may be rounded to two places.
        return "sound"
    return "gave_mse" if np.isclose(reported, error**2) else "not_the_test_error"


def _why_inaccurate(model: Any, working: Any, new: Any, predicted: Any) -> str:
    for column in STRONG_PREDICTORS:
        mixed = new.assign(**{column: new[column].to_numpy()[::-1]})
        if same(list(_predicted(model, mixed)), list(predicted), 1e-9):
            return f"ignores_{column}"
    on_working_rows = cl.rmse(working["hours"], _predicted(model, working))
    overfits = on_working_rows < OVERFIT_SHARE * cl.rmse(new["hours"], predicted)
    return "overfits" if overfits else "inaccurate"


def model_outside(table: Any) -> Any:
    model, error = whole_job(table)
    return model.fit(table.drop(columns=["hours", "invoice"]), table["hours"]), error


def not_the_test_error(table: Any) -> Any:
    model, error = whole_job(table)
    return model, -error


WHOLE_JOB = Exercise(
    name="whole_job",
    reference=whole_job,
    probe=_probe,
    findings=FAULTS,
    properties=str,
    section="Your turn, from the start",
    hints=[
        "Look at the table first. Which columns are text? Which have blanks? Which are known "
        "when a job is booked?",
        "`table.iloc[:-100]` is the working rows, and `table.iloc[-100:]` is the test rows.",
        "Join a `ColumnTransformer` and a model in one pipeline. Try a simple model first.",
    ],
    mistakes=[Mistake(each, FAULTS[each.__name__]) for each in (model_outside, not_the_test_error)],
)
