"""Assignment 5: forecasting for a water company."""

from course_lib.teaching.assignments.family import how_to_work


def title(private: bool) -> str:
    return f"""
# Assignment 5 · Time series

Covers lesson 13. Allow about two hours. There are 20 points: 15 are awarded automatically, and 5 by
a person who reads your explanations.

{how_to_work("a5_time_series", private)}

Each task stands alone, so you can skip one and come back. Add cells of your own if you like. Let your code work out each number, and do not round it.
"""


def setup(private: bool) -> str:
    return """
import numpy as np

import course_lib as cl
from course_lib.data.variants import a5

demand = a5.town_use(STUDENT_ID)
prices = a5.supply_prices(STUDENT_ID)
flow = a5.district_flow(STUDENT_ID)
"""
