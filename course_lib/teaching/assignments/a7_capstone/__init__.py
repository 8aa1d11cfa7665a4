"""Assignment 7: the whole method, on a cleaning firm's log of visits."""

from course_lib.teaching.assignments.family import how_to_work


def title(private: bool) -> str:
    return f"""
# Assignment 7 · Capstone

Covers lessons 00–17. Allow about two hours. There are 20 points: 15 are awarded automatically, and 5
by a person who reads your explanations.

{how_to_work("a7_capstone", private)}

Each task stands alone, so you can skip one and come back. Add cells of your own if you like. Let your code work out each number, and do not round it.
"""


def setup(private: bool) -> str:
    return """
import numpy as np

import course_lib as cl
from course_lib.data.variants import a7

log = a7.city_log(STUDENT_ID)
"""
