"""Assignment 3: the test-set method, leave-one-out and K-fold, on a log of electric vans."""

from course_lib.teaching.assignments.family import how_to_work


def title(private: bool) -> str:
    return f"""
# Assignment 3 · Cross-validation

Covers lessons 07–09. Allow about two hours. There are 20 points: 15 are awarded automatically,
and 5 by a person who reads your explanations.

{how_to_work("a3_cross_validation", private)}

Each task stands alone, so you can skip one and come back. You may use `np` and `cl` throughout. Let your code work out each number, and do not round it.
"""


def setup(private: bool) -> str:
    return f"""
import numpy as np

import course_lib as cl
from course_lib.data.variants import a3

temperature, energy = a3.{"telling_van_log" if private else "van_log"}(STUDENT_ID)
fold_sizes, fold_rmse = a3.fold_report(STUDENT_ID)
"""
