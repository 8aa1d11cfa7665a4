"""Correct digits on NIST's certified problems, and shortcuts against refitting on hard cases."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression

import course_lib as cl
from course_lib.stats.estimator import Model
from course_lib.stats.inputs import Floats
from speed.markdown import table
from speed.samples import WORLD, linear_table

CERTIFIED_DIGITS = 15
NIST_HEADER_LINES = 60


def report(nist: Path | None) -> str:
    warnings.simplefilter("ignore", cl.RankWarning)
    header = ["Digits shared with refitting", "Leave-one-out", "5-fold"]
    shortcuts = table(header, (_shortcut_row(*case) for case in _hard_cases()))
    if nist is None:
        return f"{shortcuts}\n\nNIST's problems were not run: pass `--nist FOLDER`."
    header = ["NIST problem", "`fit`", "`Linear` on columns", "`fit_chunks`", "scikit-learn"]
    return f"{table(header, map(_nist_row, sorted(nist.glob('*.dat'))))}\n\n{shortcuts}"


def digits(found: Any, right: Floats) -> float:
    """The correct significant digits of the worst value, rounded down to a tenth."""
    error = max(np.abs((found - right) / right).max(), 10.0**-CERTIFIED_DIGITS)
    return max(np.floor(-10 * np.log10(error)) / 10, 0)


def _nist_row(path: Path) -> list[str]:
    lines = path.read_text().splitlines()
    certified = dict(re.findall(r"^ +B(\d+) +(\S+)", "\n".join(lines), re.MULTILINE))
    data = np.loadtxt(lines[NIST_HEADER_LINES:])
    y, x, intercept = data[:, 0], data[:, 1:], "0" in certified
    degree = (len(certified) - intercept) // x.shape[1]
    X = x ** np.arange(1, degree + 1)
    pieces = zip(np.array_split(X, 3), np.array_split(y, 3), strict=True)
    fits = (
        (cl.Polynomial(degree) if degree > 1 else cl.Linear(intercept)).fit(x, y),
        cl.Linear(intercept).fit(X, y),
        cl.Linear(intercept).fit_chunks(pieces),
        LinearRegression(fit_intercept=intercept).fit(X, y),
    )
    right = np.array(list(certified.values()), dtype=float)
    counts = (digits([fit.intercept_] * intercept + [*fit.coef_], right) for fit in fits)
    return [path.stem, *(f"{count:.1f}" for count in counts)]


def _hard_cases() -> Iterator[tuple[str, Model, Floats, Floats]]:
    yield "Degree 14 on 20 rows", cl.Polynomial(14), *WORLD.sample(20)
    X, y = linear_table(60, 4)
    yield "A column that is the sum of two others", cl.Linear(), np.c_[X, X[:, 0] + X[:, 1]], y
    yield (
        "Two columns that differ by 1e-6",
        cl.Linear(),
        np.c_[X[:, 1:], X[:, 1] + 1e-6 * X[:, 0]],
        y,
    )
    yield "A category with one row", cl.Linear(), np.c_[X, np.arange(60) == 7], y


def _shortcut_row(name: str, model: Model, X: Floats, y: Floats) -> list[str]:
    def shared(cv: Any) -> str:
        quick, slow = (cl.cross_validate(model, X, y, cv, shortcut=s) for s in (True, False))
        return f"{digits(quick.fold_mse, slow.fold_mse):.1f}"

    return [name, shared(cl.LeaveOneOut()), shared(cl.KFold(5))]
