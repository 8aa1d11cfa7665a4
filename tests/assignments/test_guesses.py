"""A choice with no work behind it earns nothing, and a wrong method never lands on the answer."""

from numbers import Integral

import pytest

from course_lib.data.variants import a4
from course_lib.teaching.judging import check
from tests.assignments.test_every_form import FORMS, PUBLIC, exercise, seeds, task

CHOICES = ["a1-strongest", "a1-decision", "a2-choice", "a2-budget", "a4-oven", "a4-vendor"]


@pytest.mark.parametrize("key", CHOICES)
def test_a_lucky_choice_among_made_up_numbers_earns_nothing(key):
    for form in range(len(FORMS[key])):
        seed = seeds(form)[0]
        hidden = exercise(key, form, seed)
        right = hidden.reference()
        guess = {k: v if isinstance(v, str | Integral) else -1.0 for k, v in right.items()}
        assert check(hidden, guess, seed).credit == 0, form


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("a1-strongest", "dropped_the_sign"),
        ("a1-strongest", "most_positive"),
        ("a2-choice", "kept_the_best"),
        ("a4-oven", "took_the_lowest"),
        ("a4-vendor", "went_by_the_sign"),
        ("a4-vendor", "never_decided"),
    ],
)
def test_a_mistake_that_could_land_on_the_right_choice_is_caught_for_everyone(key, name):
    for student in range(15):
        hidden = task(key, PUBLIC).exercise(f"another-{student}")
        (mistake,) = (each for each in hidden.mistakes if each.name == name)
        assert check(hidden, mistake.implementation()).credit < 1, student


@pytest.mark.parametrize(
    ("key", "label", "answers"),
    [
        ("a1-strongest", "name", {"area", "distance", "age"}),
        ("a4-vendor", "better", {"old", "new", "cannot tell"}),
        ("a4-vendor", "rival", {"old", "rival", "cannot tell"}),
    ],
)
def test_a_class_does_not_all_reach_one_conclusion(key, label, answers):
    checks = (task(key, PUBLIC).exercise(f"another-{student}") for student in range(15))
    assert {hidden.reference()[label] for hidden in checks} == answers


def test_some_measurement_is_too_late_even_where_the_first_draw_ties():
    def fifth_is_last(days):
        return sorted(days.values())[4] == max(days.values())

    tied = next(s for s in map(str, range(20_000)) if fifth_is_last(a4.measurement_days(s)))
    assert not fifth_is_last(a4.telling_life_log(tied)[-1])


@pytest.mark.parametrize("form", range(len(FORMS["a7-audit"])))
def test_a_rounded_in_sample_baseline_does_not_pass(form):
    for seed in seeds(form):
        hidden = exercise("a7-audit", form, seed)
        answers = {mistake.name: mistake.implementation for mistake in hidden.mistakes}

        def credit(answer, hidden=hidden, seed=seed):
            rounded = answer | {"baseline_rmse": round(answer["baseline_rmse"], 1)}
            return check(hidden, rounded, seed).credit

        assert credit(hidden.reference()) == 1
        assert credit(answers["baseline_not_held_out"]()) < 1
        assert credit(answers["gave_the_sd"]()) < 1
