"""The warning that the data do not settle a least-squares fit."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_causes_so_far: ContextVar[list[str] | None] = ContextVar("causes_so_far", default=None)
_GO_BETWEENS = ("course_lib", "sklearn", "joblib")


class RankWarning(UserWarning):
    """Many sets of coefficients fit the training rows equally well."""


def warn_of_rank(cause: str) -> None:
    causes = _causes_so_far.get()
    if not causes:
        warnings.warn(cause, RankWarning, stacklevel=_level_of_the_user())
        if causes is not None:
            causes.append(cause)


def _level_of_the_user() -> int:
    """The `stacklevel` of the nearest line that is neither ours nor scikit-learn's."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] in _GO_BETWEENS:
        level, frame = level + 1, frame.f_back
    return level


@contextmanager
def one_rank_warning() -> Iterator[None]:
    """Within this block only the first fit warns, however many are made."""
    causes = _causes_so_far.get()
    token = _causes_so_far.set([] if causes is None else causes)
    try:
        yield
    finally:
        _causes_so_far.reset(token)
