"""Lesson 17: from a file to a choice that can be defended."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, decision, find_the_flaw
from course_lib.teaching.practice.writing import (
    between,
    different,
    line,
    listed,
    num,
    pick,
)


def fill_a_gap(rng: Generator) -> PracticeQuestion:
    known = between(rng, 3, 4)
    values = 10 * different(rng, 3, 16, known + 2)
    training, held_out = values[:known], values[known:]
    side = pick(rng, ["training", "held-out", "held-out"])
    table: dict[str, list[float | str]] = {
        "Training rows": list(training),
        "Held-out rows": list(held_out),
    }
    with_gap = table[f"{side.capitalize()} rows"]
    with_gap.insert(between(rng, 0, len(with_gap)), "gap")
    width = max(map(len, table.values()))
    for cells in table.values():
        cells += [""] * (width - len(cells))
    intercept, slope = pick(rng, [(0, 1), (10 * between(rng, 1, 9), between(rng, 2, 4))])
    story = "The table shows one predictor, x. Gaps are filled with a median, with no leakage."
    ask = f"Which value fills the gap in the {side} rows?"
    median = float(np.median(training))
    working = [
        "The median is learnt like a parameter: from the training rows, for both kinds of row.",
        f"In order, the training values are {listed(np.sort(training))}. "
        f"Their median is {num(median)}.",
    ]
    if intercept:
        story += f" The fit is {line(intercept, slope)}."
        ask = "What does it predict for the row with the gap?"
        working.append(f"The prediction is {intercept} + {slope} × {num(median)}.")
    fills = [
        (
            np.median(values),
            "You took the median of all the rows. The held-out rows must have no part in it.",
        ),
        (
            np.median(held_out),
            "You took the median of the held-out rows. Learn it from the training rows.",
        ),
        (training.mean(), "You took the mean. The median is the middle of the sorted values."),
        (0, "A gap is an unknown value. It is not a zero."),
    ]
    slips = [(intercept + slope * fill, why) for fill, why in fills]
    return PracticeQuestion(story, ask, intercept + slope * median, slips, working, table)


def choose_the_split(rng: Generator) -> PracticeQuestion:
    group, row, target = pick(
        rng,
        [
            ("shop", "sale", "its value"),
            ("patient", "visit", "its length"),
            ("farm", "delivery", "its weight"),
        ],
    )
    at_random, by_group, by_time = (
        "Rows at random.",
        f"All the rows of some {group}s.",
        "The latest rows.",
    )
    uses = {
        at_random: (
            f"to fill in lost records, which are spread at random over the same {group}s and years",
            "only the row",
        ),
        by_group: (f"for other {group}s, in the same years", f"the {group}"),
        by_time: (f"for the same {group}s, next year", "the time"),
    }
    answer = pick(rng, list(uses))
    story = (
        f"A file covers {between(rng, 20, 90)} {group}s over {between(rng, 3, 8)} years, with many "
        f"rows for each. A row is one {row}, and the target is {target}. The model will be used "
        f"{uses[answer][0]}."
    )
    why_not = {
        option: f"That is the test for a use in which {new} is new. What will be new here?"
        for option, (_, new) in uses.items()
    }
    working = [
        f"In this use, {uses[answer][1]} is new.",
        "The test rows should be new to the fit in the same way.",
    ]
    return decision(story, "Which rows should be held out for testing?", answer, why_not, working)


def audit_a_project(rng: Generator) -> PracticeQuestion:
    rows, dropped = 100 * between(rng, 5, 20), between(rng, 60, 150)
    return find_the_flaw(
        rng,
        f"A library predicts its daily loans from a file of {rows} days. On {dropped} of them, the "
        "target is missing.",
        [
            Step(
                f"It drops those {dropped} rows, and says so in the report.",
                f"It gives those {dropped} rows the mean target, and scores them like the others.",
                "An invented target cannot test a prediction. Drop such rows, and count them.",
            ),
            Step(
                "It sets the test rows aside, and then studies figures of the other rows.",
                "It studies figures of all the rows to pick predictors, "
                "and then sets test rows aside.",
                "What you see in the data shapes your choices. Set the test rows aside first.",
            ),
            Step(
                "It chooses among three candidates by validation, and tests only the chosen one.",
                "It tests three candidates on the test rows, and reports the best of them.",
                "Rows that chose a model cannot measure it fairly. Test once.",
            ),
            Step(
                "The model does not beat the baseline. It reports that.",
                "The model does not beat the baseline. "
                "It changes settings until the test error does.",
                "Not beating the baseline is a result. Trying again lets the test rows choose.",
            ),
            Step(
                "It learns all the medians for the gaps in the predictors inside each fold.",
                "It fills the gaps in the predictors with medians, and then makes the split.",
                "A median is learnt from data, so held-out rows must have no part in it.",
            ),
            Step(
                "The model is for next year, so it holds out the latest days.",
                "The model is for next year, so it holds out days at random from every year.",
                "In use, the time will be new. The test rows should be new in the same way.",
            ),
        ],
    )


FAMILIES = [choose_the_split, fill_a_gap, audit_a_project]
