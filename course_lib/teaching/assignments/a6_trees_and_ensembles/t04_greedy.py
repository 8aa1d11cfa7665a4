"""What a greedy tree does not prove. The forms differ in the analyst's two claims."""

from course_lib.teaching.assignments.family import Choices, Written

# Each half of the claim, the reply to it, and what earns its point.
CLAIMS = {
    "best": (
        "The algorithm found the best possible tree of depth 3",
        """\
The search is greedy: it takes the best single split at each node and never compares
whole trees, so a better tree of depth 3 may exist.""",
        "the search is greedy, one split at a time, so the tree need not be the best of its\ndepth.",
    ),
    "deeper": (
        "Each split was the best one available, so no other first question could lead to a "
        "better tree",
        "The search is greedy: it scores a question by what it gains at once. A weaker first "
        "question may open the way to much better later ones, and the search never finds out.",
        "a split is judged by its own gain, and not by the splits that it allows later.",
    ),
    "stable": (
        "The algorithm has nothing random in it, so other trips would give the same tree",
        "The same rows give the same tree, but other rows need not. Rival splits often score "
        "almost alike, and a different winner near the top changes everything below it.",
        "a tree is unstable: other rows can change an early split, and all that follow it.",
    ),
    "neither": (
        ", so neither of these affects\nenergy use",
        """\
A predictor that is left out has only failed to win
any one split. Suppose that soft tyres save energy on gravel and waste as much on tarmac, and hard tyres
the reverse. Then neither tyres nor surface changes the mean when asked about alone, as in XOR, so other
predictors win every split although the pair matters greatly.""",
        "a concrete way to matter and be passed over: an interaction like XOR, a similar predictor\nthat won instead, or stronger predictors using up the few splits.",
    ),
    "alone": (
        ". And I tried a split on each of the two alone, which gained nothing, so we can stop "
        "recording them",
        "Two predictors can matter together and not alone. If soft tyres save energy on gravel "
        "and waste as much on tarmac, and hard tyres the reverse, neither moves the mean by "
        "itself, as in XOR.",
        "an interaction like XOR, in which neither predictor changes the mean alone.",
    ),
    "unused": (
        ". And whatever a tree leaves out has no bearing on energy use",
        "A tree of depth 3 has room for seven questions, so most of forty predictors must be left "
        "out. Tyres could also lose every split to a close relative, such as the van's model, "
        "and still matter greatly.",
        "a concrete way to matter and be passed over: a similar predictor that won, stronger "
        "ones using up the few splits, or an interaction like XOR.",
    ),
}


class Form(Choices):
    first: str = "best"
    second: str = "neither"


FORMS = [
    Form(first=first, second=second)
    for first in ("deeper", "stable")
    for second in ("alone", "unused")
]


def written(form: Form) -> Written:
    claims, replies, points = zip(CLAIMS[form.first], CLAIMS[form.second], strict=True)
    return Written(
        name="greedy",
        points=2,
        question=f"""
## Task 4: what the tree does not ask (2 points, written)

An analyst offers a tree forty predictors and grows it to depth 3. It never asks about tyre type or road
surface. She writes: "{"".join(claims)}."

In three or four sentences, say what is wrong with each half of her claim. Include a way in which tyres
and surface could matter a great deal and still be passed over.
""",
        answer=" ".join(replies),
        rubric="\n".join(f"1 point: {point}" for point in points),
    )
