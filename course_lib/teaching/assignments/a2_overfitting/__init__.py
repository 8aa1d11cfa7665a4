"""Assignment 2: overfitting, the razor, and the sources of error, at a tile factory."""

from course_lib.teaching.assignments.family import how_to_work


def title(private: bool) -> str:
    return f"""
# Assignment 2 · Overfitting

Covers lessons 03–06. About two hours, for 20 points: 15 checked automatically, and 5 for two written
answers.

A tile factory wants to predict a tile's **strength**, in megapascals (MPa), from the **hours** it spends in
the kiln. The factory is simulated, and your ID gives you your own kilns, so your numbers and decisions will
differ from your classmates'.

{how_to_work("a2_overfitting", private)}

Each task stands alone, so you can skip one and come back. You may use `np` and `cl` throughout. Let your code work out each number, and do not round it.
"""


def setup(private: bool) -> str:
    return """
import numpy as np

import course_lib as cl
from course_lib.data.variants import a2

x_train, y_train, x_held, y_held = a2.telling_clay_trial(STUDENT_ID)  # for task 2
kiln, log, archive = a2.old_kiln(STUDENT_ID)  # for task 5
"""
