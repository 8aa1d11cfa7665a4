"""Lesson 19, Yes or no: exercises, votes and quiz."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.stats.inputs import Floats
from course_lib.teaching.exercise import Exercise, Mistake, mistake
from course_lib.teaching.quiz import Question
from course_lib.teaching.votes import Choice, Guess
from course_lib.teaching.wrong_steps import OVERSAMPLING_FAULTS, by_recipe, oversampling_fault

SOLVER_TOLERANCE = 0.01  # the fit's search stops near the best parameters, not at them


def _customers(rng: np.random.Generator, n: int) -> tuple[Any, Floats]:
    """Targets and probabilities. Every probability occurs with both answers, so there are ties."""
    levels = np.arange(1, 10) / 10
    p = rng.choice(levels, n)
    y = (rng.random(n) < p**2).astype(int)
    return np.r_[y, [0, 1] * 9], np.r_[p, levels.repeat(2)]


def precision_and_recall(y: Any, p: Floats, threshold: float) -> tuple[float, float]:
    said_yes = p >= threshold
    true_positives = said_yes & (y == 1)
    return true_positives.sum() / said_yes.sum(), true_positives.sum() / np.sum(y == 1)


PRECISION_AND_RECALL = Exercise(
    name="precision_and_recall",
    reference=precision_and_recall,
    probe=lambda answer, rng: {
        f"threshold {threshold}": answer(*_customers(rng, n), threshold)
        for n, threshold in [(30, 0.5), (45, 0.2), (60, 0.75)]
    },
    forbids=(
        "precision_score",
        "recall_score",
        "precision_recall_fscore_support",
        "confusion_matrix",
    ),
    examples=[
        "y=np.array([1, 0, 1, 1, 1, 0]), p=np.array([0.9, 0.8, 0.5, 0.4, 0.3, 0.1]), threshold=0.5"
    ],
    clues={
        "": "Print three counts: the rows where you said yes, the rows that are yes, and the rows "
        "that are both."
    },
    section="Two ways to be wrong",
    hints=[
        "`p >= threshold` is a mask of the rows where you say yes. `np.sum` counts a mask.",
        "The true positives are `(p >= threshold) & (y == 1)`. Keep the brackets.",
        "Both fractions have the true positives on top. Only the bottom differs.",
    ],
    mistakes=[
        mistake(
            "The two are swapped. Precision divides by the rows where you said yes.",
            swapped=lambda y, p, threshold: precision_and_recall(y, p, threshold)[::-1],
        ),
        mistake(
            "A probability equal to the threshold also counts as yes. Use `>=`.",
            left_out_the_threshold=lambda y, p, at: precision_and_recall(y, p, at + 1e-9),
        ),
        mistake(
            "The second number is the true positives' share of all the rows. Recall is their "
            "share of the rows where `y` is 1. If you count with a mask, use its `sum`, not its "
            "`len`.",
            recall_of_all_rows=lambda y, p, at: (
                precision_and_recall(y, p, at)[0],
                np.mean((p >= at) & (y == 1)),
            ),
        ),
        mistake(
            "The first number is the accuracy. Precision uses only the rows where you said yes.",
            gave_accuracy=lambda y, p, at: (
                np.mean((p >= at) == y),
                precision_and_recall(y, p, at)[1],
            ),
        ),
    ],
)


def my_log_loss(y: Any, p: Floats) -> float:
    given_to_what_happened = np.where(y == 1, p, 1 - p)
    losses = -np.log(given_to_what_happened)
    return float(np.mean(losses))


def _probe_score(answer: Any, rng: np.random.Generator) -> dict[str, Any]:
    return {f"{n + 18} rows": answer(*_customers(rng, n)) for n in (11, 30, 55)}


MY_LOG_LOSS = Exercise(
    name="my_log_loss",
    reference=my_log_loss,
    probe=_probe_score,
    forbids=("log_loss",),
    # These losses are in the lesson's table.
    examples=["y=np.array([1, 0, 0]), p=np.array([0.9, 0.5, 0.9])"],
    clues={
        "": "Print each row's probability of what happened, and then each row's loss. No loss is "
        "negative, and the result is their mean."
    },
    section="Score the probabilities",
    hints=[
        "A row with y = 1 got the probability `p`. A row with y = 0 got `1 - p`.",
        "`np.where(y == 1, p, 1 - p)` picks between them. Take `-np.log` of it, then the mean.",
    ],
    mistakes=[
        mistake(
            "The rows with y = 0 add nothing here. Each of them has the loss −log(1 − p).",
            only_the_yes_rows=lambda y, p: np.mean(-y * np.log(p)),
        ),
        mistake(
            "This uses `p` for every row. Where y is 0, what happened had the probability 1 − p.",
            ignored_the_target=lambda y, p: np.mean(-np.log(p)),
        ),
        mistake(
            "The logarithm of a probability is negative. The loss is minus that logarithm.",
            no_minus=lambda y, p: -my_log_loss(y, p),
        ),
        mistake(
            "Use the natural logarithm, `np.log`, in place of `np.log10`.",
            base_ten=lambda y, p: my_log_loss(y, p) / np.log(10),
        ),
        mistake(
            "This is the Brier score. Log loss takes a logarithm, and squares nothing.",
            gave_brier=lambda y, p: np.mean((y - p) ** 2),
        ),
    ],
)


def my_auc(y: Any, p: Floats) -> float:
    yes, no = p[y == 1], p[y == 0]
    share_won_by_each_yes = [np.mean(each > no) + np.mean(each == no) / 2 for each in yes]
    return float(np.mean(share_won_by_each_yes))


MY_AUC = Exercise(
    name="my_auc",
    reference=my_auc,
    probe=_probe_score,
    forbids=("roc_auc_score", "roc_curve"),
    examples=["y=np.array([0, 1, 0, 0, 1, 0]), p=np.array([0.2, 0.4, 0.4, 0.7, 0.9, 0.1])"],
    clues={
        "": "Print three counts: the pairs of a yes row and a no row, the pairs that the yes row "
        "wins, and the ties."
    },
    section="Score the order",
    hints=[
        "Separate the probabilities: `p[y == 1]` and `p[y == 0]`.",
        "For one yes row, `np.mean(its_p > no)` is the share of its pairs that it wins.",
        "Add half of the share of ties. Then take the mean over the yes rows.",
    ],
    mistakes=[
        mistake(
            "Ties count as nothing here. Each should count as half.",
            ties_lose=lambda y, p: np.mean(p[y == 1, None] > p[y == 0]),
        ),
        mistake(
            "Ties count as whole wins here. Each should count as half.",
            ties_win=lambda y, p: np.mean(p[y == 1, None] >= p[y == 0]),
        ),
        mistake(
            "This counts the pairs in the wrong order. The yes row should have the higher p.",
            reversed_order=lambda y, p: 1 - my_auc(y, p),
        ),
        mistake(
            "This compares each yes row with all the rows. Compare it only with the no rows.",
            against_all_rows=lambda y, p: np.mean(1 + np.sign(p[y == 1, None] - p)) / 2,
        ),
        mistake(
            "This compares each yes row with only one no row, as `zip` does. Compare it with "
            "every no row.",
            paired_once=lambda y, p: np.mean(
                [(a > b) + (a == b) / 2 for a, b in zip(p[y == 1], p[y == 0], strict=False)]
            ),
        ),
    ],
)


def honest_probabilities(X: Floats, y: Any, folds: Any) -> Floats:
    from sklearn.feature_selection import SelectKBest
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    p = np.zeros(len(y))
    for train, test in folds:
        rows = np.repeat(train, np.where(y[train] == 1, 4, 1))
        model = make_pipeline(SelectKBest(k=5), LogisticRegression()).fit(X[rows], y[rows])
        p[test] = model.predict_proba(X[test])[:, 1]
    return p


def never_oversampled(X: Floats, y: Any, folds: Any) -> Any:
    from sklearn.feature_selection import SelectKBest
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(SelectKBest(k=5), LogisticRegression())
    return cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]


def _probe_honest(answer: Any, rng: np.random.Generator) -> Any:
    def call(n: int) -> Any:
        X, y = rng.normal(size=(n, 60)), (rng.permutation(n) < n // 4).astype(int)
        return X, y, list(cl.StratifiedKFold(3).split(X, y))

    tasks = call(120), call(90)
    return by_recipe(answer, honest_probabilities, tasks, rng, oversampling_fault, SOLVER_TOLERANCE)


HONEST_PROBABILITIES = Exercise(
    name="honest_probabilities",
    reference=honest_probabilities,
    probe=_probe_honest,
    findings=OVERSAMPLING_FAULTS,
    properties=np.ravel,
    tolerance=SOLVER_TOLERANCE,
    section="Copying the rare rows",
    hints=[
        "A pipeline cannot add rows, so write the loop: `for train, test in folds`.",
        "`np.repeat(train, np.where(y[train] == 1, 4, 1))` gives the row numbers to fit to.",
        "Put the selector and the model in a pipeline. Store its probabilities in `p[test]`.",
    ],
    clues={
        "": (
            "In each fold, the selector and the model are fitted to the `train` rows of `X` and "
            "`y`, with four of each yes row. Each `test` row then keeps the same five columns, "
            "and gets the model's probability of yes, from `predict_proba`."
        )
    },
    mistakes=[
        Mistake(never_oversampled, OVERSAMPLING_FAULTS["never_oversampled"]),
        mistake(
            OVERSAMPLING_FAULTS["gave_no"],
            gave_no=lambda X, y, folds: 1 - honest_probabilities(X, y, folds),
        ),
        mistake(
            OVERSAMPLING_FAULTS["gave_labels"],
            gave_labels=lambda X, y, folds: 1.0 * (honest_probabilities(X, y, folds) > 0.5),
        ),
    ],
)

EXERCISES = [PRECISION_AND_RECALL, MY_LOG_LOSS, MY_AUC, HONEST_PROBABILITIES]

VOTES = [
    Choice(
        "always_no",
        "A second model says no to every customer. How will its accuracy compare?",
        options=["Near 50%", "About ten points lower", "About the same"],
        answer="About the same",
        why="Few customers leave, so a model that says no to all is right for most of them.",
    ),
    Choice(
        "divided_by_ten",
        "We divide every predicted probability by 10. What happens to the AUC?",
        options=["It does not change", "It falls a little", "It falls to about 0.5"],
        answer="It does not change",
        why="The rows stay in the same order, and AUC depends on nothing else.",
    ),
    Guess(
        "oversampled_noise",
        "The predictors are pure noise. What AUC will cross-validation report?",
        answer=1.0,
        close=(0.9, 1.0),
        why="Each held-out yes row has copies among the training rows, and the forest finds them.",
    ),
]

QUIZ = [
    Question(
        "Of all payments, 1% are frauds. A model is 99% accurate. What do you know about it?",
        right=(
            "It is as accurate as never raising an alarm.",
            "That baseline is also right for 99% of the payments. Ask for other scores.",
        ),
        wrong={
            "It finds about 99% of the frauds.": "That is recall. This model's recall could be 0.",
            "About 99% of its alarms are real frauds.": "That is precision, a different fraction.",
            "It has learnt nothing about which payments are frauds.": (
                "It may put the payments in a very useful order. Accuracy does not show that."
            ),
        },
    ),
    Question(
        "You lower the threshold from 0.5 to 0.2. What happens on the same rows?",
        right=(
            "Recall rises, or stays the same.",
            "Every yes that you found before is still found.",
        ),
        wrong={
            "Precision rises, or stays the same.": (
                "It usually falls, because the added rows are less likely to be yes."
            ),
            "The AUC rises.": "AUC uses all thresholds at once, so it does not change.",
            "The log loss falls.": "Log loss scores the probabilities, which have not changed.",
        },
    ),
    Question(
        "A model has an AUC of 0.9 on test rows. What does that mean?",
        right=(
            "A yes row gets a higher probability than a no row in 90% of pairs.",
            "AUC judges only the order.",
        ),
        wrong={
            "Its probabilities are close to the true probabilities, for 90% of the rows.": (
                "Divide them all by 10, and the AUC is still 0.9."
            ),
            "It gives the right answer for 90% of the rows.": "That is accuracy.",
            "It finds 90% of the yes rows.": "That is recall, which depends on a threshold.",
        },
    ),
    Question(
        "Why use stratified folds when yes is rare?",
        right=(
            "Each fold gets a similar share of the yes rows.",
            "By chance, a plain fold could have almost none.",
        ),
        wrong={
            "Each fold gets as many yes rows as no rows.": (
                "The share stays as it is in the table. No row is added or removed."
            ),
            "The rows of one person stay together in the same fold.": "That needs grouped folds.",
            "The model cannot overfit.": "Folds can reveal overfitting. They do not prevent it.",
        },
    ),
    Question(
        "A colleague copies the yes rows, splits the table, and gets an AUC of 0.99. What next?",
        right=(
            "Split first, and test again.",
            "Copies of the test rows were among the training rows.",
        ),
        wrong={
            "Use more folds, to be sure.": "The copies would be on both sides of every split.",
            "Report the Brier score in its place.": "The leak improves that score too.",
            "Use the model now.": "Pure noise got an even higher AUC in this way.",
        },
    ),
]
