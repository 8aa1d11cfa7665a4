"""The report. The forms differ in one thing more that the manager wants to know."""

from course_lib.teaching.assignments.family import Choices, Written

# Her question, the reply, and what the last point needs for it.
ASKED = {
    "regulars": (
        "whether your figure also holds for the next visit to a site that the firm already cleans",
        "For sites that we already clean it is on the cautious side, since past visits reveal "
        "their quirks.",
        "says that known sites could be predicted better",
    ),
    "warehouses": (
        "whether your figure also holds for warehouses of 3,000 m²",
        "It says nothing about warehouses of 3,000 m²: no logged site is above 500.",
        "declines to vouch for areas far beyond the log's",
    ),
    "promise": (
        "whether she can promise that no quote will be out by more than your RMSE",
        "That is a typical miss and no limit: about a third of visits are out by more.",
        "says that an RMSE is a typical error and not a limit",
    ),
    "elsewhere": (
        "whether your fitted model can be used as it is in another city",
        "Another city has other rates, so refit and retest the method on its own log.",
        "says that another city needs its own fit and test",
    ),
}


class Form(Choices):
    asked: str = ""


FORMS = [Form(asked=asked) for asked in ASKED]


def written(form: Form) -> Written:
    asked, reply, point = ASKED.get(form.asked, ("", "This holds for sites like those logged.", ""))
    return Written(
        name="report",
        points=3,
        question=f"""
### Task 5: report to the manager (3 points, written)

In at most 150 words, tell the manager how well a model can quote for new sites **in your own city**. Use
your own numbers from `log`. Say which rows and columns you used, how you split them and why, what you
compared, and how large the error is, with its uncertainty and beside the baseline's. If you skipped task 4,
report on any model.{asked and f" End by telling her {asked}."}
""",
        answer=f"""
(Numbers vary with the log.) I dropped about a tenth of the visits, which were cancelled
or untimed, and left out wages, which are known only afterwards, and the site code. Gaps were filled inside
each fold. Quotes are for new sites, so I set aside a fifth of the sites for a final test, and compared the
mean, bagged trees and a line with a level for each hour on the rest, with folds of whole sites. The line
did best. On the test sites its RMSE was about 18 minutes, give or take 3 with each site counted as one
piece of evidence, against about 58 for always quoting the mean. {reply}
""",
        rubric=f"""
1 point: says which rows were dropped, and that wages were left out. 1 point: holds out whole
sites, says why, and keeps choosing apart from the final estimate (locked sites or nested cross-validation).
1 point: an error in minutes with some uncertainty, beside the baseline's{point and f", and {point}"}. Mark the method, not the size of
the error; but an RMSE far below 15 signals a leak or a training error, and loses the last point.
""",
    )
