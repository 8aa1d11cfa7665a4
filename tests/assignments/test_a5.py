"""What the generic tests cannot know of a5: partial credit for the burst, and a fair baseline."""

import pytest

import course_lib as cl
from course_lib.data.variants import a5
from course_lib.teaching.judging import check
from tests.assignments.test_every_assignment import STUDENTS, tasks


@pytest.mark.parametrize(
    ("days_late", "mistake"), [(3, "later_that_week"), (6, "later_that_week"), (-9, None)]
)
def test_a_total_that_is_right_for_the_wrong_day_earns_half(days_late, mistake):
    (task,) = (task for task in tasks("a5_time_series") if task.name == "burst")
    exercise = task.exercise(STUDENTS[0])
    day = exercise.reference()["day"] + days_late
    model = cl.Autoregression(1, season=7, jumps=[day]).fit(a5.district_flow(STUDENTS[0]))
    total = model.forecast(10).sum()
    verdict = check(exercise, {"day": day, "total": total})
    assert (verdict.credit, verdict.mistake) == (0.5, mistake)
    assert check(exercise, {"day": day, "total": 1.1 * total}).credit == 0


@pytest.mark.parametrize("student", STUDENTS)
def test_the_baseline_for_demand_beats_the_plain_mean_and_same_as_today(student):
    (task,) = (task for task in tasks("a5_time_series") if task.name == "plan")
    demand = a5.town_use(student)
    means = [demand[: day - 2].mean() for day in range(242, 280)]
    rivals = [cl.rmse(demand[242:], guess) for guess in (means, demand[239:277])]
    assert task.exercise(student).reference()["baseline_rmse"] < min(rivals)
