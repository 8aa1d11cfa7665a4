"""A choice with no work behind it earns nothing, and a wrong method never lands on the answer."""

import pytest

from course_lib.teaching.judging import check
from tests.assignments.test_every_form import FORMS, PUBLIC, exercise, seeds, task

CHOICES = {
    "a1-strongest": "name",
    "a1-decision": "keep",
    "a2-choice": "kept degree",
    "a2-budget": "buy",
    "a4-oven": "degree",
    "a4-vendor": "better",
}


@pytest.mark.parametrize("key", CHOICES)
def test_a_lucky_choice_among_made_up_numbers_earns_nothing(key):
    for form in range(len(FORMS[key])):
        seed = seeds(form)[0]
        hidden, label = exercise(key, form, seed), CHOICES[key]
        guess = dict.fromkeys(task(key, form).form, -1.0) | {label: hidden.reference()[label]}
        assert check(hidden, guess, seed).credit == 0, form


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("a1-strongest", "dropped_the_sign"),
        ("a2-choice", "kept_the_best"),
        ("a4-oven", "took_the_lowest"),
        ("a4-vendor", "went_by_the_sign"),
    ],
)
def test_a_mistake_that_could_land_on_the_right_choice_is_caught_for_everyone(key, name):
    for student in range(15):
        hidden = task(key, PUBLIC).exercise(f"another-{student}")
        (mistake,) = (each for each in hidden.mistakes if each.name == name)
        assert check(hidden, mistake.implementation()).credit < 1, student
