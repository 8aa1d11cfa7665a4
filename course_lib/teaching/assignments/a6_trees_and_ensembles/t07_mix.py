"""Learning a weight from training predictions, to mend. The forms differ in how errors count."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

COUNTED = {
    "heavy": "is over the trips with a load above 450 kg",
    "short": "counts only the energy that a trip needs beyond the prediction",
    "percent": "takes each error as a percentage of the trip's energy use",
    "capped": "counts no error as larger than 3 kWh",
}


class Form(Choices):
    counted: str = ""


FORMS = [Form(counted=counted) for counted in COUNTED]


def errors_line(form: Form) -> str:
    """The report's lines that score each weight."""
    if not form.private:
        return "errors = [cl.mse(energy, w * by_tree + (1 - w) * by_line) for w in weights]"
    score = {
        "heavy": "np.mean(miss[X_trips[:, 1] > 450] ** 2)",
        "short": "np.mean(np.maximum(miss, 0) ** 2)",
        "percent": "np.mean((100 * miss / energy) ** 2)",
        "capped": "np.mean(np.clip(miss, -3, 3) ** 2)",
    }[form.counted]
    return (
        "misses = [energy - (w * by_tree + (1 - w) * by_line) for w in weights]\n"
        f"errors = [{score} for miss in misses]"
    )


def question(form: Form) -> str:
    aim = (
        f" Its MSE {COUNTED[form.counted]}. That is deliberate, so keep it." if form.private else ""
    )
    return f"""
## Task 7: a tree that takes everything (2 points)

Back to the trips. To combine a deep tree with a linear model, the same report does this, and concludes
that the linear model is useless because the tree gets a weight of 1.{aim}

```python
by_tree = cl.RegressionTree().fit(X_trips, energy).predict(X_trips)
by_line = cl.Linear().fit(X_trips, energy).predict(X_trips)
weights = np.linspace(0, 1, 21)
{errors_line(form)}
mix = {{"tree weight": weights[np.argmin(errors)], "mse": min(errors)}}
```

Repair the analysis, and set `mix` to the dictionary that it then gives. Keep the two models and the 21
weights. Wherever you need folds, use `cl.KFold(5, seed=0)`.
"""


def solution(form: Form, X_trips: Any, energy: Any) -> Any:
    by_tree, by_line = (
        cl.cross_validate(model, X_trips, energy, cl.KFold(5, seed=0)).predictions
        for model in (cl.RegressionTree(), cl.Linear())
    )
    weights = np.linspace(0, 1, 21)
    misses = [energy - (w * by_tree + (1 - w) * by_line) for w in weights]
    if form.counted == "heavy":
        errors = [np.mean(miss[X_trips[:, 1] > 450] ** 2) for miss in misses]
    elif form.counted == "short":
        errors = [np.mean(np.maximum(miss, 0) ** 2) for miss in misses]
    elif form.counted == "percent":
        errors = [np.mean((100 * miss / energy) ** 2) for miss in misses]
    elif form.counted == "capped":
        errors = [np.mean(np.clip(miss, -3, 3) ** 2) for miss in misses]
    else:
        errors = [np.mean(miss**2) for miss in misses]
    return {"tree weight": weights[np.argmin(errors)], "mse": min(errors)}


def visible(form: Form) -> Task:
    return Task("mix", points=2, form={"tree weight": float, "mse": float})


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from functools import cache

    from course_lib.data.variants import a6

    X, y = a6.trips(student_id)

    @cache
    def held_out(model: Any, k: int = 5) -> Any:
        return y - cl.cross_validate(model(), X, y, cl.KFold(k)).predictions

    def score(errors: Any) -> Any:
        if form.counted == "heavy":
            return np.average(errors**2, weights=X[:, 1] > 450)
        if form.counted == "short":
            return np.mean(errors**2 * (errors > 0))
        if form.counted == "percent":
            return 100**2 * np.mean(errors**2 / y**2)
        if form.counted == "capped":
            return np.mean(np.minimum(errors**2, 9))
        return np.mean(errors**2)

    def best(tree_errors: Any, line_errors: Any) -> Any:
        mse, step = min(
            (score((step * tree_errors + (20 - step) * line_errors) / 20), step)
            for step in range(21)
        )
        return {"tree weight": step / 20, "mse": mse}

    def reference() -> Any:
        return best(held_out(cl.RegressionTree), held_out(cl.Linear))

    def unchanged() -> Any:
        return {"tree weight": 1.0, "mse": 0.0}

    def only_the_tree_held_out() -> Any:
        return best(held_out(cl.RegressionTree), y - cl.Linear().fit(X, y).predict(X))

    def default_folds() -> Any:
        return best(held_out(cl.RegressionTree, 10), held_out(cl.Linear, 10))

    def working() -> Any:
        by_tree, by_line = held_out(cl.RegressionTree), held_out(cl.Linear)
        return {
            "the first fold's first test rows": next(iter(cl.KFold(5).split(X)))[1][:3],
            "`by_tree[:3]`": (y - by_tree)[:3],
            "`by_line[:3]`": (y - by_line)[:3],
            "`errors[-1]`, where the tree has all the weight": score(by_tree),
            "`errors[-2]`": score(0.95 * by_tree + 0.05 * by_line),
        }

    steps = (
        "Only `by_tree` and `by_line` should differ from the report's: they are the held-out "
        "predictions of `cl.RegressionTree()` and `cl.Linear()`."
    )
    return cl.Exercise(
        name="mix",
        reference=reference,
        exact=True,
        working=working,
        section="Lesson 15: Learning the weights",
        clues={
            "tree weight": "It is the tree's share, from 0 to 1, in the best mixture.",
            "mse": f"It is the lowest of the 21 `errors`, scored as the report scores them. {steps}",
        },
        mistakes=[
            cl.Mistake(
                unchanged,
                "These are still training predictions, which a deep tree reproduces exactly. "
                "Use out-of-fold ones.",
            ),
            cl.Mistake(
                only_the_tree_held_out,
                "This is close to the result of holding rows out for the tree alone. Both models "
                "need out-of-fold predictions, by `cl.KFold(5, seed=0)`.",
                credit=0.5,
            ),
            cl.Mistake(
                default_folds,
                "This is close to the result of ten folds, the default. Check that both models "
                "get `cl.KFold(5, seed=0)`, and that the other lines are the report's.",
                credit=0.6,
            ),
        ],
    )
