"""Trees and bags of them. Ties between splits break differently, so errors are compared."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import validation_curve
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor

import course_lib as cl
from course_lib.stats.inputs import Data, Floats
from speed.race import Entrant, Job
from speed.samples import friedman

DEPTHS = range(1, 11)
SCORE = "neg_mean_squared_error"


def jobs() -> Iterator[Job]:
    yield one_tree("One tree, 100,000 × 10, depth 10", *friedman(100_000), 10)
    yield depth_curve(*friedman(20_000))
    yield bag("100 bagged trees, 1,000 × 10", *friedman(1000))
    yield one_tree("100,000 × 10, depth 10, 101 values a column", *friedman(100_000, steps=100), 10)
    yield one_tree("7,000 × 60, depth 6", *friedman(7000, 60), 6)
    for rows in (50, 300, 3000, 30_000):
        yield one_tree(f"{rows:,} × 5, no depth limit", *friedman(rows, 5), None)
    yield categorical(40_000)
    yield linear_leaves(*friedman(600, 5))
    yield bag("100 bagged trees, 150 × 6", *friedman(150, 6))
    yield prediction(*friedman(20_000), friedman(300_000)[0])


def fitting(model: Any, X: Data, y: Floats) -> Entrant:
    """A fit, judged by the share of the variance that it explains in its own rows."""
    return Entrant(partial(model.fit, X, y), lambda fitted: cl.r2(y, fitted.predict(X)))


def boosted_once(depth: int, method: str, y: Floats) -> XGBRegressor:
    """One unpenalised round at full rate is an ordinary regression tree."""
    return XGBRegressor(
        n_estimators=1,
        learning_rate=1,
        reg_lambda=0,
        max_depth=depth,
        tree_method=method,
        base_score=y.mean(),
        enable_categorical=method == "hist",
    )


def one_tree(name: str, X: Floats, y: Floats, depth: int | None) -> Job:
    single = X.astype(np.float32)
    peers = {"scikit-learn": fitting(DecisionTreeRegressor(max_depth=depth), single, y)}
    if depth:
        peers["XGBoost, exact"] = fitting(boosted_once(depth, "exact", y), single, y)
    ours = fitting(cl.RegressionTree(depth), X, y)
    return Job(name, ours, peers, 1e-5)


def depth_curve(X: Floats, y: Floats) -> Job:
    trees, cv = [cl.RegressionTree(depth) for depth in DEPTHS], cl.KFold(5)
    shared = {"X": X.astype(np.float32), "y": y, "scoring": SCORE}

    def peer() -> Floats:
        # Trees release the interpreter, so threads spare it the cost of starting processes.
        with parallel_config("threading", n_jobs=2):
            depths = {"param_name": "max_depth", "param_range": DEPTHS}
            _, scores = validation_curve(DecisionTreeRegressor(), cv=cv, **depths, **shared)
        return np.asarray(-scores.mean(axis=1))

    return Job(
        "5-fold curve over depths 1–10, 20,000 × 10",
        Entrant(lambda: cl.error_curve(trees, X, y, cv).cv_mse),
        {"`validation_curve`, 2 jobs": Entrant(peer)},
        tolerance=0.01,
    )


def bag(name: str, X: Floats, y: Floats) -> Job:
    def forest(jobs: int) -> Entrant:
        return fitting(RandomForestRegressor(100, n_jobs=jobs, random_state=0), X, y)

    peers = {"`RandomForestRegressor`, 2 jobs": forest(2), "`RandomForestRegressor`": forest(1)}
    ours = fitting(cl.Bagging(cl.RegressionTree(), 100), X, y)
    return Job(name, ours, peers, 0.01)


def categorical(rows: int) -> Job:
    X, y = friedman(rows, 5)
    names = np.random.default_rng(0).permutation([f"kind {i}" for i in range(21)])
    kinds = {f"c{i}": pd.Categorical(names[(20 * X[:, i]).astype(int)]) for i in range(5)}
    frame = pd.DataFrame(kinds)
    return Job(
        f"{rows:,} × 5 columns of 20 categories, depth 8",
        fitting(cl.RegressionTree(8), frame, y),
        {"XGBoost, histograms": fitting(boosted_once(8, "hist", y), frame, y)},
        tolerance=0.01,
    )


def linear_leaves(X: Floats, y: Floats) -> Job:
    """No peer has linear leaves, so this is against trying each cut with NumPy's least squares."""
    design, fewest = np.column_stack([np.ones(len(y)), X]), X.shape[1] + 2

    def every_cut() -> float:
        orders, cuts = X.argsort(axis=0).T, range(fewest, len(y) - fewest + 1)
        return min(rss(order[:cut]) + rss(order[cut:]) for order in orders for cut in cuts)

    def rss(rows: Data) -> float:
        return float(np.linalg.lstsq(design[rows], y[rows])[1][0])

    tree = cl.RegressionTree(1, leaf="linear")
    return Job(
        f"Linear leaves, {len(y)} × {X.shape[1]}, one split",
        Entrant(partial(tree.fit, X, y), lambda fitted: cl.rss(y, fitted.predict(X))),
        {"A loop of `lstsq`": Entrant(every_cut)},
    )


def prediction(X: Floats, y: Floats, X_new: Floats) -> Job:
    models = cl.RegressionTree(10), DecisionTreeRegressor(max_depth=10)
    ours, theirs = (Entrant(partial(m.fit(X, y).predict, X_new), np.std) for m in models)
    return Job(f"Predict {len(X_new):,} rows, depth 10", ours, {"scikit-learn": theirs}, 0.01)
