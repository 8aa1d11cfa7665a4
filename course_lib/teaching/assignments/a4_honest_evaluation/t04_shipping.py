"""Scoring a model as it will be used. The forms differ in what it will know, and whom it will meet."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

DEADLINES = {
    "shipping": "when it ships, **10 days** after it is made",
    "hurried": "when it ships, **10 days** after it is made. From now on a new laboratory will return "
    "the **slowest** measurement on day 5. The rest will take as long as before",
    "fifth": "on the day that its **fifth** measurement comes back",
}
FUTURES = {
    "batches": """\
The batteries
that it meets will come from batches mixed after the model was fitted. Batches are independent of
each other, and nothing drifts over time.""",
    "same": "The batteries\nthat it meets will be made from what is left of **these same batches** of "
    "paste. Nothing drifts over time.",
    "deliveries": "Batches 0 and 1 were mixed from one delivery of powder, 2 and 3 from the next, and so "
    "on; number the deliveries from 0. The batteries that it meets will come from **new deliveries**, "
    "which are independent of each other. Nothing drifts over time.",
    "mixers": "Seven mixers, numbered 0 to 6, took turns: batch 0 came from mixer 0, batch 1 from mixer "
    "1, and batch 7 from mixer 0 again. The batteries that it meets will come from **new mixers**, "
    "which are independent of each other. Nothing drifts over time.",
}
IN_TIME = {
    "shipping": "those that are back by day 10, that day included",
    "hurried": "those that are back by day 10, and the slowest one, which now takes 5 days",
    "fifth": "the five that come back soonest, and any other that is back on the same day as the "
    "fifth",
}
SPLITS = {
    "batches": "`cl.GroupKFold(5, seed=0)`, grouped by `batch`",
    "same": "`cl.KFold(5, seed=0)`, since no batch will be new",
    "deliveries": "`cl.GroupKFold(5, seed=0)`, grouped by delivery, which is `batch // 2`",
    "mixers": "`cl.GroupKFold(5, seed=0)`, grouped by mixer, which is `batch % 7`",
}


class Form(Choices):
    deadline: str = "shipping"
    future: str = "batches"


FORMS = [
    Form(deadline=deadline, future=future)
    for deadline in ("hurried", "fifth")
    for future in ("same", "deliveries", "mixers")
]


def question(form: Form) -> str:
    tie = " The columns earn their point only if the RMSE is right too." if form.private else ""
    return f"""
## Task 4: score it as it will be used (3 points)

A battery's `life` is the number of charge cycles that it survives, which takes months to find out. The
factory has a record of 120 batteries.

- `log` is a dictionary of seven measurements, each an array with a value for every battery.
- `known_on_day` gives, for each measurement, how many days after a battery is made its value comes back
  from the laboratory. Print it.
- `batch` gives the batch of paste that each battery was made from.

A linear model is to predict each battery's life {DEADLINES[form.deadline]}. {FUTURES[form.future]}

Estimate how well `cl.Linear()` will do this job, given every measurement that it can use and no other
predictor. Use five folds, from whichever of `cl.KFold(5, seed=0)` and `cl.GroupKFold(5, seed=0)` suits
the job. Set `shipping` to a dictionary with three keys:

| Key | Value |
|---|---|
| `"columns"` | a list of the names of the measurements that you used, in any order |
| `"rmse"` | the model's cross-validated RMSE, in cycles, pooled over all the rows |
| `"baseline_rmse"` | the same, on the same folds, for predicting the training rows' mean life |

`np.column_stack` joins a list of arrays into a table with one column for each.{tie}
"""


def solution(form: Form, log: Any, known_on_day: Any, batch: Any, life: Any) -> Any:
    if form.deadline == "hurried":
        slowest = max(known_on_day.values())
        in_time = [name for name, day in known_on_day.items() if day <= 10 or day == slowest]
    elif form.deadline == "fifth":
        last_day = sorted(known_on_day.values())[4]
        in_time = [name for name, day in known_on_day.items() if day <= last_day]
    else:
        in_time = [name for name, day in known_on_day.items() if day <= 10]
    table = np.column_stack([log[name] for name in in_time])
    if form.future == "same":
        splits = list(cl.KFold(5, seed=0).split(table))
    elif form.future == "deliveries":
        splits = list(cl.GroupKFold(5, seed=0).split(table, groups=batch // 2))
    elif form.future == "mixers":
        splits = list(cl.GroupKFold(5, seed=0).split(table, groups=batch % 7))
    else:
        splits = list(cl.GroupKFold(5, seed=0).split(table, groups=batch))
    return {
        "columns": in_time,
        "rmse": cl.cross_validate(cl.Linear(), table, life, splits).rmse,
        "baseline_rmse": cl.cross_validate(cl.Polynomial(0), table[:, 0], life, splits).rmse,
    }


def visible(form: Form) -> Task:
    return Task("shipping", points=3, form={"columns": list, "rmse": float, "baseline_rmse": float})


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.data.variants import a4
    from course_lib.teaching.plain import part

    log, batch, life, days = a4.telling_life_log(student_id)
    if form.deadline == "hurried":
        days = {name: day if day < max(days.values()) else 5 for name, day in days.items()}
    deadline = np.partition(list(days.values()), 4)[4] if form.deadline == "fifth" else 10
    shuffled_folds = list(cl.KFold(5).split(life))

    def grouped_by(groups: Any) -> Any:
        return list(cl.GroupKFold(5).split(life, life, groups))

    if form.future == "same":
        suitable, unsuitable = shuffled_folds, grouped_by(batch)
    elif form.future == "deliveries":
        suitable, unsuitable = grouped_by(batch // 2), shuffled_folds
    elif form.future == "mixers":
        suitable, unsuitable = grouped_by(batch % 7), shuffled_folds
    else:
        suitable, unsuitable = grouped_by(batch), shuffled_folds

    def known_by(last_day: Any) -> Any:
        names = [name for name in log if days[name] <= last_day]
        return names, np.transpose([log[name] for name in names])

    def scored(last_day: Any, splits: Any) -> Any:
        names, table = known_by(last_day)
        model = cl.cross_validate(cl.Linear(), table, life, splits)
        misses = np.concatenate([life[out] - life[train].mean() for train, out in splits])
        return {"columns": names, "rmse": model.rmse, "baseline_rmse": np.mean(misses**2) ** 0.5}

    def reference() -> Any:
        return scored(deadline, suitable)

    def late_columns() -> Any:
        return scored(np.inf, suitable)

    def baseline_not_held_out() -> Any:
        return reference() | {"baseline_rmse": life.std()}

    section = "Lesson 11: The same patient on both sides"
    if form.future == "same":

        def held_out_batches() -> Any:
            return scored(deadline, unsuitable)

        message = "This holds out whole batches, but in use every batch is one that it has seen."
        others = [cl.Mistake(held_out_batches, message)]
    else:

        def shuffled() -> Any:
            return scored(deadline, unsuitable)

        def both_leaks() -> Any:
            return scored(np.inf, unsuitable)

        others = [
            cl.Mistake(
                shuffled,
                f"Shuffled folds put batteries of one batch on both sides. In use all {form.future} "
                f"are new, so hold out whole {form.future}.",
                section=section,
            ),
            cl.Mistake(
                both_leaks,
                "There are two leaks: some measurements come back too late for the prediction, "
                "and shuffled folds put batteries of one batch on both sides.",
            ),
        ]
    if form.future in ("deliveries", "mixers"):

        def groups_too_small() -> Any:
            return scored(deadline, grouped_by(batch))

        message = f"This holds out batches, but in use whole {form.future} are new."
        others.append(cl.Mistake(groups_too_small, message, section=section, credit=1 / 3))

    def by_part(result: Any) -> Any:
        columns, rmse, baseline = (
            part(result, key) for key in ("columns", "rmse", "baseline_rmse")
        )
        if isinstance(columns, list):
            columns = sorted(str(name).lower() for name in columns)
        if form.private:
            return {
                "columns and rmse together": [columns, rmse],
                "rmse": rmse,
                "baseline_rmse": baseline,
            }
        return {"columns": columns, "rmse": rmse, "baseline_rmse": baseline}

    def working() -> Any:
        (_, table), (train, out) = known_by(deadline), suitable[0]
        model = cl.Linear().fit(table[train], life[train])
        return {
            "columns in the table of predictors": table.shape[1],
            "sum of its first row": table[0].sum(),
            "test rows in each fold": [len(held) for _, held in suitable],
            "the first fold's three lowest test row numbers": np.sort(out)[:3],
            "the model's prediction for the lowest of them": model.predict(table)[out.min()],
            "the baseline's": life[train].mean(),
        }

    return cl.Exercise(
        name="shipping",
        reference=reference,
        exact=True,
        working=working,
        properties=by_part,
        section="Lesson 11: Split as you will deploy",
        clues={
            "columns and rmse together": "This point needs the RMSE, and the "
            f"measurements that can be used: {IN_TIME[form.deadline]}.",
            "columns": f"The measurements that can be used are {IN_TIME[form.deadline]}.",
            "rmse": "It should be the root of the pooled MSE of `cl.Linear()`, on the "
            "measurements that are back in time and no other column. The folds should be "
            f"{SPLITS[form.future]}.",
            "baseline_rmse": "Each fold should be predicted by the mean life of the other four, "
            "and the squared errors pooled before the root. The folds should be "
            f"{SPLITS[form.future]}.",
        },
        mistakes=[
            cl.Mistake(
                late_columns,
                "Some of these measurements come back too late for the prediction.",
                section="Lesson 11: A column that knows the answer",
            ),
            cl.Mistake(
                baseline_not_held_out,
                "The baseline's RMSE matches the SD of `life`, which scores a mean on the rows "
                "that gave it. Cross-validate the baseline on the same folds as the model, and "
                "pool its errors.",
            ),
            *others,
        ],
    )
