"""What bagging can and cannot do. The forms differ in the stable model, and the manager's hope."""

from course_lib.teaching.assignments.family import Choices, Written

# The stable model's name and code, and why a bag of it changes little.
STABLE = {
    "line": (
        "the linear model",
        "cl.Linear()",
        "Linear fits vary little and smoothly, and their average is another linear model, almost "
        "the one fitted to all the rows. It still cannot follow the jumps in the data, which is bias.",
    ),
    "mean": (
        "the baseline",
        "cl.RegressionTree(max_depth=0)",
        "The baseline is a mean, which hardly varies, and the average of many bootstrap means is "
        "almost the mean of all the rows. It still ignores every predictor, which is bias.",
    ),
}
# The manager's words, what to explain, and the reply.
HOPES = {
    "zero": (
        "with a million\nmembers, so that the error goes to zero",
        "what a million members would achieve for either",
        "With more members the error only levels off, because they all share one training set and "
        "the same bias. Nor can any model predict the noise in a new trip, so zero is out of reach.",
    ),
    "overfit": (
        "but with no more\nthan 50 members, or it will start to overfit",
        "what more than 50 members would do to either",
        "More members do not overfit: each is no more flexible than before, and a larger bag only "
        "averages away more of the luck of the samples. The error levels off, at a cost in time.",
    ),
    "data": (
        "since 50 bootstrap\nsamples are as good as 50 times as many trips",
        "whether 50 samples are as good as more trips",
        "The samples all come from the same 240 trips, so they add no information and the members "
        "share those trips' accidents. New trips would reduce that part of the error too.",
    ),
}
POINTS = {
    "zero": "the error levels off above zero, with a reason (noise, bias or the shared training set).",
    "overfit": "more members do no harm; the error levels off, since averaging adds no flexibility.",
    "data": "bootstrap samples reuse the same rows, so the members' errors are not independent.",
}


class Form(Choices):
    stable: str = "line"
    hope: str = "zero"


FORMS = [Form(stable=stable, hope=hope) for stable in STABLE for hope in ("overfit", "data")]


def written(form: Form) -> Written:
    (name, code, why), (words, asked, reply) = STABLE[form.stable], HOPES[form.hope]
    return Written(
        name="bagging",
        points=3,
        question=f"""
## Task 8: bag everything? (3 points, written)

A manager hears that bagging improved a tree, and asks you to bag {name} too, "{words}".

On your trips, cross-validate `cl.RegressionTree()` and `{code}`, each alone and in a bag of 50.
Report the four MSEs. Then reply to the manager in about five sentences: explain why bagging treats the
two models so differently, and {asked}.
""",
        scratch="# Work out the four MSEs here, and quote them in your answer below.",
        answer=f"""
The four numbers vary between students. The bagged tree's MSE is clearly below the single
tree's, and the other two are almost equal.

A deep tree is unstable: small changes in its rows move its thresholds and leaves, so its bootstrap copies
disagree, and averaging them cancels much of that variance. {why} {reply}
""",
        rubric=f"""
1 point: four held-out MSEs, with the tree's gain put down to lower variance. 1 point: {name} is
stable, so its bag is close to the original and its bias stays. 1 point: {POINTS[form.hope]}
""",
    )
