"""A test set that was chosen by its errors. The forms differ in how she chose it."""

from course_lib.teaching.assignments.family import Choices, Written


class Form(Choices):
    act: str = """\
She swaps them with two ordinary training rows, "so that the model can
learn from them", refits, and reports the new, much lower test MSE."""
    flaw: str = """\
She chose her test rows after seeing their errors, so they no longer stand for
future trips. Unusual trips will keep happening, but her test now leaves them out, so her MSE will
tend to be too low: the test got easier, whether or not the model got better."""
    first_point: str = """\
the estimate is too low, because test rows picked by their outcome no longer
represent future trips."""


FORMS = [
    Form(
        act='She tries one seed after another until the split "looks typical",\n'
        "with no large test error in it, and reports that split's test MSE.",
        flaw="Each split was random, but she picked among them by their errors, so she kept the "
        "luckiest. Its test rows are easier than future trips, and her MSE will tend to be too low.",
        first_point="the estimate is too low, because the split was picked among many by its error.",
    ),
    Form(
        act='She copies them into the training rows, "so that the model knows\n'
        'such trips", keeps them in the test set too, refits, and reports the new test MSE.',
        flaw="Two of her test rows are now training rows, and the fit is pulled towards them. It "
        "will have no such help on future unusual trips, so her MSE will tend to be too low.",
        first_point="the estimate is too low, because the model is tested on rows it was fitted to.",
    ),
    Form(
        act='"To be on the safe side", she also moves the five training rows with\n'
        "the largest residuals into the test set, refits, and reports the new test MSE.",
        flaw="She chose test rows for their large errors, so her test holds a greater share of "
        "awkward trips than the future will. Her MSE will tend to be too high.",
        first_point="the estimate is too high, because hard rows were picked for the test set.",
    ),
    Form(
        act="She reports the mean of the other trips' squared test errors, with\n"
        'the median squared error in place of those two, "which is more robust".',
        flaw="She replaced two errors because they were large. Future trips will include such "
        "errors, and they weigh heavily in an MSE, so her number will tend to be too low.",
        first_point="the estimate is too low, because real large errors were replaced by small ones.",
    ),
]


def written(form: Form) -> Written:
    return Written(
        name="hand_picking",
        points=2,
        question=f"""
### Task 3: the awkward trips (2 points, written)

One analyst notices that her test MSE comes mostly from two trips with unusually high energy use.
Both were recorded correctly. {form.act}

In three or four sentences, say what is wrong with her number as an estimate of the error on future
trips, and in which direction. Then say what she could properly have done about rare trips.
""",
        answer=f"""
{form.flaw} She should have fixed
the rule for splitting before looking at any errors, for instance by stratifying so that both sides
get their share of unusual trips. Cross-validation, which tests every trip once, would also do.
""",
        rubric=f"""
1 point: {form.first_point} 1 point: a rule fixed in advance, such as stratifying or cross-validation.
Deleting the trips, or trying other seeds until the error looks better, does not earn this point.
""",
    )
