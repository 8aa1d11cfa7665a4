"""Assignment 1: fitting, and the gap between fit and prediction, on a letting agency's flats."""

from course_lib.teaching.assignments.family import how_to_work


def title(private: bool) -> str:
    return f"""
# Assignment 1 · Fit and prediction

Covers lessons 01–02. About two hours. 20 points: 15 marked automatically, and 5 for two written answers.

{how_to_work("a1_fit_and_prediction", private)}

Each task stands alone, so you can skip one and come back. You may use `np` and `cl` throughout. Let your code work out each number, and do not round it.
"""


def setup(private: bool) -> str:
    return """
import numpy as np

import course_lib as cl
from course_lib.data.variants.a1 import telling_flats

X, ratings, rent = telling_flats(STUDENT_ID)
names = ["area", "distance", "age", "garden"]

print("The first three flats:", *names)
print(X[:3])
print("Their rents:", rent[:3])
"""


def story(private: bool) -> str:
    return """
## The flats

An agency that rents out flats wants a model that suggests a rent for each new one. You have its records of 60 flats, in random order, as three NumPy arrays. The data are simulated.

| Array | Shape | Holds |
|---|---|---|
| `X` | (60, 4) | `area` (m²), `distance` from the centre (km), `age` (years) and `garden` (1 for yes, 0 for no), in that order |
| `ratings` | (60, 10) | ten scores from 1 to 5 that viewers gave the flat, for light, quiet and so on |
| `rent` | (60,) | the target, in pounds a month |

**The first 48 rows are the training rows, and the last 12 are the test rows.** Every model here is fitted by least squares, with an intercept. Several tasks use these arrays, so do not change them: give any piece that you cut out a new name.
"""
