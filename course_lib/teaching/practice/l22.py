"""Lesson 22: reading a deployed model's log, and acting on it."""

from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, decision, find_the_flaw
from course_lib.teaching.practice.writing import between, num, pick


def read_the_alarms(rng: Generator) -> PracticeQuestion | None:
    root, se = pick(rng, [5, 6, 10]), pick(rng, [1, 2, 3])
    mean, distance = between(rng, 40, 80), pick(rng, [1, 2, 4, 5])
    now = mean + pick(rng, [-1, 1]) * distance * se
    tested = 2 * between(rng, 5, 15)
    limit = 1.5 * tested
    recent = tested + between(rng, 0, tested)
    if recent == limit:
        return None
    verdicts = {
        (False, False): "Neither alarm rings.",
        (True, False): "Only the input alarm rings.",
        (False, True): "Only the error alarm rings.",
        (True, True): "Both alarms ring.",
    }
    shifted, worse = distance > 3, recent > limit
    on_inputs = "Check the input alarm: one SE is the SD divided by √n."
    on_errors = "Check the error alarm: compare the month's RMSE with 1.5 times the test RMSE."
    why_not = {
        text: " ".join([on_inputs] * (inputs != shifted) + [on_errors] * (errors != worse))
        for (inputs, errors), text in verdicts.items()
    }
    story = (
        f"This month has {root**2} rows. The input alarm rings if their mean predictor is more "
        "than 3 SE from the training mean. The error alarm rings above 1.5 times the test RMSE."
    )
    table = {
        "Training mean": [mean],
        "Training SD": [se * root],
        "This month's mean": [now],
        "Test RMSE": [tested],
        "This month's RMSE": [recent],
    }
    working = [
        f"SE = {se * root} / {root} = {se}, so the mean has moved by {distance} SE.",
        f"The error limit is {num(limit)}, and {recent} is {'above' if worse else 'below'} it.",
    ]
    return decision(story, "What happens?", verdicts[shifted, worse], why_not, working, table)


def audit_a_deployment(rng: Generator) -> PracticeQuestion:
    return find_the_flaw(
        rng,
        f"A shop has used a model of its sales for {between(rng, 4, 18)} months. These lines are "
        "from its report.",
        [
            Step(
                "“The predictors have not shifted, but we still check the errors.”",
                "“The predictors have not shifted, so the model is as good as before.”",
                "The rule can change while the predictors look the same.",
            ),
            Step(
                "“We watch the RMSE of the last four weeks.”",
                "“To see a change quickly, we watch the RMSE of all the weeks together.”",
                "Many old rows hide a change in a few new ones.",
            ),
            Step(
                "“When the errors jump, we first check the data.”",
                "“When the errors jump, we refit before anyone looks at the data.”",
                "A broken column needs a repair. A refit would learn from the broken values.",
            ),
            Step(
                "“We tested monthly refitting by predicting each month from earlier ones.”",
                "“We tested monthly refitting with shuffled folds of all the months.”",
                "A backtest fits only to rows that were known at the time.",
            ),
            Step(
                "“To learn what a discount does, we gave it on random days.”",
                "“Discounts are an important predictor, so more of them will raise sales.”",
                "A good predictor need not be a cause. An experiment tests the action.",
            ),
        ],
    )


FAMILIES = [read_the_alarms, audit_a_deployment]
