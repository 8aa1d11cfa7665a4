"""Assignment 8: from a parcel firm's raw log to decisions, in pandas and scikit-learn."""

from course_lib.teaching.assignments.family import how_to_work


def title(private: bool) -> str:
    return f"""
# Assignment 8 · At work

Covers lessons 18–22. Allow about two hours. There are 20 points: 15 are awarded automatically, and 5
by a person who reads your explanations.

{how_to_work("a8_at_work", private)}

Each task stands alone, so you can skip one and come back. Add cells of your own if you like. Let your code work out each number, and do not round it.
"""


def setup(private: bool) -> str:
    return """
import numpy as np

import course_lib as cl
from course_lib.data.variants import a8

facts, pilot_failed, pilot_value = a8.pilot(STUDENT_ID)
calibration, later = a8.round_times(STUDENT_ID)
log = a8.parcel_log(STUDENT_ID)
"""


def story(private: bool) -> str:
    return """
You work for a parcel firm. A delivery **fails** when nobody is at home, and the driver must come again.
The firm can prevent this: it can **call** the customer on the evening before. But calls cost money too.
Whom should it call? All the data are simulated.
"""
