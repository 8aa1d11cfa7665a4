"""A scikit-learn analysis to mend, and then to explain. The forms differ in its score."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices, Written
from course_lib.teaching.assignments.specialising import specialised
from course_lib.teaching.task import Task

SCORES = {"log": "the log loss", "brier": "the Brier score"}
PARCELS = {
    "all": "over all the parcels",
    "weighted": "with each parcel weighted by its value, `pilot_value`",
    "dear": "on the parcels whose value, `pilot_value`, is over £60",
}


class Form(Choices):
    score: str = "log"
    parcels: str = "all"


FORMS = [Form(score=s, parcels=p) for s in SCORES for p in PARCELS if (s, p) != ("log", "all")]


def colleague(form: Form, facts: Any, pilot_failed: Any) -> None:
    from sklearn.feature_selection import SelectKBest
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    probabilities = {}
    for name, k in [("few", 3), ("many", 12)]:
        best = SelectKBest(k=k).fit_transform(facts, pilot_failed)
        model = LogisticRegression(class_weight="balanced")  # failures are rare
        both = cross_val_predict(model, best, pilot_failed, cv=folds, method="predict_proba")
        probabilities[name] = both[:, 1]


def question(form: Form) -> str:
    return f"""
## A colleague's pilot

### Task 2: repair the analysis (3 points)

The firm has bought 150 facts about each of 200 addresses. They are the columns of the array `facts`. The array
`pilot_failed` holds 1 where the delivery failed. A colleague wants **probabilities that the firm can use with
a threshold from costs**. She compares a model with the best 3 columns and a model with the best 12.

`SelectKBest(k=3)` is a step that keeps the 3 columns most related to the target. `cross_val_predict` gives each
row's prediction from the folds that did not include it.

```python
{specialised(colleague, form).body}
```

It runs, and it has **two** flaws. Repair both, and keep her folds and every other setting. Then work out
**{SCORES[form.score]}, {PARCELS[form.parcels]}**, for each model's probabilities. Put the two scores in a
dictionary `mended`, with the keys `"few"` and `"many"`.
"""


def solution(form: Form, facts: Any, pilot_failed: Any, pilot_value: Any) -> Any:
    from sklearn import metrics
    from sklearn.feature_selection import SelectKBest
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_val_predict
    from sklearn.pipeline import make_pipeline

    def score(k: int) -> Any:
        pipeline = make_pipeline(SelectKBest(k=k), LogisticRegression())
        splits = StratifiedKFold(5, shuffle=True, random_state=0)
        p = cross_val_predict(pipeline, facts, pilot_failed, cv=splits, method="predict_proba")
        loss = metrics.log_loss if form.score == "log" else metrics.brier_score_loss
        if form.parcels == "weighted":
            return loss(pilot_failed, p[:, 1], sample_weight=pilot_value)
        if form.parcels == "dear":
            return loss(pilot_failed[pilot_value > 60], p[pilot_value > 60, 1])
        return loss(pilot_failed, p[:, 1])

    return {"few": score(3), "many": score(12)}


def visible(form: Form) -> Task:
    return Task("mended", points=3, form={"few": float, "many": float})


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from functools import cache

    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold

    from course_lib.data.variants import a8

    X, y, value = a8.pilot(student_id)
    folds = list(StratifiedKFold(5, shuffle=True, random_state=0).split(X, y))

    def mean_loss(failed: Any, p: Any, pounds: Any) -> Any:
        losses = -np.log(1 - abs(failed - p)) if form.score == "log" else (failed - p) ** 2
        if form.parcels == "weighted":
            return losses @ pounds / pounds.sum()
        if form.parcels == "dear":
            return losses[pounds > 60].mean()
        return losses.mean()

    def columns(k: int, seen: Any) -> Any:
        strength = abs((y[seen] - y[seen].mean()) @ X[seen]) / X[seen].std(axis=0)
        return np.sort(np.argsort(-strength)[:k])

    @cache
    def probabilities(k: int, leaks: bool, weights: Any) -> Any:
        p = np.zeros(len(y))
        for train, test in folds:
            best = X[:, columns(k, np.arange(len(y)) if leaks else train)]
            model = LogisticRegression(class_weight=weights).fit(best[train], y[train])
            p[test] = model.predict_proba(best[test])[:, 1]
        return p

    def scores(leaks: bool, weights: Any) -> Any:
        few, many = (mean_loss(y, probabilities(k, leaks, weights), value) for k in (3, 12))
        return {"few": few, "many": many}

    def reference() -> Any:
        return scores(False, None)

    def unchanged() -> Any:
        return scores(True, "balanced")

    def selected_outside_the_folds() -> Any:
        return scores(True, None)

    def still_rebalanced() -> Any:
        return scores(False, "balanced")

    def working() -> Any:
        (train, test), few = folds[0], probabilities(3, False, None)
        return {
            "rows given to `cross_val_predict`": len(y),
            "the first fold's first test rows": test[:3],
            "the 3 columns kept in that fold": columns(3, train),
            "row 0's probability of failing with 3 columns": few[0],
            "with 12": probabilities(12, False, None)[0],
            "the score with 3, on the first 100 rows alone": mean_loss(
                y[:100], few[:100], value[:100]
            ),
        }

    worked = mean_loss(*np.array([[1, 0, 0], [0.6, 0.2, 0.7], [100, 20, 80]]))
    steps = (
        "No step may learn from held-out rows, the probabilities of failing (column 1) should "
        "average to about the share that failed, and no other step is added or changed. "
        "Try your score on three made-up parcels worth £100, £20 and "
        "£80, of which only the first failed: probabilities of [0.6, 0.2, 0.7] should score "
        f"{worked:.4g}."
    )
    return cl.Exercise(
        name="mended",
        reference=reference,
        exact=True,
        working=working,
        section="Lesson 18: One object for all the steps",
        clues={"": steps},
        mistakes=[
            cl.Mistake(
                unchanged,
                "These are the scores of your colleague's own probabilities. Ask which rows each "
                "step learns from, and whether the probabilities average to the share that failed.",
            ),
            cl.Mistake(
                selected_outside_the_folds,
                "The class weights are gone, but `SelectKBest` is still fitted outside the folds, "
                "so it has seen the held-out targets. Put it in a pipeline with the model.",
                credit=0.5,
            ),
            cl.Mistake(
                still_rebalanced,
                "The columns are now chosen inside the folds, but the class weights still push "
                "the probabilities far above the share that failed. Remove them.",
                section="Lesson 20: Can we trust the probabilities?",
                credit=0.5,
            ),
        ],
    )


def written(form: Form) -> Written:
    return Written(
        name="pilot_flaws",
        points=1,
        question="""
### Task 3: tell her why (1 point, written)

For each of the two flaws, say in a sentence what harm it would have done to the firm.
""",
        answer="""
The columns were chosen with the held-out rows' targets, so chance patterns look real, and the
firm would expect too much from the facts that it bought. The class weights make failures look as common as
successes, so the probabilities are too high, and a threshold from costs would lead to too many calls.
""",
        rubric="Half a point for each flaw with its effect: an optimistic score; probabilities "
        "that are too high.",
    )
