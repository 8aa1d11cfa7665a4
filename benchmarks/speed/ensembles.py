"""scikit-learn's own models, cross-validated by course_lib and by scikit-learn."""

from collections.abc import Iterator
from functools import partial
from operator import attrgetter
from typing import Any

from sklearn import ensemble
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict

import course_lib as cl
from speed.race import Entrant, Job
from speed.samples import friedman


def jobs() -> Iterator[Job]:
    yield job(Ridge(), 2000, folds=10)
    yield job(ensemble.RandomForestRegressor(20, random_state=0), 2000, folds=5)
    yield job(ensemble.RandomForestRegressor(20, random_state=0), 2000, folds=10)
    yield job(ensemble.GradientBoostingRegressor(n_estimators=30, random_state=0), 3000, folds=5)
    yield job(ensemble.HistGradientBoostingRegressor(max_iter=50), 3000, folds=5)


def job(model: Any, rows: int, folds: int) -> Job:
    (X, y), cv = friedman(rows), cl.KFold(folds)
    peer = partial(cross_val_predict, model, X, y, cv=cv)
    peer(n_jobs=2)  # Starting its processes is not counted against it.
    return Job(
        f"`{type(model).__name__}`, {folds} folds of {rows:,} × 10",
        Entrant(partial(cl.cross_validate, model, X, y, cv), attrgetter("predictions")),
        {
            "`cross_val_predict`, 2 jobs": Entrant(partial(peer, n_jobs=2)),
            "`cross_val_predict`": Entrant(peer),
        },
    )
