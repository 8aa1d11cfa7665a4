"""A flattering test error to mend. The forms differ in the leak, and in the cost of a miss."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.assignments.specialising import specialised
from course_lib.teaching.task import Task

SCORES = {
    "squared": "a miss costs its square",
    "absolute": "a miss costs its size in pounds, whichever way it goes",
    "percent": "a miss costs its size as a percentage of the flat's rent",
    "overpriced": "a miss costs its size in pounds if the prediction is too high, and nothing if "
    "it is too low",
    "beyond": "a miss costs the pounds by which its size exceeds 50",
    "per metre": "a miss costs its size in pounds, divided by the flat's area",
}


class Form(Choices):
    score: str = "squared"
    flaw: str = "fitted to all"


FORMS = [
    Form(score=score, flaw=("fitted to all", "refitted")[n % 2])
    for n, score in enumerate(SCORES)
    if score != "squared"
]


def colleague(form: Form, X: Any, rent: Any) -> Any:
    if form.flaw == "refitted":
        predicted = np.zeros(60)
        for rows in (slice(0, 48), slice(48, 60)):
            predicted[rows] = cl.Linear().fit(X[rows], rent[rows]).predict(X[rows])
    else:
        model = cl.Linear().fit(X, rent)
        if form.private:
            predicted = model.predict(X)

    if form.private:
        if form.score == "absolute":
            cost = np.abs(rent - predicted)
        elif form.score == "percent":
            cost = 100 * np.abs(rent - predicted) / rent
        elif form.score == "overpriced":
            cost = np.maximum(predicted - rent, 0)
        elif form.score == "beyond":
            cost = np.maximum(np.abs(rent - predicted) - 50, 0)
        else:
            cost = np.abs(rent - predicted) / X[:, 0]
        training_error, test_error = cost[:48].sum(), cost[48:].sum()
    else:
        training_error = cl.rss(rent[:48], model.predict(X[:48]))  # noqa: F841
        test_error = cl.rss(rent[48:], model.predict(X[48:]))  # noqa: F841


def question(form: Form) -> str:
    aim = f" At her branch {SCORES[form.score]}. Keep that cost." if form.private else ""
    unit = "as a cost per flat" if form.private else "in pounds²"
    return f"""
## Task 6: too good to be true (3 points)

A colleague at another branch ran this analysis on her own 60 flats, and sends it for you to use on yours.{aim}

```python
{specialised(colleague, form).body}
```

> "The test error is only a fraction of the training error. The model is even better on flats it has never seen!"

The code runs, but it has **two** separate flaws. Repair both, keeping the same split and predictors, so that the two errors are honest and can be compared. Set `audit` to a dictionary of them, {unit}, in the form `{{"training": 1.0, "test": 2.0}}`.
"""


def solution(form: Form, X: Any, rent: Any) -> Any:
    # The model must not see the test rows, and sums over 48 and 12 rows cannot be compared.
    misses = rent - cl.Linear().fit(X[:48], rent[:48]).predict(X)
    if form.score == "absolute":
        losses = np.abs(misses)
    elif form.score == "percent":
        losses = 100 * np.abs(misses) / rent
    elif form.score == "overpriced":
        losses = np.maximum(-misses, 0)
    elif form.score == "beyond":
        losses = np.maximum(np.abs(misses) - 50, 0)
    elif form.score == "per metre":
        losses = np.abs(misses) / X[:, 0]
    else:
        losses = misses**2
    return {"training": losses[:48].mean(), "test": losses[48:].mean()}


def visible(form: Form) -> Task:
    return Task("audit", points=3, form={"training": float, "test": float})


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.data.variants.a1 import telling_flats

    X, _, rent = telling_flats(student_id)

    def predictions(fitted_to: Any) -> Any:
        design = np.c_[np.ones(60), X]
        return design @ np.linalg.lstsq(design[fitted_to], rent[fitted_to])[0]

    def costs(fitted_to: Any) -> Any:
        over = predictions(fitted_to) - rent
        if form.score == "absolute":
            cost = abs(over)
        elif form.score == "percent":
            cost = abs(over / rent) * 100
        elif form.score == "overpriced":
            cost = over.clip(min=0)
        elif form.score == "beyond":
            cost = abs(over).clip(min=50) - 50
        elif form.score == "per metre":
            cost = abs(over / X[:, 0])
        else:
            cost = over * over
        return cost

    def errors(fitted_to: Any = slice(48), combine: Any = np.mean) -> Any:
        cost = costs(fitted_to)
        return {"training": combine(cost[:48]), "test": combine(cost[48:])}

    def reference() -> Any:
        return errors()

    def still_fitted_to_all() -> Any:
        return errors(fitted_to=slice(60))

    def still_summed() -> Any:
        return errors(combine=np.sum)

    def unchanged() -> Any:
        if form.flaw == "refitted":
            return still_summed() | {"test": errors(slice(48, 60), np.sum)["test"]}
        return errors(fitted_to=slice(60), combine=np.sum)

    def refitted_on_test() -> Any:
        return errors() | {"test": errors(fitted_to=slice(48, 60))["test"]}

    def sum_for_training_only() -> Any:
        return errors() | {"training": still_summed()["training"]}

    def took_the_root() -> Any:
        return {rows: np.sqrt(error) for rows, error in errors().items()}

    def working() -> Any:
        predicted, cost = predictions(slice(48)), costs(slice(48))
        return {
            "prediction for row 0": predicted[0],
            "prediction for row 48": predicted[48],
            "costs of rows 0 to 3": cost[:4],
            "costs of rows 48 to 51": cost[48:52],
            "flats in the training error and in the test error": [48, 12],
        }

    return cl.Exercise(
        name="audit",
        reference=reference,
        exact=True,
        working=working,
        section="Lesson 02: Mean squared error",
        clues={
            "training": "It should be the mean cost of the first 48 flats, for a model fitted to "
            "those rows alone, on the four columns of `X`. Here "
            f"{SCORES[form.score]}.",
            "test": "It should be the mean cost of the last 12 flats, as predicted by the model "
            f"of the first 48. Here {SCORES[form.score]}.",
        },
        mistakes=[
            cl.Mistake(
                still_fitted_to_all,
                "These are means now, but the model is fitted to all 60 flats, so it has seen the "
                "test rows.",
                section="Lesson 02: Hold some rows back",
                credit=0.4,
            ),
            cl.Mistake(
                still_summed,
                "The model no longer sees the test rows, but sums over 48 rows and over 12 cannot "
                "be compared. Use means.",
                credit=0.4,
            ),
            cl.Mistake(
                unchanged,
                "Both flaws are still there. Ask which rows the model learnt from, and how many "
                "rows each sum has.",
            ),
            cl.Mistake(
                refitted_on_test,
                "The test error comes from a second model, fitted to the test rows. One model "
                "must predict both sets.",
                section="Lesson 02: Hold some rows back",
            ),
            cl.Mistake(
                sum_for_training_only,
                "The training error is still a sum. Use the mean for both sets of rows.",
            ),
            cl.Mistake(
                took_the_root,
                "Both flaws are repaired, but these are the square roots of the errors asked for.",
                credit=0.9,
            ),
        ],
    )
