"""Life after deployment. The forms differ in what the manager concludes."""

from course_lib.teaching.assignments.family import Choices, Written

# What she says, why it does not follow, and what to do.
CLAIMS = {
    "quiet": (
        "Every column has the same distribution as last year, so the model is still good.",
        "The link between the columns and failing can change while the columns do not, as when "
        "more people work at home.",
        "Leave a small random share of parcels uncalled, and compare their outcomes with the "
        "model's probabilities each month.",
    ),
    "alarm": (
        "We now have many more parcels for villages, so the model must be broken.",
        "The inputs have shifted, but the link between them and failing may be the same, and the "
        "log had many villages to learn from.",
        "Measure the log loss and calibration on recent parcels that were left uncalled at "
        "random, and refit only if they are worse.",
    ),
    "lever": (
        "`earlier_failures` is an important column. If we erase old failures from the address "
        "book, fewer deliveries will fail.",
        "The column predicts because it shows who is often away. Changing the record changes "
        "nobody's habits, and held-out accuracy says nothing about such an action.",
        "Keep the column. Test any action on a random half of the addresses, and compare.",
    ),
    "feedback": (
        "The parcels with high probabilities hardly ever fail now, so the model is wrong. Refit it "
        "on this month's log.",
        "Those parcels were called, which prevented the failures. A model refitted on them would "
        "learn that risky parcels are safe.",
        "Leave a small random share of parcels uncalled, and test and refit on those.",
    ),
    "old_test": (
        "I ran the model on last year's test rows again and got the same cost, so it is still good.",
        "The same model on the same rows must give the same result. It says nothing about "
        "today's customers, whose habits may have changed.",
        "Score it on recent parcels that were left uncalled at random, month by month.",
    ),
}


class Form(Choices):
    claim: str = "quiet"


FORMS = [Form(claim=claim) for claim in CLAIMS if claim != "quiet"]


def written(form: Form) -> Written:
    claim, flaw, action = CLAIMS[form.claim]
    return Written(
        name="afterwards",
        points=2,
        question=f"""
## A year later

### Task 7: is she right? (2 points, written)

Your rule has been in use for a year, and the firm calls the customers that it picks. The manager says:

> {claim}

In at most 80 words, say whether that follows, and why. Then say what you would measure, and on which parcels.
""",
        answer=f"It does not follow. {flaw} {action}",
        rubric="1 point: says that it does not follow, for the model answer's reason or one as "
        "sound. 1 point: proposes to measure real outcomes on recent parcels, in a way that allows "
        "for the calls or actions that change them. Half of that point if it ignores them.",
    )
