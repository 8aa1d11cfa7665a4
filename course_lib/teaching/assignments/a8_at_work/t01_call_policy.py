"""A threshold from costs, and what it costs. The forms differ in the table of costs."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

TERMS = {
    "plain": "A call always prevents the failure.",
    "partial": "A call prevents only 60% of failures. So for a called parcel that would have "
    "failed, count the call and 40% of `failure`.",
    "voucher": "A call always prevents the failure. But a customer who would have been at home is "
    "annoyed by it, and also gets a voucher that costs twice as much as the call.",
    "rebooking": "A call always prevents the failure. But a called parcel that would have failed "
    "must then be booked again, which costs as much as two more calls.",
    "refund": "A call always prevents the failure. A failure that is not prevented also means a "
    "refund, which adds half of `failure` to its cost.",
    "retries": "A call always prevents the failure, but the firm must try three times to reach "
    "each customer. Each try costs `call`.",
}
# The cost of a failure that puts the threshold at a quarter, when a call costs 3.
QUARTER = {"plain": 12, "partial": 20, "voucher": 30, "rebooking": 18, "refund": 8, "retries": 36}


class Form(Choices):
    terms: str = "plain"


FORMS = [Form(terms=terms) for terms in TERMS if terms != "plain"]


def question(form: Form) -> str:
    return f"""
## From probabilities to calls

### Task 1: what does the rule cost? (3 points)

Write `call_policy(y, p, call, failure)`. The NumPy array `y` holds 1 for each parcel that would fail without
a call, and 0 for the others. The array `p` holds a model's well-calibrated probabilities of that.

A call costs `call` pounds, and a failure costs `failure` pounds. {TERMS[form.terms]}
A parcel that is not called and does not fail costs nothing. In lesson 20, every right decision was free. Here a
useful call is not, so repeat the reasoning behind that lesson's formula.

Return two numbers:

1. the **threshold**: the probability at which calling and not calling have the same expected cost;
2. the **mean cost per parcel**, over all the parcels, if the firm calls wherever `p` is above that threshold.
"""


def solution(form: Form, y: Any, p: Any, call: Any, failure: Any) -> Any:
    needless, useful, missed = call, call, failure
    if form.terms == "partial":
        useful = call + 0.4 * failure
    if form.terms == "voucher":
        needless = 3 * call
    if form.terms == "rebooking":
        useful = 3 * call
    if form.terms == "refund":
        missed = 1.5 * failure
    if form.terms == "retries":
        needless = useful = 3 * call
    # At the threshold t: t * useful + (1 - t) * needless = t * missed.
    threshold = needless / (needless + missed - useful)
    costs = np.where(p > threshold, np.where(y == 1, useful, needless), y * missed)
    return threshold, costs.mean()


def visible(form: Form) -> Task:
    return Task(
        "call_policy",
        points=3,
        example=lambda f: f(np.array([0, 1, 0, 1]), np.array([0.01, 0.02, 0.7, 0.9]), 1, 10),
        gives=...,
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    def table(call: Any, failure: Any) -> Any:
        """By what would happen, and then by whether the firm calls."""
        if form.terms == "partial":
            return np.array([[0, call], [failure, call + failure * 2 / 5]])
        if form.terms == "voucher":
            return np.array([[0, call + 2 * call], [failure, call]])
        if form.terms == "rebooking":
            return np.array([[0, call], [failure, call + 2 * call]])
        if form.terms == "refund":
            return np.array([[0, call], [failure + failure / 2, call]])
        if form.terms == "retries":
            return np.array([[0, call * 3], [failure, call * 3]])
        return np.array([[0, call], [failure, call]])

    def break_even(costs: Any) -> Any:
        return costs[0, 1] / (costs[0, 1] + costs[1, 0] - costs[1, 1])

    def at_threshold(y: Any, p: Any, costs: Any, threshold: Any) -> Any:
        return threshold, np.mean(costs[y, (p > threshold).astype(int)])

    def reference(y: Any, p: Any, call: Any, failure: Any) -> Any:
        costs = table(call, failure)
        return at_threshold(y, p, costs, break_even(costs))

    def cut_at_a_half(y: Any, p: Any, call: Any, failure: Any) -> Any:
        return at_threshold(y, p, table(call, failure), 0.5)

    def useful_calls_are_free(y: Any, p: Any, call: Any, failure: Any) -> Any:
        costs = table(call, failure) * [[1, 1], [1, 0]]
        return at_threshold(y, p, costs, break_even(costs))

    def threshold_of_free_calls(y: Any, p: Any, call: Any, failure: Any) -> Any:
        return at_threshold(y, p, table(call, failure), call / (call + failure))

    def total_cost(y: Any, p: Any, call: Any, failure: Any) -> Any:
        threshold, cost = reference(y, p, call, failure)
        return threshold, cost * len(y)

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        results = []
        # A cheap failure raises the threshold, so that some uncalled parcels fail.
        for n, failure in [(40, 20), (75, 8), (120, 15), (60, 7)]:
            p = rng.beta(1, 2, n)
            y = (rng.random(n) < p).astype(int)
            results.append(list(answer(y, p, rng.uniform(1, 2), failure + rng.random())))
        # Here the threshold is exactly a quarter, which is not above itself.
        y, p = np.array([0, 0, 1, 0, 1]), np.array([0.25, 0.1, 0.2, 0.25, 0.7])
        results.append(list(answer(y, p, 3, QUARTER[form.terms])))
        return results

    def by_part(results: Any) -> Any:
        thresholds, costs = zip(*results, strict=True)
        return {"the threshold": thresholds, "the mean cost": costs}

    return cl.Exercise(
        name="call_policy",
        reference=reference,
        probe=probe,
        properties=by_part,
        examples=[
            "np.array([0, 1, 0, 1]), np.array([0.0, 0.05, 0.8, 0.9]), 2, 20",
            "np.array([0, 0, 0, 1, 1]), np.array([0.25, 0.3, 0.6, 0.2, 0.9]), 3, "
            f"{QUARTER[form.terms]}",
            "np.array([1, 1, 0]), np.array([0.9, 0.6, 0.02]), 1.5, 12.5",
        ],
        section="Lesson 20: Two mistakes, two costs",
        clues={
            "": "Return two numbers: the threshold, and then the mean cost.",
            "the threshold": "Write the expected cost of calling, and of not calling, for a "
            "parcel with probability t. Then find the t that makes them equal.",
            "the mean cost": "There are four cases: called or not, and would fail or not. "
            "Write down the cost of each, call where `p` is strictly above the threshold, and "
            "average over all the parcels.",
        },
        mistakes=[
            cl.Mistake(
                cut_at_a_half,
                "Your threshold is 0.5 whatever the costs are. Find the probability at which "
                "calling and not calling cost the same on average.",
                credit=0.25,
            ),
            cl.Mistake(
                useful_calls_are_free,
                "This counts nothing for a called parcel that would have failed. The firm pays "
                "for that call too, which changes both the threshold and the cost.",
                credit=0.25,
            ),
            cl.Mistake(
                threshold_of_free_calls,
                "Your threshold is `call / (call + failure)`. That formula needs both kinds of "
                "correct decision to cost nothing, and here a useful call has a cost.",
                credit=0.4,
            ),
            cl.Mistake(
                total_cost,
                "The threshold is right, but the cost is the total. Take the mean per parcel.",
                credit=0.75,
            ),
        ],
    )
