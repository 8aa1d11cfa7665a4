"""Why training error flatters. The forms differ in the other model that the manager points to."""

from course_lib.teaching.assignments.family import Choices, Written


class Form(Choices):
    evidence: str = """\
Head office fits the same large model to 50,000 flats, and they say that their training and test errors are almost equal."""
    puzzle: str = "why head office finds otherwise"
    whose: str = "head office's"
    contrast: str = """\
Head office has the same 15 parameters for 50,000 rows, so its optimism is about a thousandth of ours and its training error can stand in for its true error."""
    contrast_point: str = 'so it is negligible for head office (half a point for "more data" without that link; the formula is not required)'


FORMS = [
    Form(
        evidence="The branch next door fits a line in area alone to its 48 flats, year after year, "
        "and they say that their training and test errors are close on average.",
        puzzle="why the branch next door finds otherwise",
        whose="that branch's",
        contrast="The line next door has 2 parameters for the same number of rows, so its optimism "
        "is a far smaller share of its error.",
        contrast_point='so it is small for a line (half a point for "a simpler model" without that '
        "link; the formula is not required)",
    ),
    Form(
        evidence="In fact we should copy the new branch. It fits the same model to just 16 "
        "flats, and its training error is almost zero.",
        puzzle="why the new branch's tiny error is no good sign",
        whose="an honest",
        contrast="The new branch has 15 parameters for 16 rows, so its model can follow almost all "
        "of the noise: its optimism is three times ours, and it will predict worse.",
        contrast_point='so it is greater for the new branch (half a point for "too little data" '
        "without that link; the formula is not required)",
    ),
    Form(
        evidence="In fact we should collect 30 more ratings. Another branch did, with the same "
        "number of flats, and its training error fell almost to zero.",
        puzzle="why the other branch's fall is no good sign",
        whose="an honest",
        contrast="The other branch has 45 parameters for 48 rows, so its training error would have "
        "fallen even with useless ratings, and its optimism is three times ours.",
        contrast_point='so it is greater for the other branch (half a point for "too complex" '
        "without that link; the formula is not required)",
    ),
]


def written(form: Form) -> Written:
    model = (
        "the training error of a model with 14 predictors, fitted to your 48 flats,"
        if form.private
        else "your large model's training error"
    )
    return Written(
        name="flattery",
        points=3,
        question=f"""
## Task 8: a note to the manager (3 points, written)

The manager objects:

> "Next month's flats will be just like these, so the training error is the error we'll get. Holding flats back is a waste. {form.evidence}"

Reply in four to six sentences. Explain why {model} is likely to be too low even if nothing changes, and {form.puzzle}. Then give one situation in which even {form.whose} test error would mislead.
""",
        answer=f"""
Our parameters were chosen to make the misses on these 48 flats small, so they have partly adapted to these flats' noise. Next month's flats will have the same pattern but new noise, so that part of the fit will not carry over. The shortfall is about 2σ²p/n, and with 15 parameters for 48 rows it is large. {form.contrast} Even a test error would mislead if new flats came from a different source, for instance after a jump in rents or in a city that is not in the data.
""",
        rubric=f"""
1 point: the fit adapts to the noise in its own rows, which new rows do not share (none for "the future is different" or "it has not seen them" alone). 1 point: optimism depends on parameters relative to rows, {form.contrast_point}. 1 point: a concrete case in which new rows come from another source than the test rows.
""",
    )
