"""What one wrong prediction costs. A loss gives a number for each row, and the error is their mean.

>>> QuantileLoss(0.8)([10, 10], [7, 13]).round(1)
array([2.4, 0.6])
"""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course_lib.stats.inputs import Data, Floats, as_target, check_paired, check_share
from course_lib.stats.yes_no import as_yes_no


class Loss:
    """Call one with `(y, y_hat)` for the loss of each row."""

    name: str  # of the mean
    of_probabilities = False  # y is yes or no, and y_hat is the probability of yes

    def of_rows(self, y: Floats, y_hat: Floats) -> Floats:
        raise NotImplementedError

    def target(self, y: Data) -> Floats:
        return as_yes_no(y) if self.of_probabilities else as_target(y)

    def __call__(self, y: Data, y_hat: Data) -> Floats:
        check_paired(y=y, y_hat=y_hat)
        return self.of_rows(self.target(y), as_target(y_hat, "y_hat"))


@dataclass(frozen=True)
class _Formula(Loss):
    name: str
    formula: Callable[[Floats, Floats], Any]
    of_probabilities: bool = False

    def of_rows(self, y: Floats, y_hat: Floats) -> Floats:
        if self.of_probabilities and not -1e-12 <= y_hat.min() <= y_hat.max() <= 1 + 1e-12:
            raise ValueError(
                f"The {self.name} needs probabilities, but the predictions run from "
                f"{y_hat.min():.3g} to {y_hat.max():.3g}. Use a classifier, such as "
                "scikit-learn's LogisticRegression."
            )
        return np.asarray(self.formula(y, y_hat), dtype=float)

    def __reduce_ex__(self, protocol: Any) -> Any:
        """A named loss is saved by its name, so that a result can be pickled."""
        names = [name for name, loss in BY_NAME.items() if loss is self]
        return (as_loss, (names[0],)) if names else super().__reduce_ex__(protocol)


@dataclass(frozen=True)
class QuantileLoss(Loss):
    """Each unit too low costs `quantile`, and each unit too high costs 1 − `quantile`."""

    quantile: float

    def __post_init__(self) -> None:
        check_share(self.quantile, "quantile", such_as=0.8)

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"{100 * self.quantile:g}% quantile loss"

    def of_rows(self, y: Floats, y_hat: Floats) -> Floats:
        return np.maximum(self.quantile * (y - y_hat), (1 - self.quantile) * (y_hat - y))


@dataclass(frozen=True, kw_only=True)
class Costs(Loss):
    """The cost of each outcome, when you act wherever the probability makes that cheaper.

    >>> costs = Costs(false_positive=1, false_negative=9)
    >>> costs.threshold, costs(["yes", "yes", "no"], [0.05, 0.2, 0.2])
    (0.1, array([9., 0., 1.]))
    """

    false_positive: float  # said yes, and it was no
    false_negative: float  # said no, and it was yes
    true_positive: float = 0
    true_negative: float = 0

    name = "cost per row"
    of_probabilities = True

    def __post_init__(self) -> None:
        for outcome, cost in vars(self).items():
            if not isinstance(cost, Real) or not np.isfinite(float(cost)):
                raise ValueError(f"{outcome} must be a number, not {cost!r}.")
        if self.false_positive <= self.true_negative or self.false_negative <= self.true_positive:
            raise ValueError(
                "Each mistake must cost more than the right answer: false_positive more than "
                "true_negative, and false_negative more than true_positive. A gain is a "
                "negative cost."
            )

    @property
    def threshold(self) -> float:
        """Above this probability, saying yes has the lower expected cost."""
        wasted = self.false_positive - self.true_negative
        return wasted / (wasted + self.false_negative - self.true_positive)

    def says_yes(self, probabilities: Floats) -> NDArray[np.bool_]:
        # The margin keeps rounding error from deciding a probability that is on the threshold.
        return probabilities > self.threshold + 1e-12

    def of_rows(self, y: Floats, y_hat: Floats) -> Floats:
        table = [
            [self.true_negative, self.false_positive],
            [self.false_negative, self.true_positive],
        ]
        return np.array(table, dtype=float)[y.astype(np.intp), self.says_yes(y_hat).astype(np.intp)]


def _log_loss(y: Floats, p: Floats) -> Floats:
    """A certainty that proves wrong costs 36, not infinity, as in scikit-learn."""
    return -np.log(np.maximum(np.where(y == 1, p, 1 - p), np.finfo(float).eps))


SQUARED = _Formula("MSE", lambda y, y_hat: (y - y_hat) ** 2)
BY_NAME = {
    "squared": SQUARED,
    "absolute": _Formula("MAE", lambda y, y_hat: abs(y - y_hat)),
    "brier": _Formula("Brier score", SQUARED.formula, of_probabilities=True),
    "log": _Formula("log loss", _log_loss, of_probabilities=True),
}


def as_loss(loss: Any) -> Loss:
    """A loss from its name, or from a function of `(y, y_hat)` that gives a number for each row."""
    if isinstance(loss, Loss):
        return loss
    if isinstance(loss, str) and loss.lower() in BY_NAME:
        return BY_NAME[loss.lower()]
    if isinstance(loss, type) or not callable(loss):
        raise ValueError(
            f"loss must be one of {list(BY_NAME)}, cl.QuantileLoss(...), cl.Costs(...) or a "
            f"function of (y, y_hat), not {loss!r}."
        )

    def checked(y: Floats, y_hat: Floats) -> Floats:
        if np.shape(losses := loss(y, y_hat)) != y.shape:
            raise ValueError("loss must return one number for each row, not their mean.")
        return as_target(losses, "The output of loss")

    return _Formula("mean loss", checked)
