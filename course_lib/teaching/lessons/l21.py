"""Lesson 21, How far off might this one be?: exercises, votes and quiz."""

from typing import Any

import numpy as np

from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice, Guess


def conformal_margin(y: Floats, y_hat: Floats, percent: int) -> float:
    sizes = np.sort(np.abs(y - y_hat))
    k = np.ceil(percent * (len(y) + 1) / 100)
    return float(sizes[int(k) - 1])


def _kth(values: Floats, k: float) -> float:
    return float(values[min(int(np.ceil(k)), len(values)) - 1])


def _k(y: Floats, percent: int) -> float:
    return percent * (len(y) + 1) / 100


def _sizes(y: Floats, y_hat: Floats) -> Floats:
    return np.sort(np.abs(y - y_hat))


CONFORMAL_MARGIN = Exercise(
    name="conformal_margin",
    reference=conformal_margin,
    probe=lambda answer, rng: {
        f"{percent}% from {n} rows": answer(rng.normal(40, 9, n), rng.normal(40, 5, n), percent)
        for n, percent in [(19, 75), (30, 90), (12, 80), (10, 50), (38, 90), (7, 60), (60, 95)]
    },
    # In the first, k must be rounded up. In the second, it is whole already.
    examples=[
        "y=np.array([13.0, 11, 25, 19, 46, 38]), y_hat=np.array([10.0, 20, 20, 20, 30, 40]), "
        "percent=60",
        "y=np.array([14.0, 13, 31]), y_hat=np.array([10.0, 20, 30]), percent=50",
    ],
    clues={
        "": "Print the sorted sizes, and k: `percent` hundredths of n + 1, rounded up. The margin "
        "is the kth smallest size, counting from 1."
    },
    section="Let held-out errors set the margin",
    hints=[
        "The sorted sizes are `np.sort(np.abs(y - y_hat))`.",
        "k is `percent * (len(y) + 1) / 100`, rounded up.",
        "The smallest size is at position 0, so the kth smallest is at position `k - 1`.",
    ],
    mistakes=[
        mistake(
            "The errors are sorted with their signs. A large negative error is also far off, so "
            "take `np.abs` before you sort.",
            kept_the_signs=lambda y, y_hat, percent: _kth(np.sort(y - y_hat), _k(y, percent)),
        ),
        mistake(
            "This takes the kth row as it was given, so the sizes are not sorted. `np.sort` "
            "returns a sorted copy: take the kth from that.",
            never_sorted=lambda y, y_hat, percent: _kth(np.abs(y - y_hat), _k(y, percent)),
        ),
        mistake(
            "This computes k from n. Use n + 1, because the new row also takes a place.",
            forgot_the_new_row=lambda y, y_hat, percent: _kth(
                _sizes(y, y_hat), percent * len(y) / 100
            ),
        ),
        mistake(
            "This is one place too high. Python counts from 0, so the kth smallest is at `k - 1`.",
            counted_from_one=lambda y, y_hat, percent: _kth(_sizes(y, y_hat), _k(y, percent) + 1),
        ),
        mistake(
            "This rounds k down, so the coverage can be too low. Round it up with `np.ceil`.",
            rounded_down=lambda y, y_hat, percent: _kth(_sizes(y, y_hat), int(_k(y, percent))),
        ),
        mistake(
            "This is the ordinary quantile. With few rows it is too small. Take the kth smallest "
            "size, with k computed from n + 1.",
            plain_quantile=lambda y, y_hat, percent: np.percentile(_sizes(y, y_hat), percent),
        ),
    ],
)


def coverage(y: Floats, low: Floats, high: Floats, chosen: Any) -> float:
    inside = (low <= y) & (y <= high)
    inside_for_chosen_rows = inside[chosen]
    return float(np.mean(inside_for_chosen_rows))


def _ranges(rng: np.random.Generator, n: int) -> tuple[Floats, Floats, Floats, Any]:
    """Whole numbers, so that many targets are exactly on an end."""
    low = rng.integers(10, 40, n).astype(float)
    return low + rng.integers(-2, 7, n), low, low + rng.integers(2, 5, n), rng.random(n) < 0.6


COVERAGE = Exercise(
    name="coverage",
    reference=coverage,
    probe=lambda answer, rng: {f"{n} rows": answer(*_ranges(rng, n)) for n in (20, 45, 90)},
    examples=[
        "y=np.array([1.0, 4, 7, 9, 5, 6]), low=np.array([2.0, 4, 5, 6, 3, 4]), "
        "high=np.array([5.0, 8, 7, 8, 9, 7]), "
        "chosen=np.array([True, True, True, True, True, False])"
    ],
    clues={
        "": "Print two counts: the chosen rows, and the chosen rows that are inside their range. "
        "The share is out of the chosen rows."
    },
    section="Real rentals",
    hints=[
        "Make a mask of the rows that are inside. Join two comparisons with `&`, each in brackets.",
        "`inside[chosen]` keeps the chosen rows. The mean of a mask is its share of `True`.",
    ],
    mistakes=[
        mistake(
            "This is the coverage of all the rows. Keep only those where `chosen` is `True`.",
            all_rows=lambda y, low, high, chosen: np.mean((low <= y) & (y <= high)),
        ),
        mistake(
            "This divides by the number of all the rows. Divide by the number of chosen rows.",
            divided_by_all=lambda y, low, high, chosen: np.mean((low <= y) & (y <= high) & chosen),
        ),
        mistake(
            "A value exactly on an end is counted as outside. Use `<=` at both ends.",
            ends_left_out=lambda y, low, high, chosen: np.mean(((low < y) & (y < high))[chosen]),
        ),
        mistake(
            "Only the upper end is checked. A value below `low` is outside too.",
            upper_end_only=lambda y, low, high, chosen: np.mean((y <= high)[chosen]),
        ),
        mistake(
            "This is the share that is outside. Coverage is the share that is inside.",
            share_outside=lambda *given: 1 - coverage(*given),
        ),
        mistake(
            "This is the share of the inside rows that are chosen. The question asks the other "
            "way round: the share of the chosen rows that are inside.",
            share_that_are_chosen=lambda y, low, high, chosen: chosen[
                (low <= y) & (y <= high)
            ].mean(),
        ),
    ],
)


def promises() -> dict[str, str]:
    # The promise needs neither normal errors nor a good model.
    # It needs unused calibration rows, and it is about all the rows together.
    return {
        "repairs": "promised",
        "rents": "not promised",
        "sales": "promised",
        "claims": "not promised",
    }


PROMISES = Exercise(
    name="promises",
    reference=promises,
    section="Using it on later months",
    hints=[
        "Is a new error equally likely to take any place among the calibration errors?",
        "Is the team asking about all new rows, or about one kind?",
    ],
    clues={
        "repairs": "Did the argument about places use the shape of the errors?",
        "rents": "What else were the calibration rows used for?",
        "sales": "What happens to the margin when the model is poor?",
        "claims": "Remember the busy hours.",
    },
    mistakes=[
        mistake(
            "The repairs team does not need normal errors. The method uses only their order.",
            section="Let held-out errors set the margin",
            needs_normal_errors=lambda: promises() | {"repairs": "not promised"},
        ),
        mistake(
            "The rents team chose its model on the calibration rows. The smallest of 500 margins "
            "is partly luck, so it tends to be too small for new flats.",
            chose_on_calibration_rows=lambda: promises() | {"rents": "promised"},
        ),
        mistake(
            "The sales team's poor model gets a wide margin. The ranges say little, but they "
            "still cover 90%.",
            section="Let held-out errors set the margin",
            needs_a_good_model=lambda: promises() | {"sales": "not promised"},
        ),
        mistake(
            "The claims team asks about one kind of row. The promise is only an average over all.",
            section="Real rentals",
            covers_every_kind=lambda: promises() | {"claims": "promised"},
        ),
    ],
)

EXERCISES = [CONFORMAL_MARGIN, COVERAGE, PROMISES]

VOTES = [
    Guess(
        "first_coverage",
        "What percentage of the new deliveries will be inside their range?",
        answer=49,
        close=(40, 65),
        unit="%",
        why="A forest's residuals are much smaller than its errors on new rows.",
    ),
    Choice(
        "busy_hours",
        "What will the coverage be in the busy hours?",
        options=["Well below 90%", "About 90%, as promised", "Nearly 100%"],
        answer="Well below 90%",
        why="Busy hours have the largest errors, but they get the same margin as the others.",
    ),
    Choice(
        "june",
        "What will the coverage be in June?",
        options=["Above 95%", "From 85% to 95%", "From 55% to 80%", "Below 30%"],
        answer="From 55% to 80%",
        why="The margin was measured on colder, quieter months, which had smaller errors.",
    ),
]

QUIZ = [
    Question(
        "You have 39 calibration rows, and want a coverage of 80%. Which size of error is the "
        "margin?",
        right=("The 32nd smallest", "k = 0.8 × (39 + 1) = 32."),
        wrong={
            "The 31st smallest": "That is 0.8 × 39, rounded down. Use n + 1, and round up.",
            "The 8th smallest": "That would cover only 20% of the new rows.",
            "The 36th smallest": "That covers 90%. The sizes already include both directions.",
        },
    ),
    Question(
        "You keep the same fit, and go from 1,000 calibration rows to 100,000. What happens to the "
        "90% margin?",
        right=(
            "It probably changes very little.",
            "More rows measure the errors more precisely. They do not make them smaller.",
        ),
        wrong={
            "It becomes ten times smaller.": "A standard error does that. A margin is for one row.",
            "It grows, to hold the largest errors.": "It still leaves out the largest tenth.",
            "It may fall to zero.": "The noise in a new row remains, whatever we measure.",
        },
    ),
    Question(
        "A bank's 90% conformal ranges cover 90% of its test rows. What does that show about its "
        "largest customers?",
        right=(
            "Their coverage has to be measured separately.",
            "The 90% is an average. One kind of row can be far below it.",
        ),
        wrong={
            "Their coverage is probably 90% too.": "The busy hours had far less than the average.",
            "Their coverage is higher, because they matter more.": (
                "The method does not know which rows matter."
            ),
            "Their errors are as small as the others'.": "Overall coverage says nothing on that.",
        },
    ),
    Question(
        "Two models get 90% conformal ranges from the same calibration rows. One predicts much "
        "better. What do you expect of its ranges?",
        right=(
            "The same coverage, with less width",
            "The method sets the coverage. The quality of the model sets the width.",
        ),
        wrong={
            "More coverage, with the same width": "Each model gets its own margin, for 90%.",
            "More coverage, with less width": "Its margin shrinks until it also covers 90%.",
            "The same coverage, with the same width": "Smaller errors give a smaller margin.",
        },
    ),
    Question(
        "Which of these breaks the promise of split conformal prediction?",
        right=(
            "Calibrating in winter for use in summer",
            "The new rows are then not like the calibration rows.",
        ),
        wrong={
            "Using a model that overfits its training rows": (
                "The calibration rows are held out, so they show its real errors."
            ),
            "Having noise that is not normal": "The method uses only the order of the errors.",
            "Scaling the margin by the prediction": "Any scale that is fixed in advance keeps it.",
        },
    ),
]
