"""Test-data variation taken for variance. The forms differ in whose scores are set side by side."""

from course_lib.teaching.assignments.family import Choices, Written


class Form(Choices):
    scene: str = """\
A finished model is scored each month on 15 new tiles. It is never refitted, nothing about the kiln has changed,
and the noise floor is 4 MPa². Its test MSE was 3.1 in March and 6.2 in April."""
    note: str = """\
In March the model beat the noise floor, and by April it had become twice as bad. It clearly has high variance.
> Let us train it on more tiles, so that the monthly score stops jumping about."""
    reading: str = """\
The model and the kiln are unchanged, so the true error was the same in both months, and it
cannot be below 4. The scores are two noisy estimates of it: March's 15 tiles happened to be easy, and swings of
this size are ordinary with so few."""


FORMS = [
    Form(
        scene="Two inspectors score the same finished model, each on 12 tiles of their own from the "
        "same kiln. The noise floor is 4 MPa². One finds a test MSE of 2.9, and the other 7.0.",
        note="The first inspector gets the model below the noise floor, and the second makes it twice "
        "as bad. A model that jumps about like that has high variance. Let us lower its degree.",
        reading="There is one model and one kiln, so there is one true error, and it cannot be below "
        "4. The scores are two noisy estimates of it, and a gap of this size is ordinary with 12 tiles.",
    ),
    Form(
        scene="A finished model is scored on ten new tiles every day, and is never refitted. Nothing "
        "about the kiln has changed, and the noise floor is 4 MPa². Its best test MSE this year was "
        "1.1, and its worst 13.5.",
        note="So the model can reach 1.1 when it tries, and that is what we should print in the "
        "catalogue. The jumping is just variance, and a bigger training set will cure it.",
        reading="The true error was the same every day, and it cannot be below 4. The two scores are "
        "the luckiest and unluckiest of many noisy estimates, so neither says much about it.",
    ),
    Form(
        scene="A finished model scored a test MSE of 3.0 on 14 tiles. The laboratory was then "
        "repainted, which affects no tile, and the same model scored 6.5 on 14 more. The noise floor "
        "is 4 MPa².",
        note="We had beaten the noise floor, and now the model has gone off. If its score can jump "
        "like that, it has high variance. Let us refit it every week, to keep the score steady.",
        reading="Neither the model nor the tiles' source changed, so nor did the true error, and it "
        "cannot be below 4. The scores are two noisy estimates of it, from only 14 tiles each.",
    ),
]


def written(form: Form) -> Written:
    return Written(
        name="monthly_scores",
        points=2,
        question=f"""
## Task 7: reassure the manager (2 points, written)

{form.scene} The manager writes:

> {form.note}

In three to five sentences: what do the two scores really say about the model's true error? Is the jumping
*variance* in the sense of lesson 05, and what would steady the score?
""",
        answer=f"""
{form.reading} This is test-data variation, not variance, which is how much the predictions
change when the model is refitted to another training set; this model was never refitted. Training it
differently might change the true error, but the score would still jump. To steady it, test more tiles, or
pool several tests.
""",
        rubric="""
One point each:

- Says that the true error did not change (or never beat the floor), and that the scores differ by the luck of a
  small test set.
- Distinguishes this from variance across training sets, and recommends more *test* tiles. Half a point for either
  alone.
""",
    )
