"""In a1 to a3, a student who makes a known mistake hears of it before handing in."""

import pytest

from course_lib.teaching.task import CheckFailed
from tests.assignments.test_every_assignment import PATHS, STUDENTS, tasks

# The example counts each side's rows, in whole shares, and does not compare two seeds' rows.
LEFT_TO_GRADING = {"never_shuffled", "unseeded", "rounded_down", "rounded_up"}


@pytest.mark.parametrize("name", sorted(PATHS)[:3])
def test_known_mistakes_fail_the_visible_example(name):
    functions = [task for task in tasks(name) if task.example]
    assert functions
    for task in functions:
        for mistake in task.exercise(STUDENTS[0]).mistakes:
            if mistake.name not in LEFT_TO_GRADING:
                with pytest.raises(CheckFailed):
                    task.check_visibly({task.name: mistake.implementation})
