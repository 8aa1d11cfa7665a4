"""Lesson 14: splitting rows, and reading a tree."""

import numpy as np
from numpy.random import Generator

from course_lib.teaching.practice.question import PracticeQuestion, Step, find_the_flaw
from course_lib.teaching.practice.writing import (
    between,
    different,
    listed,
    mean_of,
    mean_square,
    num,
    pick,
)


def score_a_split(rng: Generator) -> PracticeQuestion | None:
    rows = between(rng, 5, 6)
    x, y = different(rng, 1, 9, rows), rng.integers(1, 13, rows)
    threshold = np.sort(x)[pick(rng, [1, rows - 3])] + 0.5
    left, right = y[x <= threshold], y[x > threshold]
    if left.sum() % len(left) or right.sum() % len(right):
        return None
    rss = len(left) * left.var() + len(right) * right.var()
    working = [
        f"{name}: y is {listed(side)}, with a mean of {num(side.mean())}. "
        f"Its MSE is {mean_square(side - side.mean())}."
        for name, side in [("Yes", left), ("No", right)]
    ]
    working.append(
        f"Weight each side by its rows: ({len(left)} × {num(left.var())} + {len(right)} × "
        f"{num(right.var())}) / {rows} = {num(rss / rows)}."
    )
    slips = [
        (
            (left.var() + right.var()) / 2,
            "You gave the two sides equal weight. Weight each by its rows.",
        ),
        (left.var() + right.var(), "You added the two MSEs. Weight each by its share of the rows."),
        (y.var(), "That is the MSE with no split. Each side predicts its own mean."),
    ]
    story, table = f"A tree asks: is x at most {threshold}?", {"x": x, "y": y}
    if pick(rng, [True, False]):
        slips.append((rss, "That is the RSS. Divide by the number of rows."))
        return PracticeQuestion(
            story, "What is the weighted MSE of this split?", rss / rows, slips, working, table
        )
    if y.sum() % rows:
        return None
    slips = [(y.var() - value, why) for value, why in slips[:2]]
    slips.append((rss / rows, "That is the MSE after the split. Subtract it from the MSE before."))
    working += [
        f"With no split, the mean is {num(y.mean())}, and the MSE is {mean_square(y - y.mean())}.",
        f"The fall is {num(y.var())} − {num(rss / rows)}.",
    ]
    ask = "By how much does this split lower the training MSE?"
    return PracticeQuestion(story, ask, y.var() - rss / rows, slips, working, table)


def predict_from_a_tree(rng: Generator) -> PracticeQuestion | None:
    area, age, rent = (
        10 * rng.integers(3, 10, 7),
        5 * rng.integers(1, 9, 7),
        different(rng, 5, 20, 7),
    )
    area_cut, age_cut = 10 * between(rng, 5, 7), 5 * between(rng, 3, 6)
    new_area, new_age = area_cut + 10 * between(rng, -1, 2), age_cut + 5 * between(rng, -2, 2)
    is_small, is_young = new_area <= area_cut, new_age <= age_cut
    asks_again = pick(rng, [True, False])  # on which answer the second question follows
    side = (area <= area_cut) == is_small
    deep = side & ((age <= age_cut) == is_young)
    leaf, other = (deep, side) if is_small == asks_again else (side, deep)
    if not (deep.any() and (side & ~deep).any() and (~side).any()) or leaf.sum() < 2:
        return None
    if len(set(age[(area <= area_cut) == asks_again] <= age_cut)) < 2:
        return None
    word = {True: "yes", False: "no"}
    story = (
        "These seven flats are a tree's training rows. It first asks: "
        f"is the area at most {area_cut}? Only "
        f"if the answer is {word[asks_again]}, it then asks: is the age at most {age_cut}?"
    )
    working = [f"Is {new_area} at most {area_cut}? The answer is {word[is_small]}."]
    if is_small == asks_again:
        working.append(f"Is {new_age} at most {age_cut}? The answer is {word[is_young]}.")
        why = "You stopped after the first question. On this side, the tree asks a second one."
    else:
        why = "You asked about age too. On this side, the tree stops after the first question."
    working.append(f"The leaf predicts the mean rent of its training rows: {mean_of(rent[leaf])}.")
    slips = [
        (rent[other].mean(), why),
        (rent.mean(), "That is the mean of all the rows. Use only those in the same leaf."),
        (
            rent[leaf].sum(),
            "That is the sum of the rents in the leaf. The leaf predicts their mean.",
        ),
    ]
    ask = f"What rent does it predict for an area of {new_area} and an age of {new_age}?"
    return PracticeQuestion(
        story, ask, rent[leaf].mean(), slips, working, {"Area": area, "Age": age, "Rent": rent}
    )


def claims_about_a_tree(rng: Generator) -> PracticeQuestion:
    depth = between(rng, 3, 6)
    return find_the_flaw(
        rng,
        f"A student grows a tree of depth {depth} on {100 * between(rng, 2, 9)} rows, with a "
        "constant in each leaf. "
        "These are her notes.",
        [
            Step(
                "“Each split is the one with the lowest weighted MSE for the rows of its node.”",
                "“Each split is the one that puts equal numbers of rows on the two sides.”",
                "A split is scored by the error that it leaves. Its two sides may differ in size.",
            ),
            Step(
                f"“The tree can give at most {2**depth} different predictions.”",
                f"“The tree can give at most {2 * depth} different predictions.”",
                f"Each level can double the leaves, so {depth} levels give at most {2**depth}.",
            ),
            Step(
                "“I chose the depth by its error on held-out rows.”",
                "“I chose the depth by its error on the training rows.”",
                "Depth is flexibility, so training error always prefers more of it.",
            ),
            Step(
                "“Another tree of this depth might have a lower training error.”",
                "“No other tree of this depth can have a lower training error.”",
                "The search is greedy. The best next split need not lead to the best tree.",
            ),
            Step(
                "“Every row that reaches the same leaf gets the same prediction.”",
                "“Within a leaf, the prediction may rise a little with x.”",
                "A leaf predicts one number: the mean of its training rows.",
            ),
            Step(
                "“The tree can never predict a value above the largest training y.”",
                "“For a very large x, the tree could predict a value above the largest training "
                "y.”",
                "Each prediction is a mean of some training values, "
                "so it stays within their range.",
            ),
        ],
    )


FAMILIES = [score_a_split, predict_from_a_tree, claims_about_a_tree]
