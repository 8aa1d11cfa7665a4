"""The bag that a6 has students test on new vans is worth testing."""

import pytest

from tests.assignments.test_every_assignment import STUDENTS, tasks


@pytest.mark.parametrize("student", STUDENTS[:3])
def test_the_bag_clearly_beats_the_mean_on_new_vans(student):
    (task,) = (task for task in tasks("a6_trees_and_ensembles") if task.name == "new_van_mse")
    errors = task.exercise(student).reference()
    assert errors["bag"] < 0.6 * errors["baseline"]
