"""A predictor that is made from the target. The forms differ in how it sums up a machine."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.assignments.specialising import specialised
from course_lib.teaching.task import Task

SUMMARIES = {
    "mean": "",
    "shrunk": "its batteries' mean, pulled towards the overall mean as if it had made two more "
    "batteries of just that capacity",
    "midrange": "halfway between its lowest capacity and its highest",
    "seasoned": "its batteries' mean if there are at least three, and otherwise the overall mean",
    "best two": "the mean of its two highest capacities, or its only one",
    "cautious": "its batteries' mean, minus their SD as `np.std` gives it",
}


class Form(Choices):
    summary: str = "mean"


FORMS = [Form(summary=summary) for summary in SUMMARIES if summary != "mean"]
QUESTION_CELL = "machine_question"


def colleague(form: Form, machine: Any, y: Any, splits: Any) -> Any:
    if form.private:
        usual = np.zeros(len(y))
        for m in np.unique(machine):
            own = y[machine == m]
            if form.summary == "shrunk":
                usual[machine == m] = (own.sum() + 2 * y.mean()) / (len(own) + 2)
            elif form.summary == "midrange":
                usual[machine == m] = (own.min() + own.max()) / 2
            elif form.summary == "seasoned":
                usual[machine == m] = own.mean() if len(own) >= 3 else y.mean()
            elif form.summary == "best two":
                usual[machine == m] = np.sort(own)[-2:].mean()
            else:
                usual[machine == m] = own.mean() - own.std()
    else:
        usual = np.array([y[machine == m].mean() for m in machine])
    predictions = np.zeros(len(y))
    for train, held_out in splits:
        line = cl.Linear().fit(usual[train], y[train])
        predictions[held_out] = line.predict(usual[held_out])
    return cl.mse(y, predictions)


def question(form: Form) -> str:
    code = specialised(colleague, form).as_function("machine_mse")
    if form.private:
        idea = f"A machine's usual capacity is {SUMMARIES[form.summary]}. Keep that idea.\n"
        fallback = (
            "take the baseline's prediction as that machine's `usual`, and put it through the line"
        )
    else:
        idea, fallback = "", "fall back on the baseline"
    return f"""
## Task 3: repair a colleague's score (3 points)

Each battery is made on one of many machines, and some machines have made only one or two. A
colleague predicts a battery's capacity `y` from its `machine` number, like this:

```python
{code}
```

{idea}"The line never sees the held-out rows," they say, "and it beats the baseline easily." Yet it beats
the baseline even when `y` is pure noise.

Write a `machine_mse(machine, y, splits)` that scores the same idea honestly, changing no more
than it must, and returns the MSE pooled over all the rows. `machine` and `y` are NumPy arrays. `splits` is a list of
`(train, held_out)` pairs of row numbers, in which every row is held out once. Use the splits as they
are: the model is meant for more batteries from the same factory. Where the model has no way to know a
machine's usual capacity, it should {fallback}.
"""


def solution(form: Form, machine: Any, y: Any, splits: Any) -> Any:
    predictions = np.zeros(len(y))
    for train, held_out in splits:
        baseline = y[train].mean()
        usual = np.full(len(y), baseline)
        for m in np.unique(machine[train]):
            own = y[train][machine[train] == m]
            if form.summary == "shrunk":
                usual[machine == m] = (own.sum() + 2 * baseline) / (len(own) + 2)
            elif form.summary == "midrange":
                usual[machine == m] = (own.min() + own.max()) / 2
            elif form.summary == "seasoned":
                usual[machine == m] = own.mean() if len(own) >= 3 else baseline
            elif form.summary == "best two":
                usual[machine == m] = np.sort(own)[-2:].mean()
            elif form.summary == "cautious":
                usual[machine == m] = own.mean() - own.std()
            else:
                usual[machine == m] = own.mean()
        line = cl.Linear().fit(usual[train], y[train])
        predictions[held_out] = line.predict(usual[held_out])
    return cl.mse(y, predictions)


def visible(form: Form) -> Task:
    if form.private:
        return Task(
            "machine_mse",
            points=3,
            example=lambda f: f(
                np.array([7, 8, 7, 9, 7, 8, 8, 7, 8, 5, 8]),
                np.array([1.0, 5, 2, 9, 6, 8, 7, 3, 12, 4, 6]),
                list(cl.KFold(2, shuffle=False).split(range(11))),
            ),
            gives=...,
        )
    return Task(
        "machine_mse",
        points=3,
        example=lambda f: f(
            np.array([7, 8, 9, 7, 8, 8]),
            np.array([1.0, 5, 9, 2, 9, 7]),
            list(cl.KFold(2, shuffle=False).split(range(6))),
        ),
        gives=40 / 6,
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.teaching.plain import brief

    def summary(own: Any, overall: Any) -> Any:
        if len(own) < (3 if form.summary == "seasoned" else 1):
            return overall
        if form.summary == "shrunk":
            return np.mean([*own, overall, overall])
        if form.summary == "midrange":
            return min(own) + np.ptp(own) / 2
        if form.summary == "best two":
            return np.mean(sorted(own, reverse=True)[:2])
        if form.summary == "cautious":
            return np.mean(own) - np.var(own) ** 0.5
        return np.mean(own)

    def losses(machine: Any, y: Any, splits: Any, slip: Any = "") -> Any:
        found = []
        for train, held_out in splits:
            overall = np.mean(y if slip in ("leak", "overall") else y[train])
            everyone = np.arange(len(y))
            known = everyone if slip == "leak" else train
            usual = []
            for rows, seen in [(train, known), (held_out, held_out if slip == "own" else known)]:
                means = {
                    m: summary(y[seen[machine[seen] == m]], overall) for m in set(machine[rows])
                }
                usual.append([means[m] for m in machine[rows]])
            slope = np.cov(usual[0], y[train])[0, 1] / np.var(usual[0], ddof=1)
            predicted = y[train].mean() + slope * (usual[1] - np.mean(usual[0]))
            found.append((y[held_out] - predicted) ** 2)
        return found

    def reference(machine: Any, y: Any, splits: Any) -> Any:
        return np.concatenate(losses(machine, y, splits)).mean()

    def still_leaking(machine: Any, y: Any, splits: Any) -> Any:
        return np.concatenate(losses(machine, y, splits, "leak")).mean()

    def means_of_held_out_rows(machine: Any, y: Any, splits: Any) -> Any:
        return np.concatenate(losses(machine, y, splits, "own")).mean()

    def baseline_from_all_rows(machine: Any, y: Any, splits: Any) -> Any:
        return np.concatenate(losses(machine, y, splits, "overall")).mean()

    def no_fallback(machine: Any, y: Any, splits: Any) -> Any:
        all_known = all(set(machine[train]) == set(machine) for train, _ in splits)
        return reference(machine, y, splits) if all_known else np.nan

    def mean_of_folds(machine: Any, y: Any, splits: Any) -> Any:
        return np.mean([each.mean() for each in losses(machine, y, splits)])

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        def case(counts: Any, k: Any) -> Any:
            machine = rng.permutation(np.repeat(np.arange(len(counts)), counts))
            y = rng.normal(3000, 20, len(counts))[machine] + rng.normal(0, 15, len(machine))
            return answer(101 + 3 * machine, y, list(cl.KFold(k).split(y)))

        return {
            "busy machines": case([8, 9, 7], 4),
            "machines with one battery": case([1, 8, 1, 2, 9, 6, 1], 4),
            "unequal folds": case([2, 8, 1, 3, 7, 2], 5),
        }

    def clue() -> Any:
        machine, y = np.array([1, 2, 1, 1, 2]), np.array([2, 9, 4, 9, 13])
        usual = np.array([summary(y[machine == m], y.mean()) for m in (1, 2, 3)], dtype=float)
        predicted = cl.Linear().fit(usual[machine - 1], y).predict(usual)
        return (
            "Only a split's training rows may go into `usual` and the line. If they have `machine` "
            f"= {machine.tolist()} and `y` = {y.tolist()}, then machines 1, 2 and 3 should have a "
            f"`usual` of {brief(usual.tolist())}, and be predicted as {brief(predicted.tolist())}. "
            "Then pool the held-out squared errors over all rows."
        )

    return cl.Exercise(
        name="machine_mse",
        reference=reference,
        probe=probe,
        examples=[
            "np.array([1, 1, 1, 2, 1, 1, 1, 3]), np.array([2.0, 4, 3, 11, 7, 6, 2, 13]), "
            "[(np.arange(4), np.arange(4, 8)), (np.arange(4, 8), np.arange(4))]",
            "np.array([1, 2, 1, 1, 2, 1, 2, 1, 3, 1, 2]), "
            "np.array([2.0, 9, 4, 9, 13, 3, 8, 1, 14, 8, 12]), "
            "[(np.arange(5), np.arange(5, 11)), (np.arange(5, 11), np.arange(5))]",
        ],
        section="Lesson 11: A prediction from nothing",
        clues={"": clue()},
        mistakes=[
            cl.Mistake(
                still_leaking,
                "The leak is still there: each held-out capacity is part of its own machine's "
                "`usual`. Learn that in each split, from the training rows.",
            ),
            cl.Mistake(
                means_of_held_out_rows,
                "The held-out rows get a `usual` made from their own capacities. Give them the one "
                "learnt from the training rows.",
            ),
            cl.Mistake(
                baseline_from_all_rows,
                "Each machine's own capacities come from the training rows now, but the overall mean "
                "is of all rows, held-out ones included. Use the training mean.",
                credit=0.7,
            ),
            cl.Mistake(
                no_fallback,
                "A machine with no training rows gets no prediction, which makes the MSE nan. "
                "Use the training mean for it.",
                credit=0.5,
            ),
            cl.Mistake(
                mean_of_folds,
                "The leak is gone, but this averages the folds' MSEs. Pool the rows.",
                credit=0.8,
            ),
        ],
    )
