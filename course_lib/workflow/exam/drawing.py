"""Choosing an exam's questions, so that no version and no recent exam has the same ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypedDict

import numpy as np

from course_lib.teaching import practice
from course_lib.teaching.practice.question import PracticeQuestion
from course_lib.workflow.errors import CourseError

_CANDIDATES = 200


class Printed(TypedDict):
    """A question as text alone. It is stored, so a later release prints the same paper."""

    lesson: int
    family: str
    story: str
    lines: list[list[str]]
    ask: str
    options: dict[str, str]
    answer: str
    slips: list[tuple[str, str]]
    working: list[str]


Paper = list[Printed]


def draw_papers(
    seed: int, lessons: Sequence[int], versions: int, questions: int, earlier: list[list[Paper]]
) -> list[Paper]:
    """A question's number stands for the same family in every version."""
    rng = np.random.default_rng([abs(seed), len(earlier)])
    recent = [each for exam in earlier[-1:] for paper in exam for each in paper]
    ever = {_wording(each) for exam in earlier for paper in exam for each in paper}
    papers: list[Paper] = [[] for _ in range(versions)]
    for lesson, turn in list(_families(rng, lessons, questions, recent)):
        for paper in papers:
            paper.append(_fresh(rng, lesson, turn, recent, ever))
            recent.append(paper[-1])
    return papers


def _families(
    rng: np.random.Generator, lessons: Sequence[int], questions: int, recent: list[Printed]
) -> Iterator[tuple[int, int]]:
    """Lessons get equal shares. Within one, the families that the last exam left out go first."""
    shares = Counter(np.resize(rng.permutation(lessons), questions).tolist())
    used = Counter((each["lesson"], each["family"]) for each in recent)
    for lesson in sorted(shares):
        names = [family.__name__ for family in practice.families(lesson)]
        turns = rng.permutation(len(names)).tolist()
        turns.sort(key=lambda turn: used[lesson, names[turn]])
        for turn in np.resize(turns, shares[lesson]).tolist():
            yield lesson, turn


def _fresh(
    rng: np.random.Generator, lesson: int, turn: int, recent: list[Printed], ever: set[str]
) -> Printed:
    """Never a recent question. If possible no older one either, nor one that only looks new."""
    family = practice.families(lesson)[turn].__name__
    alike = [each for each in recent if each["family"] == family]
    barred = set(map(_wording, alike))
    workings = Counter(tuple(each["working"]) for each in alike)

    def staleness(question: Printed) -> tuple[int, bool]:
        return workings[tuple(question["working"])], _wording(question) in ever

    candidates = []
    for _ in range(_CANDIDATES):
        question = _printed(practice.draw(lesson, turn, rng), lesson, family)
        if _wording(question) not in barred:
            if not any(staleness(question)):
                return question
            candidates.append(question)
    if not candidates:
        raise CourseError(
            f"Lesson {lesson:02d} has too few questions that are neither in another version nor in "
            "the last exam. Ask for fewer questions or versions, or for more lessons."
        )
    return min(candidates, key=staleness)


def _wording(question: Printed) -> str:
    options = sorted(question["options"].values())
    return repr([question["story"], question["lines"], question["ask"], options])


def _printed(question: PracticeQuestion, lesson: int, family: str) -> Printed:
    return Printed(
        lesson=lesson,
        family=family,
        story=question.story,
        lines=question.lines(),
        ask=question.ask,
        options=question.lettered(),
        answer=question.label(question.answer),
        slips=[(question.label(answer), why) for answer, why in question.slips],
        working=list(question.working),
    )
