"""What is said to each possible answer. A page gets the same replies as a table to look up."""

import re
from itertools import pairwise
from typing import NamedTuple

from course_lib.teaching.practice.question import PracticeQuestion

# Valid in JavaScript too. Answers stay below 1,000, so a comma is always a decimal mark.
NUMBER = r"^([-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+))(?: */ *([1-9][0-9]*))? *(%)?$"


class Reply(NamedTuple):
    heading: str
    message: str


class Band(NamedTuple):
    """The reply to any number from `low` to `high`. An option counts as its position."""

    low: float
    high: float
    reply: Reply


RIGHT = Reply("Right", "Compare your steps with the working.")
UNKNOWN = Reply(
    "Not yet",
    "That is not the answer, nor one of the usual slips. Check your arithmetic, and round only "
    "at the end.",
)
NOT_A_NUMBER = Reply("Not read", "Type one number with no unit, such as 2.5 or 2,5 or 5/2.")
NOT_AN_OPTION = Reply("Not read", "Choose one of the options, by its letter.")


def tolerance(value: float) -> float:
    """Room for rounding: to two decimals below 1, and to one decimal or three figures above."""
    if abs(value) < 1:
        return 0.0099
    return 0.0501 if abs(value - round(value)) < 1e-9 else max(0.0501, 0.005 * abs(value))


def bands(question: PracticeQuestion) -> list[Band]:
    def band(answer: float | str, reply: Reply) -> Band:
        value = float(question.options.index(answer) if isinstance(answer, str) else answer)
        return Band(value - tolerance(value), value + tolerance(value), reply)

    slips = (band(answer, Reply("Not yet", why)) for answer, why in question.slips)
    return [band(question.answer, RIGHT), *slips]


def tells_slips_apart(question: PracticeQuestion) -> bool:
    return all(lower.high < upper.low for lower, upper in pairwise(sorted(bands(question))))


def read_number(typed: str) -> float | None:
    """
    >>> [read_number(typed) for typed in ("−2,5", " 3/4", "40 %", "3 kg")]
    [-2.5, 0.75, 0.4, None]
    """
    if not (parts := re.match(NUMBER, typed.strip().replace("−", "-"))):
        return None
    return float(parts[1].replace(",", ".")) / float(parts[2] or 1) / (100 if parts[3] else 1)


def judge(question: PracticeQuestion, typed: str) -> Reply:
    """The reply to a number as it was typed, or to an option's letter."""
    if question.options:
        letters, letter = list(question.lettered()), typed.strip(" .()").upper()
        value: float | None = letters.index(letter) if letter in letters else None
    else:
        value = read_number(typed)
    if value is None:
        return NOT_AN_OPTION if question.options else NOT_A_NUMBER
    return next((reply for low, high, reply in bands(question) if low <= value <= high), UNKNOWN)
