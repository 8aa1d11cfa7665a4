"""What a coefficient does not show. The forms differ in the two claims that are made of it."""

from course_lib.teaching.assignments.family import Choices, Written


class Form(Choices):
    finding: str = """\
Suppose that the coefficient of `garden` is £150 a month, and is statistically significant. An agent tells a landlord:"""
    claims: str = """\
It's significant, so our model's rent for your flat will be accurate. And it proves that if you turn the car park into a garden, the rent will go up by £150."""
    answer: str = """
Significance says only that a coefficient this large would be surprising if its true value were zero. Predictions can still miss widely because of noise, so to judge accuracy I would look at the error on held-out flats, compared with the baseline's. The coefficient compares flats that have gardens with flats that do not, at the same area, distance and age. Those may differ in other ways too, such as being on quieter streets, so it does not prove what building a garden would cause.
"""
    rubric: str = """
1 point: significance is about whether a coefficient could be luck, and accuracy is judged by the error on held-out rows (half a point for either alone). 1 point: the coefficient shows an association and need not be a cause, with a reason such as something else that goes with gardens (half a point without a reason).
"""


CAUSE_POINT = (
    "1 point: the coefficient shows an association and need not be a cause, with a reason such "
    "as something else that goes with the predictor (half a point without a reason)."
)
FORMS = [
    Form(
        finding="Suppose that the coefficient of `age` is −£2 a year, and is not statistically "
        "significant. That of one rating, for light, is £40 a point. An agent tells a landlord:",
        claims="Age isn't significant, so a flat's age tells you nothing about its rent. And the "
        "model proves that brighter lamps, worth one more point, will put your rent up by £40.",
        answer="Not significant means only that these rows cannot rule out a coefficient of zero, "
        "with the other predictors held fixed. There may be too few rows, or age may overlap with "
        "distance, so I would look at the coefficient's range, or at age alone against the "
        "baseline on held-out flats. The £40 compares flats that differ in light. They may differ "
        "in other ways too, such as floor or view, so it does not prove what lamps would cause.",
        rubric="1 point: not significant does not mean unrelated, and a way to look further (half "
        f"a point for either alone). {CAUSE_POINT}",
    ),
    Form(
        finding="Suppose that a model has an R² of 0.93 on its training rows, and that the "
        "coefficient of one rating, for quiet, is £45 a point. An agent tells a landlord:",
        claims="With that R², our model's rent for your flat will be accurate. And it proves that "
        "double glazing, worth two more points, will put your rent up by £90.",
        answer="That R² describes the rows that the model was fitted to, and even useless "
        "predictors raise it. To judge accuracy I would look at the error in pounds on held-out "
        "flats, compared with the baseline's. The £45 compares quiet flats with noisy ones. They "
        "may differ in other ways too, such as the street, so it does not prove what glazing "
        "would cause.",
        rubric="1 point: training R² measures fit, and accuracy is judged by the error on held-out "
        f"rows (half a point for either alone). {CAUSE_POINT}",
    ),
    Form(
        finding="Suppose that the coefficient of `garden` is £150, and that of `area` is £11. An "
        "agent tells a landlord:",
        claims="So gardens account for far more of the differences in rent than area does. And it "
        "proves that if you take in 10 m² of the landing, the rent will go up by £110.",
        answer="The two coefficients are for one unit each, and one square metre is a far smaller "
        "step than a garden. To compare them I would multiply each by its predictor's SD. The £11 "
        "compares larger flats with smaller ones. They may differ in other ways too, such as "
        "having more bedrooms, so it does not prove what adding a landing would cause.",
        rubric="1 point: raw coefficients depend on units, and standardised ones can be compared "
        f"(half a point for either alone). {CAUSE_POINT}",
    ),
]


def written(form: Form) -> Written:
    return Written(
        name="causes",
        points=2,
        question=f"""
## Task 5: a promise to a landlord (2 points, written)

{form.finding}

> "{form.claims}"

In three or four sentences, say why neither claim follows, and what you would look at to judge the first.
""",
        answer=form.answer,
        rubric=form.rubric,
    )
