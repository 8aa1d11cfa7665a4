"""Choosing and then testing, with three flaws to mend. The forms differ in the score."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

# Each score's name, and the colleague's code for it.
SCORES = {
    "absolute": ("mean absolute error", "np.mean(np.abs(errors))"),
    "median": ("median absolute error", "np.median(np.abs(errors))"),
    "overrun": ("mean overrun", "np.mean(np.maximum(errors, 0))"),
    "large": ("90th percentile of the errors' sizes", "np.quantile(np.abs(errors), 0.9)"),
}


class Form(Choices):
    score: str = ""


FORMS = [Form(score=score) for score in SCORES]


def question(form: Form) -> str:
    if not form.private:
        score, steps = (
            "MSE",
            """\
    curve = cl.error_curve(models, X, y, cl.KFold(5))
    final = curve.best.fit(X, y)
    return curve.cv_mse, cl.mse(y[is_test], final.predict(X[is_test]))""",
        )
    else:
        score, steps = (
            "score",
            f"""\
    def score(errors):  # the {SCORES[form.score][0]}, which you should keep
        return {SCORES[form.score][1]}

    curve = cl.error_curve(models, X, y, cl.KFold(5))
    scores = [score(y - result.predictions) for result in curve.results]
    final = models[np.argmin(scores)].fit(X, y)
    return scores, score(y[is_test] - final.predict(X[is_test]))""",
        )
    return f"""
## Test it properly

### Task 2: repair a colleague's procedure (3 points)

A colleague has set some whole sites aside for a final test. This function is meant to choose among
`models`, and then to measure the winner's error at new sites. It has **three** flaws.

```python
def choose_and_test(models, X, y, sites, is_test):
{steps}
```

Write the repaired version as `honest_test`, with the same arguments. `models` is a list of unfitted
models. The others are NumPy arrays with one entry, or row, for each visit; `is_test` is `True` for the
test rows, and `~is_test` is its opposite.

Return the same two things: every model's cross-validated {score}, and the test {score} of the one whose
cross-validated {score} is lowest. Keep to five folds from a `cl` splitter with its default seed, and keep the
rows in order. `cl.error_curve` takes the same splitters as `cl.cross_validate`, and `groups=` too.
"""


def solution(form: Form, models: Any, X: Any, y: Any, sites: Any, is_test: Any) -> Any:
    def score(errors: Any) -> Any:
        if form.score == "absolute":
            return np.mean(np.abs(errors))
        if form.score == "median":
            return np.median(np.abs(errors))
        if form.score == "overrun":
            return np.mean(np.maximum(errors, 0))
        if form.score == "large":
            return np.quantile(np.abs(errors), 0.9)
        return np.mean(errors**2)

    work = ~is_test
    curve = cl.error_curve(models, X[work], y[work], cl.GroupKFold(5), groups=sites[work])
    scores = [score(y[work] - result.predictions) for result in curve.results]
    final = models[np.argmin(scores)].fit(X[work], y[work])
    return scores, score(y[is_test] - final.predict(X[is_test]))


def visible(form: Form) -> Task:
    def example(f: Any) -> Any:
        """Two models should give two cross-validated errors, and then one test error."""
        visit = np.arange(24)
        models = [cl.Polynomial(0), cl.Polynomial(1)]
        results = f(models, visit[:, None] % 5.0, visit % 7.0, visit // 3, visit >= 18)
        return [np.size(result) for result in results]

    return Task("honest_test", points=3, example=example, gives=[2, 1])


def hidden(form: Form, student_id: str) -> cl.Exercise:
    def score(real: Any, predicted: Any) -> Any:
        if form.score == "absolute":
            return abs(real - predicted).mean()
        if form.score == "median":
            return np.percentile(abs(real - predicted), 50)
        if form.score == "overrun":
            return np.mean(real - np.minimum(real, predicted))
        if form.score == "large":
            return np.percentile(abs(real - predicted), 90)
        return cl.mse(real, predicted)

    def procedure(models: Any, X: Any, y: Any, sites: Any, is_test: Any, flaws: Any) -> Any:
        rows = np.flatnonzero(~is_test | ("chooses on all" in flaws))
        if "shuffles" in flaws:
            folds = list(cl.KFold(5).split(rows))
        else:
            folds = list(cl.GroupKFold(5).split(rows, groups=sites[rows]))
        results = [cl.cross_validate(model, X[rows], y[rows], folds) for model in models]
        errors = [score(y[rows], result.predictions) for result in results]
        seen = ~is_test | ("fits to all" in flaws)
        final = models[np.argmin(errors)].fit(X[seen], y[seen])
        return errors, score(y[is_test], final.predict(X[is_test]))

    def reference(models: Any, X: Any, y: Any, sites: Any, is_test: Any) -> Any:
        return procedure(models, X, y, sites, is_test, [])

    def still_shuffled(models: Any, X: Any, y: Any, sites: Any, is_test: Any) -> Any:
        return procedure(models, X, y, sites, is_test, ["shuffles"])

    def chose_with_the_test_rows(models: Any, X: Any, y: Any, sites: Any, is_test: Any) -> Any:
        return procedure(models, X, y, sites, is_test, ["chooses on all"])

    def fitted_to_the_test_rows(models: Any, X: Any, y: Any, sites: Any, is_test: Any) -> Any:
        return procedure(models, X, y, sites, is_test, ["fits to all"])

    def only_grouped(models: Any, X: Any, y: Any, sites: Any, is_test: Any) -> Any:
        return procedure(models, X, y, sites, is_test, ["chooses on all", "fits to all"])

    def left_unchanged(models: Any, X: Any, y: Any, sites: Any, is_test: Any) -> Any:
        flaws = ["shuffles", "chooses on all", "fits to all"]
        return procedure(models, X, y, sites, is_test, flaws)

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        sites = rng.permutation(np.repeat(np.arange(20), 4))
        is_test, x = sites % 4 == 0, rng.uniform(-2, 2, 80)
        x[is_test] /= (
            4  # With the jump below, the test sites favour the mean, which loses elsewhere.
        )
        y = 3 * x**2 + 4 * is_test + rng.normal(size=20)[sites] + rng.normal(size=80)
        models = [cl.Polynomial(degree) for degree in (0, 2, 9, 1)]
        curved = answer(models, x[:, None], y, sites, is_test)

        # A few huge errors, so that the MSE favours the mean and every other score favours 0.
        sites = rng.permutation(np.repeat(np.arange(18), 4))
        is_test, x, y = sites % 6 == 1, rng.uniform(-2, 2, 72), rng.normal(0, 0.1, 72)
        huge = [np.argmax(sites == site) for site in (0, 3, 8, 11, 16)]
        x[huge], y[huge] = 0, -30
        rivals = [cl.Linear(intercept=False), cl.Polynomial(0)]
        skewed = answer(rivals, x[:, None], y, sites, is_test)
        errors, finals = zip(curved, skewed, strict=True)
        return {"the cross-validated errors": errors, "the test error": finals}

    return cl.Exercise(
        name="honest_test",
        reference=reference,
        probe=probe,
        examples=[
            f"[cl.Polynomial(0), cl.Polynomial(1)], np.arange(8.0)[:, None], np.array({y}), "
            "np.array([0, 0, 1, 2, 3, 4, 5, 5]), np.arange(8) > 5"
            for y in ([1.0, 4, 2, 7, 6, 9, 3, 5], [0.0, 0, 1, 3, 4, 12, 2, 9])
        ]
        + [
            # The MSE favours the second model, and most other scores the first.
            "[cl.Linear(intercept=False), cl.Polynomial(0)], np.c_[[1.0, 1, 1, 0, 0, 1]], "
            "np.array([0.0, 0, 0, -9, -9, 2]), np.arange(6), np.arange(6) == 5",
            # With more sites than folds, the seed and the order of the rows matter.
            "[cl.Polynomial(1), cl.Polynomial(0)], np.c_[np.arange(20.0)], np.arange(20.0) ** 2 % 11, "
            "np.arange(20) * 7 % 9, np.arange(20) * 7 % 9 < 2",
        ],
        clues={
            "the cross-validated errors": "The first result should hold the colleague's score for "
            "each model, in order, from five folds of whole sites, without the test rows. Keep the "
            "splitter's default seed and the rows' order, and score all the folds' errors together.",
            "the test error": "The cross-validated errors are right. The model with the lowest of "
            "those very errors should be fitted to all the rows but the test rows, and then "
            "scored on the test rows in the same way.",
        },
        section="Lesson 17: Lock the test rows away",
        mistakes=[
            cl.Mistake(
                still_shuffled,
                "One flaw is left: shuffled folds put visits to one site on both sides, and the "
                "model is for new sites. Keep each site in one fold.",
                credit=2 / 3,
            ),
            cl.Mistake(
                chose_with_the_test_rows,
                "One flaw is left: the test rows take part in the cross-validation, so they help "
                "to choose the model.",
                credit=2 / 3,
            ),
            cl.Mistake(
                fitted_to_the_test_rows,
                "One flaw is left: the final model is fitted to the rows that it is tested on.",
                section="Lesson 17: One final test",
                credit=2 / 3,
            ),
            cl.Mistake(
                only_grouped,
                "The folds keep sites whole, but the test rows are still used both to choose the "
                "model and to fit it.",
                credit=1 / 3,
            ),
            cl.Mistake(
                left_unchanged,
                "This is the colleague's function. Ask which rows each line may see, and what "
                "will be new when the model is used.",
            ),
        ],
    )
