"""A paired comparison with one piece of evidence a site. The forms differ in a site's score."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

SCORES = {
    "squared": "MSE",
    "absolute": "**mean absolute error**",
    "root": "**RMSE**",
    "worst": "**largest absolute error**",
    "percent": "**mean absolute error, each as a percentage of the real minutes,**",
}


class Form(Choices):
    score: str = "squared"


FORMS = [Form(score=score) for score in SCORES if score != "squared"]


def question(form: Form) -> str:
    share = "\n\nThe verdict counts only if the mean is right too." if form.private else ""
    return f"""
### Task 3: is the new model really better? (4 points)

Two models have predicted the same test visits. Visits to one site share its quirks, so the firm counts
**each site as one piece of evidence**, with the same weight however many visits it had.

Write `gain_by_site(y, old, new, sites)`. All four are NumPy arrays with one entry for each visit: the real
minutes, the two models' predictions, and the site's code. The visits are in no particular order.

A site's *gain* is the old model's {SCORES[form.score]} on that site's visits minus the new model's. Return three things:

1. the mean of the sites' gains;
2. its standard error, using an SD that divides by one less than the number of sites (`ddof=1`);
3. a verdict, from the interval of two standard errors either side of the mean: `"new"` if the whole
   interval favours the new model, `"old"` if it favours the old one, and otherwise `"unclear"`.{share}
"""


def solution(form: Form, y: Any, old: Any, new: Any, sites: Any) -> Any:
    def score(predicted: Any, rows: Any) -> Any:
        sizes = np.abs(y - predicted)[rows]
        if form.score == "absolute":
            return np.mean(sizes)
        if form.score == "root":
            return np.sqrt(np.mean(sizes**2))
        if form.score == "worst":
            return np.max(sizes)
        if form.score == "percent":
            return np.mean(100 * sizes / y[rows])
        return np.mean(sizes**2)

    gains = [score(old, sites == site) - score(new, sites == site) for site in np.unique(sites)]
    gain, error = np.mean(gains), np.std(gains, ddof=1) / np.sqrt(len(gains))
    if abs(gain) <= 2 * error:
        return gain, error, "unclear"
    return gain, error, "new" if gain > 0 else "old"


def visible(form: Form) -> Task:
    if form.private:
        return Task(
            "gain_by_site",
            points=4,
            # The new model is exact. The old one misses by 1 and 7 at one site, and 13 at the other.
            example=lambda f: f(
                np.full(3, 50.0),
                np.array([51.0, 63, 43]),
                np.full(3, 50.0),
                np.array(["S1", "S2", "S1"]),
            ),
            gives=...,
        )
    return Task(
        "gain_by_site",
        points=4,
        # The new model is exact, so the gains are 5 at the site with two visits and 25 at the other.
        example=lambda f: f(
            np.zeros(3), np.array([1.0, 5, 3]), np.zeros(3), np.array(["S1", "S2", "S1"])
        ),
        gives=[15.0, 10.0, "unclear"],
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    def scores(y: Any, predicted: Any, site: Any) -> Any:
        visits, sizes = np.bincount(site), abs(y - predicted)
        if form.score == "absolute":
            return np.bincount(site, sizes) / visits
        if form.score == "root":
            return (np.bincount(site, sizes**2) / visits) ** 0.5
        if form.score == "worst":
            return np.max(sizes * (site == np.arange(len(visits))[:, None]), axis=1)
        if form.score == "percent":
            return 100 * np.bincount(site, sizes / y) / visits
        return np.bincount(site, sizes**2) / visits

    def gains_of(y: Any, old: Any, new: Any, sites: Any) -> Any:
        site = np.unique(sites, return_inverse=True)[1]
        return scores(y, old, site) - scores(y, new, site)

    def summary(gains: Any, ddof: int = 1, reach: int = 2) -> Any:
        gain, error = np.mean(gains), np.sqrt(np.var(gains) / (len(gains) - ddof))
        margin = reach * error
        return gain, error, "new" if gain > margin else "old" if gain < -margin else "unclear"

    def reference(y: Any, old: Any, new: Any, sites: Any) -> Any:
        return summary(gains_of(y, old, new, sites))

    def counted_visits(y: Any, old: Any, new: Any, sites: Any) -> Any:
        return reference(y, old, new, np.arange(len(y)))

    def site_repeated_for_each_visit(y: Any, old: Any, new: Any, sites: Any) -> Any:
        visits = np.unique(sites, return_counts=True)[1]
        return summary(np.repeat(gains_of(y, old, new, sites), visits))

    def went_by_the_sign(y: Any, old: Any, new: Any, sites: Any) -> Any:
        return summary(gains_of(y, old, new, sites), reach=0)

    def new_minus_old(y: Any, old: Any, new: Any, sites: Any) -> Any:
        return reference(y, new, old, sites)

    def no_ddof(y: Any, old: Any, new: Any, sites: Any) -> Any:
        return summary(gains_of(y, old, new, sites), ddof=0)

    def probe(answer: Any, rng: np.random.Generator) -> Any:
        results = []
        # The mean gain is about this many standard errors, so that every verdict comes up.
        for strength in rng.permutation([2.6, -4.5, -2.4, 1.5, -1.5, 0.6]):
            site = rng.permutation(np.repeat(np.arange(12), rng.permutation(12) % 5 + 1))
            worse = rng.normal(0, 0.05, 12)
            worse += strength * worse.std(ddof=1) / np.sqrt(12) - worse.mean()
            y, missed = rng.normal(150, 12, len(site)), rng.uniform(20, 30, len(site))
            old = y + missed * (1 + worse[site] + rng.normal(0, 0.005, len(site)))
            new = y + missed * rng.choice([-1, 1], len(site))
            codes = np.array([f"S{number:04}" for number in site])
            results.append(list(answer(y, old, new, codes)))
        # With few visits each one matters, and the mean falls at all distances from 0.
        for better in np.tile([-1, 1], 15):
            y, missed = rng.normal(150, 12, 5), rng.normal(0, [[9], [4]], (2, 5))
            codes = rng.permutation(["S7", "S7", "S2", "S2", "S30"])
            results.append(list(answer(y, *(y + missed[::better]), codes)))
        return results

    verdict = "the verdict, which counts only with the mean" if form.private else "the verdict"

    def by_part(results: Any) -> Any:
        gains, errors, verdicts = zip(*results, strict=True)
        if form.private:
            # The same model wins by any score, so a verdict counts only with its mean.
            verdicts = (verdicts, gains)
        return {"the mean gain": gains, "the standard error": errors, verdict: verdicts}

    return cl.Exercise(
        name="gain_by_site",
        reference=reference,
        probe=probe,
        examples=[
            "np.full(4, 10.0), np.array([14.0, 7, 15, 12]), np.array([11.0, 8, 13, 9]), "
            'np.array(["A", "B", "C", "A"])',
            # Between them, these put the mean on each side of each end of the interval.
            *(
                f'np.full(2, 10.0), np.array({old}), np.array({new}), np.array(["A", "B"])'
                for missed in ([11.0, 14], [12.0, 7], [8.0, 15], [14.0, 15])
                for old, new in ((missed, [10.0, 10]), ([10.0, 10], missed))
            ),
            # At one site the two models do worst on different visits, and miss on both sides.
            "np.array([10.0, 20, 10, 40, 50]), np.array([19.0, 22, 9, 38, 45]), "
            'np.array([11.0, 19, 4, 42, 53]), np.array(["B", "A", "B", "B", "A"])',
            # The gains are small and uneven, and yet they give a verdict.
            *(
                f'np.full(3, 300.0), np.array({old}), np.array({new}), np.array(["A", "B", "C"])'
                for missed in [[300.5, 299.6, 300.9]]
                for old, new in ((missed, [300.0] * 3), ([300.0] * 3, missed))
            ),
        ],
        clues={
            "": "Return the mean, the standard error and the verdict, in that order.",
            "the mean gain": "Print one gain for each site: the old model's "
            f"{SCORES[form.score].replace('*', '')} on its visits, minus the new model's. Then "
            "take their plain mean.",
            "the standard error": "It is the SD of the sites' gains, with `ddof=1`, divided by the "
            "square root of the number of sites.",
            verdict: 'It is "new" if the mean is more than two standard errors above 0, "old" if '
            'it is more than two below, and otherwise "unclear".',
        },
        properties=by_part,
        section="Lesson 12: Compare row by row",
        mistakes=[
            cl.Mistake(
                counted_visits,
                "This counts every visit as separate evidence. Score each site first, "
                "and work with one gain for each site.",
                credit=0.25,
            ),
            cl.Mistake(
                site_repeated_for_each_visit,
                "Each site's gain is counted once for every visit to it. Loop over "
                "`np.unique(sites)`, which lists each site once.",
                credit=0.5,
            ),
            cl.Mistake(
                went_by_the_sign,
                "The numbers are right, but the verdict goes by the sign of the mean. It is "
                "unclear whenever the interval includes zero.",
            ),
            cl.Mistake(
                new_minus_old,
                "The sign is reversed. A gain is the old model's score minus the new model's.",
                credit=0.6,
            ),
            cl.Mistake(
                no_ddof, "The SD divides by the number of sites. Use `ddof=1`.", credit=0.85
            ),
        ],
    )
