"""The noise floor. The forms differ in what the manager offers to pay for."""

from course_lib.teaching.assignments.family import Choices, Written

# The offer, what it can do, and what earns the first point.
OFFERS = {
    "rows": (
        "ten\ntimes as many rows, with the same columns",
        "More rows reduce the model's variance, and allow a more flexible model with less bias",
        "more rows shrink",
    ),
    "model": (
        "a\nconsultant's far more flexible model, with the same columns",
        "A more flexible model can remove bias, if there are rows enough to hold its variance down",
        "a better model shrinks",
    ),
    "ensemble": (
        "an\naverage of a thousand different models, with the same columns",
        "Averaging cancels the errors that the models do not share, but all of them miss the noise",
        "averaging shrinks",
    ),
    "gaps": (
        "a\nclerk to make sure that no predictor is ever left blank again",
        "A filled gap is only a guess, and recording every predictor removes the error of guessing",
        "complete records shrink",
    ),
    "tuning": (
        "a\nsearch through ten thousand settings of your model, by cross-validation",
        "Better settings can strike a better balance of bias and variance, though the winner's "
        "own score will flatter it",
        "tuning shrinks",
    ),
}


class Form(Choices):
    offer: str = "rows"


FORMS = [Form(offer=offer) for offer in OFFERS if offer != "rows"]


def written(form: Form) -> Written:
    offer, effect, shrinks = OFFERS[form.offer]
    return Written(
        name="more_rows",
        points=2,
        question=f"""
### Task 6: what would help? (2 points, written)

Suppose that your model's RMSE at new sites is 18 minutes. The manager wants 10, and offers to pay for {offer}.

In three or four sentences, say how much that could achieve at best, and why. Then suggest something that
could take the error lower than that.
""",
        answer=f"""
{effect}. So
the RMSE could fall from 18 towards 15. It cannot be expected to go below 15, because that is the noise
floor: the variation between sites and visits that these columns say nothing about. To reach 10, the firm
needs new information that is available when quoting. It might survey how cluttered each site is, or time
trial visits. Those reveal only the site's share of the noise, an SD of 12 beside each visit's own 9: at best
one trial would bring the RMSE to about 11.5, and it would take four to reach 10.
""",
        rubric=f"""
1 point: at best about 15, because {shrinks} only the reducible error and not the noise
floor. 1 point: proposes a new predictor that is known when quoting, or trial visits; no figure is needed. A more flexible model
on the same columns, or using wages, earns nothing for this point.
""",
    )
