"""A memo with three flaws. The forms differ in which three."""

from course_lib.teaching.assignments.family import Choices, Written

MEMO = """\
We have 300 batteries from 25 batches, with 200 sensor readings each, all taken before shipping. I kept
> the 15 readings most correlated with life across the 300 batteries. Then I scored 60 models on them by
> shuffled 10-fold cross-validation. The best had an RMSE of 31 cycles. No model was ever fitted to
> its held-out rows, so we can promise 31 cycles on next month's batches."""
# What the memo says, a model answer, and the rubric's name for the flaw.
FLAWS = {
    "picked": (
        "I kept the 15 of 200 sensor readings most correlated with life across the 300 batteries.",
        "The 15 readings were picked using every battery's life, so the held-out batteries helped to "
        "pick readings that suit them by chance; the picking must be redone on each split's training rows.",
        "picking readings outside the folds",
    ),
    "encoded": (
        "I gave each battery a new predictor: the mean life of all those in the table that the same "
        "worker made.",
        "A worker's mean includes each held-out battery's own life, so the predictor carries part of "
        "the answer; work the means out from each split's training rows.",
        "a predictor made from every row's target",
    ),
    "late": (
        "The most useful predictor is the swelling after 200 cycles of use.",
        "Swelling after 200 cycles is not known at shipping, so the score uses knowledge that the "
        "model will lack; leave that column out.",
        "a predictor that is known too late",
    ),
    "dropped": (
        "I removed the ten batteries that a first model missed by most, though they were recorded correctly.",
        "The ten batteries were removed for being hard, and next month will bring more like them; "
        "score every battery.",
        "removing rows by their errors",
    ),
    "batches": (
        "The score comes from shuffled 10-fold cross-validation.",
        "Shuffled folds put batteries of one batch on both sides, so a model can gain by recognising "
        "the batch, which it cannot do next month; hold out whole batches.",
        "batches split across folds",
    ),
    "winner": (
        "I scored 60 models in this way, and kept the best.",
        "31 is the lowest of 60 noisy scores, so it includes the winner's luck; measure the chosen "
        "model on batches locked away at the start, or use nested cross-validation.",
        "reporting the winner's own score",
    ),
}


class Form(Choices):
    flaws: tuple[str, str, str] = ("picked", "batches", "winner")


FORMS = [
    Form(flaws=("encoded", "late", "winner")),
    Form(flaws=("late", "dropped", "batches")),
    Form(flaws=("picked", "dropped", "winner")),
    Form(flaws=("picked", "late", "batches")),
    Form(flaws=("encoded", "batches", "winner")),
]


def written(form: Form) -> Written:
    said, answers, names = zip(*(FLAWS[flaw] for flaw in form.flaws), strict=True)
    sound_folds = "" if "batches" in form.flaws else " My ten folds each hold out whole batches."
    memo = (
        "We have 300 batteries from 25 batches, and want to predict life at shipping."
        f"{sound_folds} {' '.join(said)} The RMSE is 31 cycles. No model was ever fitted to its "
        "held-out rows, so we can promise 31 cycles on next month's batches."
    )
    return Written(
        name="memo_review",
        points=3,
        question_cell="memo_question",
        question=f"""
## Task 6: review a memo (3 points, written)

> {memo if form.private else MEMO}

Give three separate reasons to expect an error above 31. For each, say in a sentence or two how it
flatters the score and what you would do instead.
""",
        answer="\n".join(answers),
        rubric=f"""
1 point for each of: {"; ".join(names)}. Within each point, half is for how it flatters and half for a remedy
that removes it. Naming "leakage" or "overfitting" with no mechanism earns nothing. Drift over time,
well argued, may stand in for one of the three.
""",
    )
