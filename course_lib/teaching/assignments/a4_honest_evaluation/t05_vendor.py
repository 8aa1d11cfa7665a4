"""A paired comparison on clustered rows. The forms differ in what a miss costs."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

LOSSES = {
    "squared": "its squared error",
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

A rival vendor's model has predicted the same batteries, in `rival_prediction`.

Compare each vendor's model with the old one, by a paired comparison that counts the evidence properly.
Take any SD with `ddof=1`. Nothing is
refitted, so there is no widening for folds. Set `vendor` to a dictionary with four keys:

| Key | Value |
|---|---|
| `"gain"` | the old model's {gain} |
| `"interval"` | a list `[low, high]`: the gain, minus and plus two standard errors |
| `"better"` | `"old"`, `"new"` or `"cannot tell"`, going by that interval |
| `"rival"` | `"old"`, `"rival"` or `"cannot tell"`, going by the same kind of interval for the rival's model |

The two verdicts earn one point together, and only if the interval is right too.
"""


def solution(
    form: Form,
    lot: Any,
    trial_life: Any,
    old_prediction: Any,
    new_prediction: Any,
    rival_prediction: Any,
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

    def compared(prediction: Any, name: str) -> Any:
        gains = loss(old_prediction) - loss(prediction)
        lot_gains = np.array([gains[lot == label].mean() for label in np.unique(lot)])
        margin = 2 * lot_gains.std(ddof=1) / np.sqrt(len(lot_gains))
        low, high = gains.mean() - margin, gains.mean() + margin
        better = name if low > 0 else "old" if high < 0 else "cannot tell"
        return {"gain": gains.mean(), "interval": [low, high], "better": better}

    rival = compared(rival_prediction, "rival")["better"]
    return compared(new_prediction, "new") | {"rival": rival}


def visible(form: Form) -> Task:
    return Task(
        "vendor",
        points=3,
        form={
            "gain": float,
            "interval": list,
            "better": ("old", "new", "cannot tell"),
            "rival": ("old", "rival", "cannot tell"),
        },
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
    old, *offers = losses[:, np.argsort(lot)].reshape(3, 40, 6)

    def variance_of_mean(values: Any) -> Any:
        return values.var(ddof=1) / values.size

    def verdict(gain: Any, margin: Any, name: str) -> Any:
        return "cannot tell" if abs(gain) <= margin else name if gain > 0 else "old"

    def report(variance: Any) -> Any:
        gain, rival_gain = ((old - offer).mean() for offer in offers)
        margin, rival_margin = (2 * variance(offer) ** 0.5 for offer in offers)
        return {
            "gain": gain,
            "interval": [gain - margin, gain + margin],
            "better": verdict(gain, margin, "new"),
            "rival": verdict(rival_gain, rival_margin, "rival"),
        }

    def reference() -> Any:
        return report(lambda new: variance_of_mean((old - new).mean(axis=1)))

    def batteries_as_independent() -> Any:
        return report(lambda new: variance_of_mean(old - new))

    def unpaired() -> Any:
        return report(lambda new: sum(variance_of_mean(each.mean(axis=1)) for each in (old, new)))

    def divided_by_batteries() -> Any:
        return report(lambda new: (old - new).mean(axis=1).var(ddof=1) / old.size)

    def no_ddof() -> Any:
        return report(lambda new: (old - new).mean(axis=1).var() / 40)

    def new_minus_old() -> Any:
        right = reference()
        return right | {
            "gain": -right["gain"],
            "interval": [-end for end in right["interval"][::-1]],
        }

    def went_by_the_sign() -> Any:
        signs = report(lambda new: 0)
        return reference() | {"better": signs["better"], "rival": signs["rival"]}

    def never_decided() -> Any:
        return reference() | {"better": "cannot tell", "rival": "cannot tell"}

    def by_part(result: Any) -> Any:
        # Verdicts are easy to guess, so they count only with the interval behind them.
        gain, ends, *verdicts = (
            part(result, key) for key in ("gain", "interval", "better", "rival")
        )
        return {"gain": gain, "interval": ends, "interval and verdicts together": [ends, *verdicts]}

    def working() -> Any:
        # The SD of all the lots would give the interval away, so five of them show the method.
        new, rival = ((old - offer).mean(axis=1)[:5] for offer in offers)
        return {
            "the old model's losses on rows 0 to 3": losses[0, :4],
            "its mean loss": old.mean(),
            "mean of old minus new in each of the five lowest-numbered lots": new,
            "as a trial, the standard error from those five alone": variance_of_mean(new) ** 0.5,
            "mean of old minus rival in the same lots": rival,
        }

    return cl.Exercise(
        name="vendor",
        reference=reference,
        exact=True,
        working=working,
        properties=by_part,
        section="Lesson 12: Compare row by row",
        clues={
            "gain": "It should be the mean, over all 240 batteries, of the old model's loss "
            "minus the new model's. A battery's loss is "
            f"{LOSSES[form.loss]}.",
            "interval": "It should be the gain, minus and plus exactly 2 standard errors, so it "
            "needs the right losses first. The standard error should be the SD of the 40 lots' "
            "mean differences, with `ddof=1`, over √40.",
            "interval and verdicts together": "This point needs the interval, and the "
            "verdicts on the new model and the rival. Each goes by its own interval for "
            "old minus that model: wholly above 0 favours the vendor, wholly below 0 the old "
            "model, and otherwise you cannot tell.",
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
            cl.Mistake(
                no_ddof,
                "The interval is a little narrow. Take the SD of the lots' means with `ddof=1`, "
                "and go exactly 2 standard errors each way.",
                credit=0.85,
            ),
            cl.Mistake(new_minus_old, "The sign is reversed: take old minus new.", credit=0.75),
            cl.Mistake(
                went_by_the_sign,
                "The numbers are right, but one model's interval includes zero, so it names no winner.",
            ),
            cl.Mistake(
                never_decided,
                "The numbers are right, but one model's interval is clear of zero, so it names a winner.",
            ),
        ],
    )
