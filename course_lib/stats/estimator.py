"""What counts as a model, and what the library's own models have in common."""

import copy
import inspect
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from functools import cache
from numbers import Real
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from course_lib.stats.display import count
from course_lib.stats.indexes import check_labels_agree
from course_lib.stats.inputs import Columns, Data, Floats, as_target, count_rows
from course_lib.stats.metrics import r2


class Model(Protocol):
    """Anything with `fit` and `predict`: ours, scikit-learn's or one written by hand."""

    def fit(self, X: Data, y: Data, /) -> Any: ...

    def predict(self, X: Data, /) -> Any: ...


M = TypeVar("M", bound=Model)

# True while a wrapper or a validation loop fits a model to rows that it picked as from any table.
# A forecaster looks here, so it learns of that however deep inside other models it sits.
FITTING_TO_A_TABLE: ContextVar[bool] = ContextVar("fitting_to_a_table", default=False)


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""


@cache
def _also_a(foreign: type) -> type[NotFittedError]:
    return type("NotFittedError", (NotFittedError, foreign), {})


class Estimator:
    """The base of the library's models, which also lets scikit-learn's tools use them.

    A subclass stores each argument of `__init__` unchanged under its own name, and checks it
    in `fit`. What `fit` learns goes in attributes whose names end in an underscore.
    """

    columns_: Columns

    @property
    def n_features_in_(self) -> int:
        self.check_fitted()
        return self.columns_.count

    @property
    def takes_groups(self) -> bool:
        """Whether `fit` draws folds of its own, and so needs each row's group as well."""
        return False

    def fit(self, X: Data, y: Data) -> Self:
        raise NotImplementedError

    def predict(self, X: Data) -> Floats:
        raise NotImplementedError

    def score(self, X: Data, y: Data) -> float:
        """R² of the predictions for these rows."""
        check_labels_agree(X=X, y=y)
        return r2(y, self.predict(X))

    def check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            # Only a program that has loaded scikit-learn can be waiting to catch its error.
            theirs = sys.modules.get("sklearn.exceptions")
            error = _also_a(theirs.NotFittedError) if theirs else NotFittedError
            raise error(f"{self!r} has not been fitted yet. Call .fit(X, y) first.")

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name; with `deep`, an inner model's too, as `model__degree`."""
        params = {name: getattr(self, name) for name in _defaults(type(self).__init__)}
        for name, value in list(params.items()):
            if deep and hasattr(value, "get_params") and not isinstance(value, type):
                params |= {f"{name}__{key}": inner for key, inner in value.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change settings, named as in `get_params`."""
        known = list(_defaults(type(self).__init__))
        # A new inner model must be in place before its own settings are changed.
        for key in sorted(params, key=lambda key: key.count("__")):
            name, _, inner = key.partition("__")
            if name not in known:
                raise ValueError(f"{type(self).__name__} has no setting {name!r}. It has {known}.")
            if inner:
                getattr(self, name).set_params(**{inner: params[key]})
            else:
                setattr(self, name, params[key])
        return self

    def __repr__(self) -> str:
        shown = [
            f"{name}={show_setting(getattr(self, name))}"
            for name, default in _defaults(type(self).__init__).items()
            if show_setting(getattr(self, name)) != show_setting(default)
        ]
        return f"{type(self).__name__}({', '.join(shown)})"

    def __sklearn_is_fitted__(self) -> bool:
        return any(map(_is_learnt, vars(self)))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags, Tags, TargetTags

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())


def fresh_copy(model: M) -> M:
    """A model with the same settings that can be fitted without changing the original."""
    check_model(model)
    fresh: M = _copy_settings(model)
    return fresh


def takes_groups(model: object) -> bool:
    return isinstance(model, Estimator) and model.takes_groups


def fitted_copy(model: M, X: Data, y: Data, groups: Data = None) -> M:
    """A fresh copy, fitted. A hand-written `fit` need not return the model."""
    fresh = fresh_copy(model)
    rest = (y, groups) if groups is not None and takes_groups(model) else (y,)
    before = FITTING_TO_A_TABLE.set(True)
    try:
        fresh.fit(shaped_for(model, X), *rest)
    finally:
        FITTING_TO_A_TABLE.reset(before)
    return fresh


def predictions_of(model: Model, X: Data) -> Floats:
    """A fitted model's predictions, checked to be one finite number per row."""
    name = f"The output of {type(model).__name__}.predict"
    predictions = as_target(model.predict(shaped_for(model, X)), name)
    if len(predictions) != count_rows(X):
        raise ValueError(
            f"{name} has {count(len(predictions), 'value')} for {count(count_rows(X), 'row')}. "
            "It must have one per row."
        )
    return predictions


def check_model(model: Any) -> None:
    if isinstance(model, type):
        name = model.__name__
        raise ValueError(f"{name} is a kind of model. Make one with brackets: {name}(...).")
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise ValueError(
            f"Expected a model, such as cl.Linear(), but got a {type(model).__name__}. "
            "A model needs the methods fit(X, y) and predict(X)."
        )


def as_models(models: Iterable[Model]) -> tuple[Model, ...]:
    """One or more candidates, each checked to be a model."""
    if hasattr(models, "fit") or not isinstance(models, Iterable) or isinstance(models, dict):
        raise ValueError("Pass a list of models, such as [cl.Polynomial(1), cl.Polynomial(2)].")
    candidates = tuple(models)
    if not candidates:
        raise ValueError("The list of models is empty.")
    for model in candidates:
        check_model(model)
    return candidates


def describe(model: Any) -> str:
    """A one-line name for a model that is the same on every run: never a memory address."""
    text = " ".join(repr(model).split())
    return re.sub(r"<(?:\S*\.)?([\w<>]+) object at 0x\w+>", r"\1()", text)


def varied_setting(models: Sequence[Any]) -> tuple[str, list[Any]] | None:
    """The name and values of the one setting that tells these models apart, if there is one.

    >>> import course_lib as cl
    >>> varied_setting([cl.Prepared(cl.Polynomial(3)), cl.Prepared(cl.Polynomial(1))])
    ('degree', [3, 1])
    """
    settings: list[dict[str, Any]] = [getattr(model, "get_params", dict)() for model in models]
    if len(set(map(type, models))) > 1 or len(set(map(frozenset, settings))) > 1:
        return None
    # A setting that holds a model is passed over: that model's own settings are listed too.
    varied = [
        (name.rpartition("__")[2], values)
        for name in settings[0]
        for values in [[each[name] for each in settings]]
        if all(isinstance(value, Real | str | None) for value in values) and len(set(values)) > 1
    ]
    return varied[0] if len(varied) == 1 else None


def shaped_for(model: object, X: Data) -> Data:
    """scikit-learn's models need a single predictor as a column. Others get X as it was given."""
    from_sklearn = hasattr(model, "__sklearn_tags__") and not isinstance(model, Estimator)
    return np.asarray(X).reshape(-1, 1) if from_sklearn and np.ndim(X) == 1 else X


def _copy_settings(value: Any) -> Any:
    if isinstance(value, Estimator):
        settings = value.get_params(deep=False)
        return type(value)(**{name: _copy_settings(inner) for name, inner in settings.items()})
    if type(value) in (list, tuple):
        return type(value)(map(_copy_settings, value))
    if hasattr(type(value), "__sklearn_clone__"):
        return value.__sklearn_clone__()
    return copy.deepcopy(value)


def _is_learnt(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")


def show_setting(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(show_setting, value))}]"
    # NumPy numbers, as from a loop over np.arange, are shown as plain ones.
    value = value.tolist() if hasattr(value, "tolist") else value
    return f"{value:g}" if isinstance(value, float) else describe(value)


@cache
def _defaults(constructor: Callable[..., None]) -> dict[str, Any]:
    """Each named argument of a model's constructor, with its default."""
    _self, *arguments = inspect.signature(constructor).parameters.values()
    named = [arg for arg in arguments if arg.kind not in (arg.VAR_POSITIONAL, arg.VAR_KEYWORD)]
    return {arg.name: arg.default for arg in named}
