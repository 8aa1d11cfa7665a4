"""A training error below the noise floor. The forms differ in what is for sale, and its defence."""

from course_lib.teaching.assignments.family import Choices, Written


class Form(Choices):
    seller: str = "sensor salesman"
    model: str = "A salesman fitted a linear model to 40 tiles, using hours and the readings of his 30 new kiln sensors. Tiles\nfired in *identical* conditions, with the same sensor readings, are known to vary in strength with an SD of\n2 MPa."
    pitch: str = """\
With hours alone, RMSE on these 40 tiles is 2.2 MPa. With my sensors it is 1.0. Remove any one sensor and
> it goes up, so even Ockham would keep all thirty."""
    goods: str = "the sensors"
    rival: str = "hours alone"
    flaw: str = "they fall whenever a predictor is added, even a column of dice"


NOISE = "Tiles fired for the same time are known to vary in strength with an SD of 2 MPa."
FORMS = [
    Form(
        seller="curve salesman",
        model=f"A salesman fitted a polynomial of degree 22 in hours to 30 tiles. {NOISE}",
        pitch="With your cubic, RMSE on these 30 tiles is 2.2 MPa. With my curve it is 1.0. It uses "
        "just one predictor, as yours does, so even Ockham would call the two equally simple.",
        goods="his curve",
        rival="the cubic",
        flaw="they fall whenever the degree is raised; complexity counts parameters, not columns",
    ),
    Form(
        seller="consultant",
        model="A consultant tried 500 columns of weather records, and fitted a linear model to 20 "
        "tiles with hours and the six columns that lowered its error most. Tiles fired in "
        "*identical* conditions are known to vary in strength with an SD of 2 MPa.",
        pitch="With hours alone, RMSE on these 20 tiles is 2.2 MPa. With my six columns it is 1.0. "
        "I threw away the other 494, so Ockham would be proud of me.",
        goods="the weather records",
        rival="hours alone",
        flaw="they fall whenever a predictor is added, above all one picked for doing so",
    ),
    Form(
        seller="table salesman",
        model="A salesman cut the range of hours into 30 short bands, and predicts the mean "
        f"strength of each band's tiles. He made his table from 40 tiles. {NOISE}",
        pitch="With your cubic, RMSE on these 40 tiles is 2.2 MPa. With my table it is 1.0. And it "
        "has no formula at all, so Ockham would choose it too.",
        goods="his table",
        rival="the cubic",
        flaw="they fall as parameters are added, and each band's mean is a parameter",
    ),
]


def written(form: Form) -> Written:
    return Written(
        name="sensors",
        points=3,
        question=f"""
## Task 3: reply to the {form.seller} (3 points, written)

{form.model} He writes:

> {form.pitch}

In four to six sentences: why is his evidence no reason to buy {form.goods}? What does the figure of 1.0,
beside the SD of 2, tell you about the model and how it will do on new tiles? What comparison would you ask
for, and how would you decide from it?
""",
        answer=f"""
His errors are training errors, and {form.flaw}. So they would look like this even if he had nothing
to offer. No model's true RMSE can be below the noise SD of 2 MPa, so 1.0 means that he has fitted the noise
in these tiles. The model has high variance: on new tiles its RMSE will be above 2, and probably well above
that of {form.rival}. I would fit both models to the same training tiles, and score them on plenty of
held-out tiles. I would keep the simpler one unless his beat it by more than a tolerance, agreed
beforehand, that reflects its cost.
""",
        rubric=f"""
One point each:

- Says that these are training errors, and that {form.flaw}.
- Says that 1.0 is below the noise SD, so the model has fitted noise (overfits, or has high variance) and will
  do worse than that on new tiles.
- Asks for both models' held-out error, and keeps the simpler model unless the gain is large
  enough to matter. Half a point for held-out error with no rule for deciding.
""",
    )
