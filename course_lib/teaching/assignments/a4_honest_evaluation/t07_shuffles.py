"""A standard error from scores that share rows. The forms differ in how the rows were reused."""

from course_lib.teaching.assignments.family import Choices, Written


class Form(Choices):
    method: str = """\
I ran 10-fold
> cross-validation with 400 different shuffles, which gave 4,000 fold errors."""
    scores: str = "fold errors"
    reuse: str = "More shuffles average away only the luck of the folds"


FORMS = [
    Form(
        method="I split my 100 batteries at random into 90 for training and 10 for testing, 4,000 "
        "times over, which gave 4,000 test MSEs.",
        scores="test MSEs",
        reuse="More splits average away only the luck of the split",
    ),
    Form(
        method="4,000 times over, I drew batteries from my 100 at random, allowing repeats, fitted "
        "the model to them, and took its MSE on those that were not drawn.",
        scores="MSEs",
        reuse="More draws average away only the luck of the draw",
    ),
    Form(
        method="From my 100 batteries I took 4,000 different pairs. Each pair in turn was left out of "
        "the fit and predicted, which gave 4,000 MSEs.",
        scores="MSEs",
        reuse="More pairs only score each battery many times over",
    ),
]


def written(form: Form) -> Written:
    return Written(
        name="shuffles",
        points=2,
        question=f"""
## Task 7: a very precise number (2 points, written)

> For this study the batteries are independent, and I fixed one linear model in advance. {form.method} Their mean is 900 and
> their SD is 316, so the standard error is 316 / √4000 = 5. The true error of the model that I then
> fitted to all the batteries is therefore 900 ± 10.

The arithmetic is right. In three to five sentences, explain why ± 10 is far too narrow, what the 900
is really an estimate of, and how you would get an interval for that particular fitted model.
""",
        answer=f"""
Dividing by √4000 assumes independent {form.scores}, but all of them reuse the same
batteries, for training and for scoring. {form.reuse}, and the
luck of which batteries were collected remains in full. The 900 estimates the method's expected error,
averaged over training sets like those used, and does not show whether this fit was a lucky or an
unlucky one. To measure this fit, score it on new batteries, and take their MSE plus and minus two standard
errors of their losses.
""",
        rubric=f"""
1 point: the {form.scores} are dependent because they reuse the same batteries, so repeating
cannot remove the uncertainty from the data set. 0.5: the score estimates the method's average error
over training sets. 0.5: fresh test batteries, with an interval from their losses. Widening by 1.45 alone is
not a remedy here.
""",
    )
