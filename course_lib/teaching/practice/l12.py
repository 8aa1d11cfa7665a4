"""Lesson 12: intervals, and paired comparisons."""

from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, decision, find_the_flaw
from course_lib.teaching.practice.writing import between, num, pick


def interval_by_hand(rng: Generator) -> PracticeQuestion:
    root = pick(rng, [10, 12, 15, 20])
    se = pick(rng, [0.5, 1.5, 2, 2.5, 3])
    end, sign = pick(rng, [("lower", -1), ("upper", 1)])
    old, gain, sd = between(rng, 30, 60), between(rng, 2, 9), se * root
    slips: list[tuple[float, str]] = []
    if pick(rng, [True, False]):
        story = (
            f"A fit is scored on {root**2} independent test rows. "
            "A row's loss is its squared error."
        )
        table = {"Mean of the losses": [float(old)], "SD of the losses": [sd]}
        centre, what = old, "its true error"
        working = [f"The test MSE is the mean of the losses, {old}."]
    else:
        story = (
            f"Two fits are scored on the same {root**2} independent test rows. "
            "A row's loss is its squared error."
        )
        apart = sd + root * between(rng, 1, 2)
        table = {
            "Old fit's MSE": [old],
            "New fit's MSE": [old - gain],
            "SD of the old fit's losses": [apart],
            "SD of old loss − new loss": [sd],
        }
        centre, what = gain, "the old true error minus the new"
        working = [
            f"The mean difference is {old} − {old - gain} = {gain}. Use the SD of the differences."
        ]
        slips.append(
            (
                gain + sign * 2 * apart / root,
                "You used the SD of one fit's losses. The rows are paired, "
                "so use the SD of the differences.",
            )
        )
    slips += [
        (centre + sign * se, "You went one SE from the centre. A 95% interval goes about two."),
        (centre + sign * 2 * sd, "You used the SD of single rows. Divide it by √n to get the SE."),
        (centre + sign * 2 * se / root, "You divided the SD by n. Divide it by √n."),
        (centre - sign * 2 * se, "That is the other end of the interval."),
    ]
    working += [
        f"SE = SD / √n = {num(sd)} / {root} = {num(se)}.",
        f"The {end} end is {centre} {'+' if sign > 0 else '−'} 2 × {num(se)}.",
    ]
    ask = f"What is the {end} end of the rough 95% interval (2 SE each way) for {what}?"
    return PracticeQuestion(story, ask, centre + sign * 2 * se, slips, working, table)


def switch_or_stay(rng: Generator) -> PracticeQuestion | None:
    needed, gain, se = between(rng, 3, 9), between(rng, 1, 14), pick(rng, [0.5, 1, 1.5, 2, 3])
    low, high = gain - 2 * se, gain + 2 * se
    if needed in (low, high):
        return None
    switch, stay, unsure = (
        "Switching is useful.",
        "Switching is not useful.",
        "These rows cannot say.",
    )
    why_not = {
        switch: f"For that, the whole interval must be above {needed}. Above zero is not enough.",
        stay: f"For that, the whole interval must be below {needed}.",
        unsure: (
            f"That is so only if the interval contains {needed}. "
            "Whether it contains zero is another question."
        ),
    }
    answer, where = (
        (switch, "is all above")
        if low > needed
        else (stay, "is all below")
        if high < needed
        else (unsure, "contains")
    )
    old = between(rng, 30, 60)
    story = (
        f"A new model is worth its cost only if it lowers the true MSE by more than {needed}. Both "
        "models are scored on the same test rows."
    )
    table = {"Old MSE": [old], "New MSE": [old - gain], "SE of the paired difference": [se]}
    working = [
        f"The difference is {old} − {old - gain} = {gain}.",
        f"The interval is {gain} ± 2 × {num(se)}, from {num(low)} to {num(high)}.",
        f"It {where} {needed}.",
    ]
    return decision(
        story, "What does the rough 95% interval show?", answer, why_not, working, table
    )


def audit_a_comparison(rng: Generator) -> PracticeQuestion:
    return find_the_flaw(
        rng,
        f"A bank compares two methods by {pick(rng, [5, 10])}-fold cross-validation on "
        f"{100 * between(rng, 3, 9)} rows. These lines are from its report.",
        [
            Step(
                "“Each estimate describes a method, more than the one fit that we will use.”",
                "“Each estimate is the true error of the one fit that we will use.”",
                "Cross-validation measures the method. Separate test rows measure one fit.",
            ),
            Step(
                "“The folds share training rows, "
                "so their spread tends to give too narrow an interval.”",
                "“The folds share training rows, "
                "so their spread tends to give too wide an interval.”",
                "Shared rows move the folds' errors together, "
                "so their spread hides some uncertainty.",
            ),
            Step(
                "“To compare the methods, we subtracted their losses row by row.”",
                "“To compare the methods, we looked at whether their two intervals overlap.”",
                "Both methods meet the same hard rows. Pairing the losses removes what they share.",
            ),
            Step(
                "“The interval for the difference contains zero, "
                "so we cannot say which is better.”",
                "“The interval for the difference contains zero, so the two are equally good.”",
                "An interval that contains zero also contains other values. "
                "It does not show a tie.",
            ),
            Step(
                "“We used exactly the same folds for both methods.”",
                "“We drew new folds for the second method, to make the comparison more precise.”",
                "With the same folds, the chance in the split affects both methods alike.",
            ),
            Step(
                "“To halve the width of an interval, we would need about four times the rows.”",
                "“To halve the width of an interval, we would need about twice the rows.”",
                "A standard error is an SD divided by √n.",
            ),
        ],
    )


FAMILIES = [interval_by_hand, switch_or_stay, audit_a_comparison]
