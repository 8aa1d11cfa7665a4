"""Assignment 6: trees and ensembles, for a parcel company's electric vans."""

from course_lib.teaching.assignments.family import how_to_work


def title(private: bool) -> str:
    return f"""
# Assignment 6 · Trees and ensembles

Covers lessons 14–15. About two hours, for 20 points: 15 are graded automatically and 5 by a person.

A parcel company is moving to electric vans, and needs to know how much energy a trip will take and
how long a van will take to charge. Its records are simulated, and your ID gives you your own.

{how_to_work("a6_trees_and_ensembles", private)}

Each task stands alone, so you can skip one and come back. Add cells of your own if you like. Let your code work out each number, and do not round it.
"""


def setup(private: bool) -> str:
    return """
import numpy as np

import course_lib as cl
from course_lib.data.variants import a6

# 240 independent trips. The columns are distance (km), load (kg) and temperature (°C).
X_trips, energy = a6.trips(STUDENT_ID)  # energy is in kWh

# 180 charges, six for each of 30 vans. The columns are odometer (1,000 km) and age (months).
X_charges, minutes, van = a6.fleet_charges(STUDENT_ID)  # van says which van each row is from
"""
