"""Scoring, checking and grading run a notebook, with any call to them that was left in it."""

import os

VARIABLE = "NBGRADER_EXECUTION"  # nbgrader sets it too.


def is_unattended() -> bool:
    """Whether one of them is running this code, which must then not start another."""
    return VARIABLE in os.environ
