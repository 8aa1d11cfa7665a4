"""A classifier as a model whose predictions are the probability of yes."""

from typing import Any, Self

import numpy as np

from course_lib.stats.estimator import Estimator, Model, fitted_copy, shaped_for, takes_groups
from course_lib.stats.inputs import Data, Floats


class ProbabilityOfYes(Estimator):
    def __init__(self, model: Any) -> None:
        self.model = model

    @property
    def takes_groups(self) -> bool:
        return takes_groups(self.model)

    def fit(self, X: Data, y: Data, groups: Data = None) -> Self:
        self.model_ = fitted_copy(self.model, X, np.asarray(y).astype(int), groups)
        return self

    def predict(self, X: Data) -> Floats:
        by_class = np.asarray(self.model_.predict_proba(shaped_for(self.model_, X)))
        # Training rows that are all no give no column for yes.
        return np.asarray(by_class @ np.asarray(getattr(self.model_, "classes_", [0, 1])))


def giving_probabilities(model: Model) -> Model:
    """Any other model's predictions are taken to be probabilities already."""
    return ProbabilityOfYes(model) if hasattr(model, "predict_proba") else model
