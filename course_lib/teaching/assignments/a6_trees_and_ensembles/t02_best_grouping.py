"""The best split of a category. The forms differ in what is done to the rows first."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

STEPS = {
    "equal": "Every depot should count equally, so first replace each category's rows by "
    "**one row** that holds their mean `y`.",
    "small": "First **set aside** every category with fewer than three rows. It joins neither group, "
    "and its rows are not scored.",
    "capped": "A few huge values must not decide the split, so first **cap** `y` at "
    "`np.quantile(y, 0.9)`: any higher value becomes that one.",
    "logs": "Ratios matter more than differences here, so first replace `y`, which is positive, by "
    "its **natural logarithm**, `np.log(y)`.",
}


class Form(Choices):
    step: str = ""


FORMS = [Form(step=step) for step in STEPS]


def question(form: Form) -> str:
    start = f"\n\n{STEPS[form.step]} Then, of" if form.private else " Of"
    result = "a pair. First comes a" if form.private else "a"
    end = " Second comes that grouping's weighted MSE." if form.private else ""
    return f"""
## Task 2: the best split of a category (2 points)

Trips also have a depot, which is a name and not a number. Write `best_grouping(labels, y)`, where
`labels` is a NumPy array of text that gives each row's category.{start} all the ways to put the categories
into two groups, find the one with the lowest weighted MSE, and return {result} list of the categories in the
group with the **lower** mean `y`, each once, in any order.{end}

Grading includes a case with 40 categories, which is far too many to try every grouping. Do not use a library's tree.
"""


def solution(form: Form, labels: Any, y: Any) -> Any:
    names = np.unique(labels)
    if form.step == "equal":
        labels, y = names, np.array([y[labels == name].mean() for name in names])
    elif form.step == "small":
        names = np.array([name for name in names if np.sum(labels == name) >= 3])
        labels, y = labels[np.isin(labels, names)], y[np.isin(labels, names)]
    elif form.step == "capped":
        y = np.minimum(y, np.quantile(y, 0.9))
    elif form.step == "logs":
        y = np.log(y)
    ranked = names[np.argsort([y[labels == name].mean() for name in names])]

    def weighted_mse(group: Any) -> Any:
        inside = np.isin(labels, group)
        return sum(len(side) * side.var() for side in (y[inside], y[~inside])) / len(y)

    best = list(min((ranked[:k] for k in range(1, len(ranked))), key=weighted_mse))
    if form.private:
        return best, weighted_mse(best)
    return best


def visible(form: Form) -> Task:
    if form.private:

        def example(f: Any) -> Any:
            labels = np.repeat(["north", "east", "west", "south"], [3, 4, 3, 1])
            group, score = f(labels, np.array([14.0, 12, 19, 1, 2, 3, 2, 4, 5, 3, 16]))
            return [sorted(group), score]

        return Task("best_grouping", points=2, example=example, gives=...)
    return Task(
        "best_grouping",
        points=2,
        example=lambda f: sorted(
            f(np.array(["east", "north", "west", "east", "east"]), np.array([1.0, 14, 5, 2, 0]))
        ),
        gives=["east", "west"],
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    def cuts(labels: Any, y: Any, by_mean: bool = True) -> Any:
        """The categories in order, their means less the overall one, and each cut's score."""
        if form.step == "capped":
            y = y.clip(max=np.percentile(y, 90))
        elif form.step == "logs":
            y = np.log(y)
        rows = {label: y[labels == label] for label in sorted(set(labels))}
        if form.step == "equal":
            rows = {label: each.mean(keepdims=True) for label, each in rows.items()}
        elif form.step == "small":
            rows = {label: each for label, each in rows.items() if len(each) > 2}
        order = sorted(rows, key=lambda label: rows[label].mean()) if by_mean else list(rows)
        y = np.concatenate([rows[label] for label in order])
        y, below = y - y.mean(), np.cumsum([len(rows[label]) for label in order])
        totals = np.cumsum(y)[below - 1]
        scores = y.var() - totals[:-1] ** 2 / (below[:-1] * (len(y) - below[:-1]))
        return order, np.diff(totals, prepend=0), scores

    def result(group: Any, scores: Any) -> Any:
        return (group, min(scores)) if form.private else group

    def reference(labels: Any, y: Any) -> Any:
        order, score_of_each_cut = cuts(labels, y)[::2]
        return result(order[: np.argmin(score_of_each_cut) + 1], score_of_each_cut)

    def higher_group(labels: Any, y: Any) -> Any:
        order, _, scores = cuts(labels, y)
        return result(order[np.argmin(scores) + 1 :], scores)

    def one_too_few(labels: Any, y: Any) -> Any:
        order, _, scores = cuts(labels, y)
        return result(order[: np.argmin(scores)], scores)

    def one_too_many(labels: Any, y: Any) -> Any:
        order, _, scores = cuts(labels, y)
        return result(order[: np.argmin(scores) + 2], scores)

    def alphabetical(labels: Any, y: Any) -> Any:
        order, _, scores = cuts(labels, y, by_mean=False)
        return result(order[: np.argmin(scores) + 1], scores)

    def below_the_mean(labels: Any, y: Any) -> Any:
        order, surplus, scores = cuts(labels, y)
        count = np.sum(surplus < 0)
        return result(order[:count], [scores[count - 1]])

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        def in_order(got: Any) -> Any:
            """Any list of names as one text, whatever else the result holds."""
            if isinstance(got, str) or not np.iterable(got) or getattr(got, "ndim", 1) == 0:
                return got
            items = list(got)
            if all(isinstance(item, str) for item in items):
                return ", ".join(sorted(items))
            return [in_order(item) for item in items]

        def tried(means: Any, counts: Any, noise: float = 0.05, spike: float = 0) -> Any:
            names = np.array([f"depot {number}" for number in rng.permutation(len(means))])
            rows = rng.permutation(np.repeat(np.arange(len(means)), counts))
            y = 30 + np.array(means)[rows] + rng.normal(0, noise, len(rows))
            y[np.argmin(rows)] += spike
            return in_order(answer(names[rows], y))

        return {
            "one depot far above the rest": tried([0, 1, 2, 3, 9, 30], [9, 8, 7, 6, 3, 2]),
            "depots of very different sizes": tried([0, 1, 4, 5, 6, 11], [20, 15, 12, 9, 4, 1]),
            "forty depots": tried(rng.uniform(-9, 9, 40), rng.integers(2, 9, 40)),
            "a few high depots": tried([0, 1, 2, 5, 20, 21, 22], [9, 9, 9, 9, 1, 3, 1]),
            # Its mean is the highest of all, but among the lowest once capped or logged.
            "a depot with one huge value": tried([-25, -20, 0, 5], [9, 6, 7, 8], spike=400),
            "small tables": [tried([0] * 5, [1, 1, 2, 3, 3], noise=3) for _ in range(40)],
        }

    clue = (
        "Sort the categories by their mean `y`, score every cut in that order by the weighted "
        "MSE of the rows, and list the categories below the best cut."
    )
    if form.private:
        clue += f" Return that list and then its score. {STEPS[form.step].replace('*', '')}"
    return cl.Exercise(
        name="best_grouping",
        reference=reference,
        probe=probe,
        # Names run in the order of their means wherever a group has several.
        examples=[
            f"np.repeat({list('abcd'[: len(counts)])}, {counts}), np.array({y})"
            for counts, y in [
                ([3, 3, 1], [7.0, 8, 12, 1, 2, 3, 6]),
                ([3, 3, 3], [1.0, 2, 3, 3, 4, 8, 19, 20, 24]),
                ([3, 3, 3], [2.0, 3, 4, 1, 1, 31, 10, 12, 14]),
                ([3, 3, 3], [1.0, 1, 49, 7, 8, 9, 10, 12, 14]),
                ([4, 3, 3], [1.0, 1, 1, 13, 5, 6, 7, 10, 11, 12]),
                ([6, 3, 3], [2.0, 3, 4, 2, 3, 4, 4, 5, 6, 4, 5, 8]),
                ([6, 3, 4, 1], [1.0, 2, 3, 1, 2, 3, 5, 6, 7, 8, 9, 10, 9, 16]),
                ([4, 4, 3, 2], [1.0, 2, 1, 2, 2, 3, 4, 3, 7, 8, 9, 20, 22]),
            ]
        ]
        + ['np.array(["b", "a", "c"] * 3), np.array([7.0, 1, 9, 8, 2, 10, 12, 3, 14])'],
        # Inside a pair, a group in another order would be taken for the cause.
        properties=dict if form.private else None,
        clues={"": clue},
        forbids=("RegressionTree", "BaseDecisionTree", "DecisionTreeRegressor"),
        section="Lesson 14: Questions about categories",
        mistakes=[
            cl.Mistake(
                higher_group,
                "The grouping is right, but this is the group with the higher mean.",
                credit=0.75,
            ),
            cl.Mistake(
                one_too_few,
                "The group lacks its last category, the one with the highest mean. Return the very "
                "group that scored best: the first cut already has one category below it.",
                credit=0.6,
            ),
            cl.Mistake(
                one_too_many,
                "The group has one category too many. Return the very group that you scored.",
                credit=0.6,
            ),
            cl.Mistake(
                alphabetical,
                "The order of the names means nothing. Sort the categories by their mean `y`.",
            ),
            cl.Mistake(
                below_the_mean,
                "The best cut need not be at the overall mean. Score every cut in the sorted "
                "order.",
            ),
        ],
    )
