"""Whose code a cell holds, which decides how far it is trusted."""

from enum import Enum


class Author(Enum):
    INSTRUCTOR = "a locked cell or a test"
    EITHER = "a cell that was handed out and may be edited"
    STUDENT = "an answer, or a cell that the student added"
