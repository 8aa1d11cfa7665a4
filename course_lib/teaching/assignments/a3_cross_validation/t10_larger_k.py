"""What the number of folds does and does not change. The forms differ in the manager's claims."""

from course_lib.teaching.assignments.family import Choices, Written

# Each claim, the reply to it, and what earns its point.
CLAIMS = {
    "better model": (
        "Please redo it with leave-one-out. Sixty folds will give\n"
        "us a more accurate model than ten did.",
        """\
The model will not change: with the degree settled, we fit it to all 60 trips
whatever K is, and the fits to the folds only serve to estimate its error. Leave-one-out changes that
estimate a little, since each of its fits has 59 rows instead of 54.""",
        "K changes the estimate and not the final model, which is refitted to all the rows.",
    ),
    "exact": (
        "And as nothing in it is random, we will know that model's true\nerror exactly.",
        """\
It does remove the luck of the
split, but not the luck of which 60 trips were logged. Another 60 trips would give a different number,
so it is still an estimate, and may lie well above or below the true error.""",
        "leave-one-out is repeatable but still depends on the particular rows, so it is not the "
        'true\nerror. "It is too slow" earns nothing: least squares needs only one fit.',
    ),
    "best fold": (
        "Of your ten fitted models, send me the one with the lowest error on its fold, since it "
        "has proved itself the best.",
        "That fold's error is lowest mostly because its six trips were easy, not because its "
        "model is better. The ten fits only estimate the error; we hand over a fit to all 60 trips.",
        "a fold's error is mostly the luck of its rows, and the final model is refitted to all rows.",
    ),
    "two folds": (
        "Next time use two folds: every trip is still tested once, so the estimate will be "
        "just as fair to the final model.",
        "With two folds each fit has 30 trips, where the final model has 60. Fits to fewer rows "
        "predict worse, so the estimate would tend to be too high.",
        "two folds train on half the rows, so the estimate tends to be too high.",
    ),
    "many seeds": (
        "And average the estimate over a thousand seeds, so that no luck is left in it.",
        "Averaging over seeds removes the luck of the split, but every seed reuses the same 60 "
        "trips. Another 60 would give another number, so it remains an estimate.",
        "repeating removes the luck of the split, but not that of the sample.",
    ),
    "training error": (
        "And quote the final model's error on all 60 trips, since that is the model we will use.",
        "The final model was fitted to those very trips, so its error on them is a training "
        "error and tends to be too low. The cross-validated error is the one to quote.",
        "that is a training error, which is optimistic; quote the cross-validated one.",
    ),
}


class Form(Choices):
    first: str = "better model"
    second: str = "exact"


FORMS = [
    Form(first=first, second=second)
    for first in ("best fold", "two folds")
    for second in ("many seeds", "training error")
]


def written(form: Form) -> Written:
    claims, replies, points = zip(CLAIMS[form.first], CLAIMS[form.second], strict=True)
    return Written(
        name="larger_k",
        points=2,
        question=f"""
### Task 10: answer the manager (2 points, written)

The degree is settled. Your manager writes: "{" ".join(claims)}"

Reply to each of the two claims, in four or five sentences altogether.
""",
        answer=" ".join(replies),
        rubric="\n".join(f"1 point: {point}" for point in points),
    )
