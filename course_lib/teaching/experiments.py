"""Experiments on an open-ended method, `answer(past, new)`, to prove what it learns from."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from course_lib.stats.inputs import Floats

# An experiment runs the method up to five more times, which must not use up the cell's time.
SLOWEST_SECONDS = 3.0


class Method:
    """An answer's result for `new`, and its results when `past` is changed. For use in a probe."""

    def __init__(self, answer: Callable[[Any, Any], Any], past: Any, new: Any) -> None:
        self._answer, self._past, self._new = answer, past, new
        started = time.perf_counter()
        self.result = self.after(past)
        self._seconds = time.perf_counter() - started

    def after(self, past: Any) -> Floats:
        """The result of learning from this table, with NaN for whatever is not a number."""
        given = np.ravel(self._answer(past.copy(), self._new.copy()))
        if given.dtype.kind in "biufO":
            with suppress(TypeError, ValueError):
                return given.astype(float)
        return np.full(len(given), np.nan)

    def fault_of_form(self) -> str:
        """A key for the exercise's `findings`, or "" if each row of `new` has a number."""
        if len(self.result) != len(self._new):
            return "length"
        return "" if np.isfinite(self.result).all() else "blank"

    def shuffled(self, column: str, rows: Any, rng: np.random.Generator) -> Any:
        """`past`, with the column's values shuffled among the rows that have these labels."""
        past = self._past.copy()
        past.loc[rows, column] = rng.permutation(past.loc[rows, column].to_numpy())
        return past

    def moves_with(
        self, past: Any, least: float, scale: Callable[[Floats], Floats] = np.asarray
    ) -> bool:
        """Whether this table moves the results by an RMS of `least`, and by more than chance."""

        def movement(table: Any) -> float:
            return float(np.mean((scale(self.after(table)) - scale(self.result)) ** 2) ** 0.5)

        moved = movement(past)
        # A method with no seed moves by itself.
        return moved > least and moved > 1.5 * movement(self._past)

    def report(self, experiment: Callable[[], str] | None) -> dict[str, Any]:
        """The result, with the fault that the experiment names. One that crashes proves nothing."""
        fault = ""
        if experiment and self._seconds < SLOWEST_SECONDS:
            with suppress(Exception):
                fault = experiment()
        return {"answer": self.result, "fault": fault}
