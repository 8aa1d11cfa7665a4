"""A flawed cross-validation to mend, and then to explain.

The forms differ in the first of the two flaws, and in the score that the colleague is after.
"""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices, Written
from course_lib.teaching.assignments.specialising import specialised
from course_lib.teaching.task import Task

SCORES = {
    "squared": "the MSE",
    "absolute": "the mean absolute error",
    "cold": "the MSE on trips below 10 °C, from models that learn from trips of every temperature",
    "warm": "the MSE on trips above 15 °C, from models that learn from trips of every temperature",
    "percent": "the mean absolute error as a percentage of each trip's energy use",
    "shortfall": "the mean shortfall: by how much a trip's energy use exceeds the prediction, or "
    "0 if it does not",
}
EXPLANATIONS = {
    "unshuffled": """\
The log is sorted, so unshuffled folds are bands of temperature, and each model
must predict a band that it never saw, even beyond the ends of its training rows; future trips pose
no such problem, so this tends to make the error too high.""",
    "leak": """\
Each model is fitted to all the trips, those of its test fold included, so these
are training errors, which tend to be too low.""",
}


class Form(Choices):
    score: str = "squared"
    flaw: str = "unshuffled"


FORMS = [
    Form(score=score, flaw=flaw) for score in SCORES if score != "squared" for flaw in EXPLANATIONS
]


def colleague(form: Form, temperature: Any, energy: Any) -> None:
    if form.flaw == "unshuffled":
        folds = cl.KFold(5, shuffle=False)  # no randomness, so anyone can repeat it
    else:
        folds = cl.KFold(5, seed=0)
    report = {}
    for name, degree in [("line", 1), ("curve", 4)]:
        if form.private:
            errors = np.zeros(len(energy))
            for train, test in folds.split(temperature):
                if form.flaw == "leak":
                    model = cl.Polynomial(degree).fit(temperature, energy)  # more rows fit better
                else:
                    model = cl.Polynomial(degree).fit(temperature[train], energy[train])
                errors[test] = energy[test] - model.predict(temperature[test])
            if form.score == "absolute":
                losses = np.abs(errors)
            elif form.score == "cold":
                losses = errors[temperature < 10] ** 2
            elif form.score == "warm":
                losses = errors[temperature > 15] ** 2
            elif form.score == "percent":
                losses = 100 * np.abs(errors) / energy
            else:
                losses = np.maximum(errors, 0)
            usual = np.sort(losses)[:-3]  # the worst three look like flukes
        else:
            result = cl.cross_validate(cl.Polynomial(degree), temperature, energy, folds)
            usual = np.sort(result.fold_mse)[:-1]  # the worst fold looks like a fluke
        report[name] = usual.mean()


def question(form: Form) -> str:
    aim = f"His score is {SCORES[form.score]}. Keep that score.\n" if form.private else ""
    return f"""
### Task 7: repair a colleague's analysis (2 points)

A colleague wants to know how well a line and a polynomial of degree 4 will predict future trips, which
will be in the same range of temperatures as the log. {aim}He sends you this:

```python
{specialised(colleague, form).body}
```

It runs, and it has **two** flaws. Mend both, and put the two cross-validated {"scores" if form.private else "MSEs"} in a dictionary
`repaired` with the keys `"line"` and `"curve"`. Keep `cl.KFold` with five folds. If you need a seed,
use 0.
"""


def solution(form: Form, temperature: Any, energy: Any) -> Any:
    def score(degree: int) -> Any:
        folds = cl.KFold(5, seed=0)
        if not form.private:
            return cl.cross_validate(cl.Polynomial(degree), temperature, energy, folds).mse
        errors = np.zeros(len(energy))
        for train, test in folds.split(temperature):
            model = cl.Polynomial(degree).fit(temperature[train], energy[train])
            errors[test] = energy[test] - model.predict(temperature[test])
        if form.score == "absolute":
            return np.mean(np.abs(errors))
        if form.score == "cold":
            return np.mean(errors[temperature < 10] ** 2)
        if form.score == "warm":
            return np.mean(errors[temperature > 15] ** 2)
        if form.score == "percent":
            return np.mean(100 * np.abs(errors) / energy)
        return np.mean(np.maximum(errors, 0))

    return {"line": score(1), "curve": score(4)}


def visible(form: Form) -> Task:
    return Task("repaired", points=2, form={"line": float, "curve": float})


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.data.variants import a3

    x, y = a3.telling_van_log(student_id) if form.private else a3.van_log(student_id)

    def predictions(degree: int, train: Any, test: Any) -> Any:
        return np.polyval(np.polyfit(x[train], y[train], degree), x[test])

    def pooled_losses(degree: int, flawed: bool) -> Any:
        losses = []
        folds = cl.KFold(5) if form.flaw == "leak" else cl.KFold(5, shuffle=not flawed)
        for train, test in folds.split(x):
            if form.flaw == "leak":
                train = np.arange(len(x)) if flawed else train
            misses = y[test] - predictions(degree, train, test)
            if form.score == "absolute":
                losses += list(abs(misses))
            elif form.score == "cold":
                losses += list(misses[x[test] < 10] ** 2)
            elif form.score == "warm":
                losses += list(misses[x[test] > 15] ** 2)
            elif form.score == "percent":
                losses += list(abs(misses / y[test]) * 100)
            elif form.score == "shortfall":
                losses += list(misses * (misses > 0))
            else:
                losses.append(np.mean(misses**2))
        return losses

    def score(degree: int, flawed: bool, trimmed: bool) -> Any:
        losses = pooled_losses(degree, flawed)
        return np.mean(sorted(losses)[: -3 if form.private else -1] if trimmed else losses)

    def scores(flawed: bool, trimmed: bool) -> Any:
        return {"line": score(1, flawed, trimmed), "curve": score(4, flawed, trimmed)}

    def reference() -> Any:
        return scores(flawed=False, trimmed=False)

    def unchanged() -> Any:
        return scores(flawed=True, trimmed=True)

    if form.flaw == "leak":

        def still_fits_every_row() -> Any:
            return scores(flawed=True, trimmed=False)

        half_mended = cl.Mistake(
            still_fits_every_row,
            "Every error counts now, but each model has seen the trips that it predicts. Fit it "
            "to the training rows alone.",
            section="Lesson 09: Three folds by hand",
            credit=0.5,
        )
    else:

        def still_in_order() -> Any:
            return scores(flawed=True, trimmed=False)

        half_mended = cl.Mistake(
            still_in_order,
            "Every error counts now, but the log is sorted, so each fold is a band of "
            "temperatures that its model never saw. Shuffle.",
            section="Lesson 09: Shuffle first",
            credit=0.5,
        )

    def still_drops_the_worst() -> Any:
        return scores(flawed=False, trimmed=True)

    def took_the_root() -> Any:
        return {name: error**0.5 for name, error in reference().items()}

    def working() -> Any:
        train, test = next(cl.KFold(5).split(x))
        line = pooled_losses(1, flawed=False)
        steps = {
            "rows that the first fold's models are fitted to": len(train),
            "that fold's three lowest test row numbers": np.sort(test)[:3],
            "the line's and the curve's predictions for the lowest of them": [
                predictions(degree, train, test.min()) for degree in (1, 4)
            ],
        }
        if form.private:
            steps["the most that one trip adds to the line's total"] = max(line)
            steps["trips that count in each score"] = len(line)
        else:
            steps["the line's MSE on that fold"] = line[0]
            steps["folds that count in each score"] = len(line)
        return steps

    return cl.Exercise(
        name="repaired",
        reference=reference,
        exact=True,
        working=working,
        section="Lesson 09: Pool the errors" if form.flaw == "leak" else "Lesson 09: Shuffle first",
        clues={
            "line": "The folds should be `cl.KFold(5, seed=0)`, "
            "which shuffles. Each should be predicted by a fit to the other four. The score "
            f"should be {SCORES[form.score]}: one plain mean, pooled over the folds, with no "
            "error dropped for being large.",
            "curve": "It should be degree 4's score, by the same steps as the line's: the same "
            "five shuffled folds, each predicted by a fit to the other four, with no error "
            "dropped.",
        },
        mistakes=[
            cl.Mistake(
                unchanged,
                "These are your colleague's numbers. Ask which trips each model learns from, and "
                "whether every error counts in the score.",
            ),
            half_mended,
            cl.Mistake(
                still_drops_the_worst,
                "These match sound fits whose worst errors are still thrown away, which flatters "
                "any model. Pool them all.",
                section="Lesson 09: Pool the errors",
                credit=0.5,
            ),
            cl.Mistake(
                took_the_root,
                "Both flaws are mended, but these are the square roots of the scores asked for.",
                credit=0.75,
            ),
        ],
    )


def written(form: Form) -> Written:
    return Written(
        name="two_flaws",
        points=1,
        question="""
### Task 8: tell him why (1 point, written)

For each of the two flaws, say in a sentence whether it tends to make the reported error too high or
too low for future trips, and why.
""",
        answer=f"""
{EXPLANATIONS[form.flaw]} Dropping the worst {"three" if form.private else "fold"} removes the largest
errors because they are large, and future trips will include such errors, so this makes it too low.
""",
        rubric="Half a point for each flaw with the right direction and a reason.",
    )
