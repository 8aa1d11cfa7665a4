"""Reading a question as a student does: from its text and table, never from its answer."""

import re

import numpy as np

from course_lib.teaching.practice.question import NO_FLAW


def numbers_in(text):
    return [float(each.replace("−", "-")) for each in re.findall(r"−?\d+(?:\.\d+)?", text)]


def words(question, heading):
    return np.array(next(cells for name, *cells in question.lines() if name == heading))


def row(question, heading):
    return np.array(numbers_in(" ".join(words(question, heading))))


def lines_in(text):
    """Each "ŷ = 3 − 2x" as a function."""
    found = re.findall(r"ŷ = (\d+) ([+−]) (\d*)x", text)
    return [np.poly1d([int(b or 1) * (1 if sign == "+" else -1), int(a)]) for a, sign, b in found]


def option(question, pattern):
    (found,) = (each for each in question.options if re.search(pattern, each))
    return found


def flaw(question, *signs):
    """The one step that shows a sign of a flaw, if there is one."""
    found = [each for each in question.options if re.search("|".join(signs), each)]
    assert len(found) <= 1
    return found[0] if found else NO_FLAW


def by_sign(text, signs):
    """The one key whose pattern is in the text."""
    (found,) = (key for key, pattern in signs.items() if re.search(pattern, text))
    return found
