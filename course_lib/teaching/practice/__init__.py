"""Generated questions for pencil and paper: module `l03` holds the `FAMILIES` of lesson 03.

Everything here is plain data drawn with NumPy alone, so that it also runs in a browser.
"""

import importlib
import pkgutil
import re

import numpy as np

from course_lib.teaching.practice.answers import tells_slips_apart
from course_lib.teaching.practice.question import Family, PracticeQuestion

MOST_TRIES = 1000


def numbers() -> list[int]:
    """The lessons that have practice questions."""
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return sorted(int(name[1:]) for name in names if re.fullmatch(r"l\d\d", name))


def families(lesson: int) -> list[Family]:
    if lesson not in numbers():
        raise ValueError(f"Lesson {lesson!r} has no practice questions.")
    return list(importlib.import_module(f"{__name__}.l{lesson:02d}").FAMILIES)


def draw(lesson: int, turn: int, seed: int | np.random.Generator | None = None) -> PracticeQuestion:
    """A question from the family whose turn it is. Without a seed, it is new each time."""
    offered = families(lesson)
    family, rng = offered[turn % len(offered)], np.random.default_rng(seed)
    for _ in range(MOST_TRIES):
        if (question := family(rng)) and tells_slips_apart(question):
            return question
    raise RuntimeError(f"{family.__name__} draws no question whose slips can be told apart.")
