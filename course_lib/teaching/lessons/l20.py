"""Lesson 20, From prediction to decision: exercises, votes and quiz."""

from typing import Any

import numpy as np

from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice, Guess


def decision_cost(y: Floats, p: Floats, false_positive: float, false_negative: float) -> float:
    threshold = false_positive / (false_positive + false_negative)
    wrong_yes = (p > threshold) & (y == 0)
    wrong_no = (p <= threshold) & (y == 1)
    return float((false_positive * wrong_yes.sum() + false_negative * wrong_no.sum()) / len(y))


def _cost(y: Floats, say_yes: Any, false_positive: float, false_negative: float) -> float:
    return float(np.mean(np.where(say_yes, false_positive * (1 - y), false_negative * y)))


def _rows(rng: np.random.Generator, n: int) -> tuple[Any, Floats]:
    """Probabilities in steps of 0.05, so that some are exactly on a threshold or a bin's edge."""
    p = rng.permutation(np.arange(n) % 19 + 1) / 20
    return (rng.random(n) < 0.15 + 0.5 * p).astype(int), p


DECISION_COST = Exercise(
    name="decision_cost",
    reference=decision_cost,
    probe=lambda answer, rng: {
        f"costs of {fp} and {fn}": answer(*_rows(rng, n), fp, fn)
        for n, fp, fn in [(60, 10, 90), (45, 2, 6), (80, 7, 4), (150, 3, 12)]
    },
    examples=[
        "y=np.array([0, 0, 1, 1, 0]), p=np.array([0.3, 0.6, 0.1, 0.4, 0.25]), false_positive=10, "
        "false_negative=30",
        "y=np.array([1, 1, 0, 1, 0, 1]), p=np.array([0.1, 0.5, 0.7, 0.55, 0.2, 0.9]), "
        "false_positive=30, false_negative=20",
    ],
    clues={"": "Print the threshold, the count of each kind of mistake, and the total cost."},
    section="Two mistakes, two costs",
    hints=[
        "The threshold is `false_positive / (false_positive + false_negative)`.",
        "The false positives are the rows where `(p > threshold) & (y == 0)`.",
        "Add the costs of both kinds of mistake, and divide by `len(y)`.",
    ],
    mistakes=[
        mistake(
            "This says yes above 0.5. Compute the threshold from the two costs.",
            threshold_of_a_half=lambda y, p, fp, fn: _cost(y, p > 0.5, fp, fn),
        ),
        mistake(
            "The threshold has the wrong cost on top. An expensive false negative should make it "
            "low, so the cost of a false positive goes on top.",
            threshold_reversed=lambda y, p, fp, fn: _cost(y, p > fn / (fp + fn), fp, fn),
        ),
        mistake(
            "This threshold is one cost divided by the other. Divide by the sum of both.",
            ratio_of_costs=lambda y, p, fp, fn: _cost(y, p > fp / fn, fp, fn),
        ),
        mistake(
            "Each mistake is charged the other's cost. A false positive is a yes where `y` is 0.",
            costs_swapped=lambda y, p, fp, fn: _cost(y, p > fp / (fp + fn), fn, fp),
        ),
        mistake(
            "This also says yes exactly on the threshold. Here we say yes only above it: use `>`.",
            yes_on_the_threshold=lambda y, p, fp, fn: _cost(y, p >= fp / (fp + fn), fp, fn),
        ),
        mistake(
            "This always charges the lesson's 10 and 90. Use the two costs in the arguments.",
            the_lessons_costs=lambda y, p, fp, fn: _cost(y, p > fp / (fp + fn), 10, 90),
        ),
        mistake(
            "This is the total cost. Divide by the number of rows.",
            added_up=lambda y, p, fp, fn: len(y) * decision_cost(y, p, fp, fn),
        ),
    ],
)


def calibration_gap(y: Floats, p: Floats, low: float, high: float) -> float:
    in_bin = (low <= p) & (p < high)
    mean_probability, share_of_yes = np.mean(p[in_bin]), np.mean(y[in_bin])
    return float(mean_probability - share_of_yes)


def yes_out_of_all_rows(y: Floats, p: Floats, low: float, high: float) -> float:
    in_bin = (low <= p) & (p < high)
    return float(np.mean(p[in_bin]) - np.sum(y[in_bin]) / len(y))


def _in_bin(p: Floats, low: float, high: float) -> Any:
    return (low <= p) & (p < high)


def _probe_gap(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    bins = [(60, 0.1, 0.3), (45, 0.5, 0.9), (90, 0.25, 0.5), (70, 0.7, 0.85)]
    drawn = {f"from {low} to {high}": answer(*_rows(rng, n), low, high) for n, low, high in bins}
    y, p = np.array([1, 1, 0, 1, 0]), np.array([0.0, 0.15, 0.1, 0.05, 0.6])
    return drawn | {"probabilities that are too low": answer(y, p, 0.0, 0.2)}


CALIBRATION_GAP = Exercise(
    name="calibration_gap",
    reference=calibration_gap,
    probe=_probe_gap,
    examples=[
        "y=np.array([0, 1, 0, 1, 1, 0]), p=np.array([0.1, 0.2, 0.3, 0.3, 0.4, 0.6]), "
        "low=0.2, high=0.6"
    ],
    clues={
        "": "Print the bin's `p` and its `y`. The mean probability and the share of yes both come "
        "from those rows alone."
    },
    section="Can we trust the probabilities?",
    hints=[
        "Make a mask for the bin. Join two comparisons with `&`, each in brackets.",
        "The share of yes is the mean of `y` in the bin, because `y` holds 1 and 0.",
    ],
    mistakes=[
        mistake(
            "This is the gap of all the rows together. Keep only this bin: the rows for which "
            "both comparisons are true.",
            all_rows=lambda y, p, low, high: np.mean(p - y),
        ),
        mistake(
            "The sign is reversed. Subtract the share of yes from the mean probability.",
            reversed_sign=lambda *given: -calibration_gap(*given),
        ),
        mistake(
            "This uses the middle of the bin. Use the mean of the probabilities that are in it.",
            middle_of_the_bin=lambda y, p, low, high: (
                (low + high) / 2 - np.mean(y[_in_bin(p, low, high)])
            ),
        ),
        mistake(
            "This is the mean size of each row's error, which is large even for calibrated "
            "probabilities. Compare the two means, without `abs`.",
            row_by_row=lambda y, p, low, high: np.mean(np.abs(p - y)[_in_bin(p, low, high)]),
        ),
        mistake(
            "Rows exactly at `high` are included. They belong to the next bin, so use `<`.",
            upper_edge_included=lambda y, p, low, high: np.mean((p - y)[(low <= p) & (p <= high)]),
        ),
        Mistake(
            yes_out_of_all_rows,
            "This share of yes is out of all the rows. Divide the bin's yes rows by the number of "
            "rows in the bin. For a mask, that is its `sum`, not its `len`.",
        ),
    ],
)


def decisions() -> dict[str, float]:
    # A threshold has the false positive's cost on top. Hiding a real email is a false positive.
    # A quantile has the cost of one too few on top.
    return {"machine": 200 / (200 + 600), "email": 19 / (19 + 1), "bakery": 2 / (2 + 3)}


DECISIONS = Exercise(
    name="decisions",
    reference=decisions,
    section="Two mistakes, two costs",
    hints=[
        "For a threshold, first decide which mistake is the false positive: a wrong yes.",
        "Check the direction. If acting by mistake is expensive, the threshold should be high.",
    ],
    clues={
        "machine": (
            "A threshold is the false positive's share of the two costs together. Here, yes "
            "means repair."
        ),
        "email": (
            "A threshold is the false positive's share of the two costs together. Here, yes "
            "means hide."
        ),
        "bakery": "The quantile is the cost of one too few, as a share of the two costs together.",
    },
    mistakes=[
        mistake(
            "For the machine, a missed fault costs more, so the threshold must be below 0.5.",
            machine_reversed=lambda: decisions() | {"machine": 0.75},
        ),
        mistake(
            "For the machine, divide by the sum of the two costs, not by the other cost alone.",
            ratio_of_costs=lambda: decisions() | {"machine": 1 / 3},
        ),
        mistake(
            "For email, the false positive is the expensive mistake. Hide only when very sure.",
            email_reversed=lambda: decisions() | {"email": 0.05},
        ),
        mistake(
            "For the bakery, one too many costs more than one too few. So bake below the median.",
            section="How many, when too few costs more?",
            bakery_reversed=lambda: decisions() | {"bakery": 0.6},
        ),
    ],
)

EXERCISES = [DECISION_COST, CALIBRATION_GAP, DECISIONS]

VOTES = [
    Choice(
        "best_threshold",
        "Which threshold will give the lowest cost?",
        options=["About 0.01", "About 0.1", "About 0.5", "About 0.9"],
        answer="About 0.1",
        why="A missed fraud costs nine times as much, so one chance in ten is enough to act.",
    ),
    Choice(
        "rebalancing",
        "What will rebalancing do?",
        options=[
            "Raise the AUC, and improve the probabilities",
            "Raise the AUC, but spoil the probabilities",
            "Keep the AUC, and spoil the probabilities",
            "Change almost nothing",
        ],
        answer="Keep the AUC, and spoil the probabilities",
        why="It raises the probabilities, but here it leaves the rows in the same order.",
    ),
    Guess(
        "best_stock",
        "Which number of bikes will have the lowest mean cost?",
        answer=117,
        close=(110, 125),
        unit="bikes",
        why="A shortage costs more than a surplus, so it pays to have more than the mean.",
    ),
]

QUIZ = [
    Question(
        "A false positive costs £5, and a false negative £20. Only 1% of the rows are yes. Above "
        "which calibrated probability should you say yes?",
        right=("0.2", "5 / (5 + 20) = 0.2."),
        wrong={
            "0.01": "That is the share of yes. The probability already includes it.",
            "0.5": "That is right only when the two costs are equal.",
            "0.8": "That has the costs reversed. An expensive miss makes the threshold low.",
        },
    ),
    Question(
        "You divide each of a calibrated model's probabilities by 2. What happens?",
        right=(
            "The AUC stays, and the Brier score gets worse.",
            "The order is the same, but the probabilities are now too low.",
        ),
        wrong={
            "The AUC and the Brier score both get worse.": "AUC uses only the order of the rows.",
            "The AUC gets worse, and the Brier score stays.": "It is the other way round.",
            "The AUC and the Brier score both stay as they were.": (
                "The Brier score uses the values themselves."
            ),
        },
    ),
    Question(
        "Only 3% of customers leave. A colleague wants to rebalance the classes, because `predict` "
        "marks nobody. What do you suggest?",
        right=(
            "Keep the fit, and set a threshold from the costs.",
            "The probabilities can be good even if none is above 0.5.",
        ),
        wrong={
            "Rebalance, because a model cannot learn a rare class.": (
                "Our plain fits learnt rare classes, and rebalancing hardly changed their AUC."
            ),
            "Rebalance, and then use the cost threshold.": (
                "That threshold needs calibrated probabilities. It gave our highest cost."
            ),
            "Search for the threshold with the best accuracy.": (
                "Accuracy treats both mistakes as equally expensive."
            ),
        },
    ),
    Question(
        "Of 1,000 held-out rows with a probability near 0.7, 400 were yes. What does that show?",
        right=("These probabilities are too high.", "About 700 should have been yes."),
        wrong={
            "These probabilities are too low.": "The model said 70%, and only 40% happened.",
            "The model's AUC is below 0.5.": "One bin does not tell us about the order of rows.",
            "It could easily be chance.": "With 1,000 rows, chance moves the count by about 15.",
        },
    ),
    Question(
        "A missing spare part costs £9, and an unused one £1. With the cheapest stock, how often "
        "will you have too few?",
        right=("About 10% of the time", "The cheapest stock is the 0.9 quantile of the demand."),
        wrong={
            "About 50% of the time": "That is the median, which suits equal costs.",
            "About 90% of the time": "That is how often you will have enough.",
            "Almost never": "The last parts would so seldom be used that they would not pay.",
        },
    ),
]
