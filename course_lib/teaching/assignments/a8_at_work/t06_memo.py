"""The memo. The forms differ in what the manager has misunderstood."""

from course_lib.teaching.assignments.family import Choices, Written

# Her remark, the reply, and what the last point needs.
REMARKS = {
    "accuracy": (
        "Your rule is less accurate than one that cuts at 0.5, so it must be worse",
        "Accuracy counts a wasted call and a failure alike, and they do not cost the same.",
        "says that accuracy ignores the unequal costs",
    ),
    "auc": (
        "Another model has a higher AUC, so we can put its probabilities into your rule",
        "AUC judges only the order of the parcels. The rule needs probabilities that are right in "
        "size, so I would check the rival's calibration and cost first.",
        "says that AUC judges order and not calibration",
    ),
    "balance": (
        "Failures are rare, so you should have copied those rows until the classes were equal",
        "Copying failures would raise every probability and cause wasted calls. The threshold "
        "already allows for their cost.",
        "says that rebalancing spoils the probabilities, and that the threshold does the job",
    ),
    "tuning": (
        "Try every threshold on the test rows, and report the lowest cost",
        "That would make the test rows part of the choice, so their cost would be optimistic. "
        "The threshold follows from the costs.",
        "says that a threshold chosen on the test rows makes their cost optimistic",
    ),
    "prices": (
        "If calls cost more next year, you will have to fit a new model",
        "The probabilities do not depend on the price of a call. Only the threshold would rise.",
        "says that the model stays and the threshold rises",
    ),
}


class Form(Choices):
    remark: str = "accuracy"


FORMS = [Form(remark=remark) for remark in REMARKS if remark != "accuracy"]


def written(form: Form) -> Written:
    remark, reply, point = REMARKS[form.remark]
    return Written(
        name="memo",
        points=2,
        question=f"""
### Task 6: a memo to the manager (2 points, written)

In at most 120 words, tell the manager what your rule would cost per parcel **at your own depot**, with task 5's
costs. Use your own numbers from `log`. Say which rows you measured it on, and what the baseline costs there. If you
skipped task 5, report on any model.

Then answer her remark: "{remark}."
""",
        answer=f"""
(Numbers vary with the log and the costs.) I left out `visits`, which is known only afterwards.
I set aside a quarter of the parcels, and chose boosted trees by cross-validation on the rest. The threshold
comes from the costs. On the parcels set aside, the rule cost about £1.05 each, give or take £0.10,
against about £1.40 for the baseline. {reply}
""",
        rubric=f"""
1 point: a cost per parcel beside the baseline's, from rows that helped neither to fit nor to
choose. A cost below £0.60 signals that `visits` was used, and loses this point. 1 point: {point}.
""",
    )
