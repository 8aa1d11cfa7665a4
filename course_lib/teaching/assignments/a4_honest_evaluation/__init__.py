"""Assignment 4: choosing without the test rows, leaks and intervals, at a battery factory."""

from course_lib.teaching.assignments.family import how_to_work


def title(private: bool) -> str:
    return f"""
# Assignment 4 · Honest evaluation

Covers lessons 10–12. About two hours, for 20 points: 15 checked automatically and 5 for written
answers.

You have joined a factory that makes rechargeable batteries. Several models are about to be put
to work, and you must say which of their scores can be believed. The factory is simulated, and your
ID gives you data of your own, so your numbers will differ from your classmates'.

{how_to_work("a4_honest_evaluation", private)}

Each task stands alone, so you can skip one and come back. Add cells of your own if you like. Let your code work out each number, and do not round it.
"""


def setup(private: bool) -> str:
    return """
import numpy as np

import course_lib as cl
from course_lib.data.variants import a4

temperature, capacity = a4.telling_oven_trial(STUDENT_ID)  # task 1
log, batch, life, known_on_day = a4.telling_life_log(STUDENT_ID)  # task 4
lot, trial_life, *predictions = a4.telling_vendor_trial(STUDENT_ID)  # task 5
old_prediction, new_prediction, rival_prediction = predictions
"""
