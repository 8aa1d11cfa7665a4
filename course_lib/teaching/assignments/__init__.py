"""The assignments, each a package with one file for each task. See docs/writing-exercises.md.

These are the solutions of every edition, so the grading sandbox cannot read them.
"""

import importlib
import pkgutil
from types import ModuleType

from course_lib.teaching.assignments.family import Family


def assignment_names() -> list[str]:
    return sorted(found.name for found in pkgutil.iter_modules(__path__) if found.ispkg)


def opening_of(assignment: str) -> ModuleType:
    """The module that gives `title(private)`, `setup(private)` and perhaps `story(private)`."""
    return importlib.import_module(f"{__name__}.{assignment}")


def families_of(assignment: str) -> list[Family]:
    """The assignment's tasks, in the order of their files: t01_…, t02_…."""
    opening = opening_of(assignment)
    files = sorted(found.name for found in pkgutil.iter_modules(opening.__path__))
    modules = (f"{opening.__name__}.{file}" for file in files if file[1:3].isdigit())
    return [Family(importlib.import_module(module), opening) for module in modules]
