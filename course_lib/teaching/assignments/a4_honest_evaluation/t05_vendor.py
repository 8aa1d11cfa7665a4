"""A paired comparison on clustered rows. The forms differ in what a miss costs."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

LOSSES = {
    "squared": "",
    "percent": "the size of the miss, as a **percentage** of the battery's real life",
    "warranty": "the cycles by which the prediction **exceeds** the real life, or 0 if it does not",
    "beyond": "the cycles by which the size of the miss **exceeds 25**, or 0 if it does not",
    "lopsided": "the size of the miss, in cycles, but **doubled** if the prediction is too low",
}


class Form(Choices):
    loss: str = "squared"


FORMS = [Form(loss=loss) for loss in LOSSES if loss != "squared"]


def question(form: Form) -> str:
    if form.private:
        loss = f"\n\nHere a battery's loss is not its squared error. It is {LOSSES[form.loss]}."
        gain = "mean loss minus the new model's"
    else:
        loss, gain = "", "MSE minus the new model's, in cycles²"
    return f"""
## Task 5: is the new model better? (3 points)

A vendor offers a new model of battery life. It and the factory's old model, both already fitted, have
predicted 240 test batteries. The real lives are in `trial_life`, and the predictions in `old_prediction`
and `new_prediction`. The batteries come from 40 independent lots of six, given by `lot`. When a model
misjudges a lot, it tends to misjudge all six of its batteries.{loss}

Make a paired comparison that counts the evidence properly. Take any SD with `ddof=1`. Nothing is
refitted, so there is no widening for folds. Set `vendor` to a dictionary with three keys:

| Key | Value |
|---|---|
| `"gain"` | the old model's {gain} |
| `"interval"` | a list `[low, high]`: the gain, minus and plus two standard errors |
| `"better"` | `"old"`, `"new"` or `"cannot tell"`, going by that interval |

The verdict earns its point only if the interval is right too.
"""


def solution(
    form: Form, lot: Any, trial_life: Any, old_prediction: Any, new_prediction: Any
) -> Any:
    def loss(prediction: Any) -> Any:
        miss = trial_life - prediction
        if form.loss == "percent":
            return 100 * np.abs(miss) / trial_life
        if form.loss == "warranty":
            return np.maximum(-miss, 0)
        if form.loss == "beyond":
            return np.maximum(np.abs(miss) - 25, 0)
        if form.loss == "lopsided":
            return np.where(miss > 0, 2 * miss, -miss)
        return miss**2

    gains = loss(old_prediction) - loss(new_prediction)
    lot_gains = np.array([gains[lot == label].mean() for label in np.unique(lot)])
    margin = 2 * lot_gains.std(ddof=1) / np.sqrt(len(lot_gains))
    low, high = gains.mean() - margin, gains.mean() + margin
    return {
        "gain": gains.mean(),
        "interval": [low, high],
        "better": "new" if low > 0 else "old" if high < 0 else "cannot tell",
    }


def visible(form: Form) -> Task:
    return Task(
        "vendor",
        points=3,
        form={"gain": float, "interval": list, "better": ("old", "new", "cannot tell")},
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.data.variants import a4
    from course_lib.teaching.plain import part

    lot, life, *predictions = a4.telling_vendor_trial(student_id)
    over = np.array(predictions) - life
    if form.loss == "percent":
        losses = abs(over / life) * 100
    elif form.loss == "warranty":
        losses = over.clip(min=0)
    elif form.loss == "beyond":
        losses = abs(over).clip(min=25) - 25
    elif form.loss == "lopsided":
        losses = abs(over) * (1 + (over < 0))
    else:
        losses = over * over
    # One row for each lot, and one column for each of its batteries.
    old, new = losses[:, np.argsort(lot)].reshape(2, 40, 6)
    gain, by_lot = (old - new).mean(), (old - new).mean(axis=1)

    def variance_of_mean(values: Any) -> Any:
        return values.var(ddof=1) / values.size

    def report(gain: Any, variance: Any) -> Any:
        margin = 2 * variance**0.5
        better = "cannot tell" if abs(gain) <= margin else "new" if gain > 0 else "old"
        return {"gain": gain, "interval": [gain - margin, gain + margin], "better": better}

    def reference() -> Any:
        return report(gain, variance_of_mean(by_lot))

    def batteries_as_independent() -> Any:
        return report(gain, variance_of_mean(old - new))

    def unpaired() -> Any:
        return report(gain, variance_of_mean(old.mean(axis=1)) + variance_of_mean(new.mean(axis=1)))

    def divided_by_batteries() -> Any:
        return report(gain, by_lot.var(ddof=1) / old.size)

    def no_ddof() -> Any:
        return report(gain, by_lot.var() / 40)

    def new_minus_old() -> Any:
        return report(-gain, variance_of_mean(by_lot)) | {"better": reference()["better"]}

    def went_by_the_sign() -> Any:
        return reference() | {"better": "new" if gain > 0 else "old"}

    def by_part(result: Any) -> Any:
        # A verdict is easy to guess, so it counts only with the interval behind it.
        gain, ends, better = (part(result, key) for key in ("gain", "interval", "better"))
        return {"gain": gain, "interval": ends, "interval and verdict together": [ends, better]}

    return cl.Exercise(
        name="vendor",
        reference=reference,
        properties=by_part,
        section="Lesson 12: Compare row by row",
        clues={
            "": "Subtract the losses battery by battery. Then ask what is independent.",
        },
        mistakes=[
            cl.Mistake(
                batteries_as_independent,
                "This counts every battery as separate evidence, though those of a lot go "
                "together. Average the differences within each lot first.",
            ),
            cl.Mistake(
                unpaired,
                "This combines a separate standard error for each model. Subtract their losses "
                "first, and take the standard error of the differences.",
            ),
            cl.Mistake(
                divided_by_batteries,
                "The SD is of the lots' means, so divide by the root of the number of lots.",
                credit=0.5,
            ),
            cl.Mistake(no_ddof, "The interval is a little narrow: use `ddof=1`.", credit=0.85),
            cl.Mistake(new_minus_old, "The sign is reversed: take old minus new.", credit=0.75),
            cl.Mistake(
                went_by_the_sign,
                "The numbers are right, but the interval includes zero, so it names no winner.",
            ),
        ],
    )
