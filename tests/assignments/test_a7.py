"""The capstone's unseen rows stay unseen, and the public source does not predict them."""

import cloudpickle
import numpy as np
import pytest

import course_lib as cl
from course_lib.data.variants import a7
from course_lib.teaching.judging import check
from tests.assignments.test_every_assignment import STUDENTS, tasks

KNOWN = ["area_m2", "floor", "windows", "days_since_clean", "hour", "weather"]


def unseen_sites(student, seed=0):
    (task,) = (task for task in tasks("a7_capstone") if task.name == "predict_minutes")
    return task.exercise(student, seed)


def tables_sent(student, seed):
    probe = cloudpickle.loads(cloudpickle.dumps(unseen_sites(student, seed).trial(seed))).probe
    sent = dict(zip(probe.__code__.co_freevars, probe.__closure__, strict=True))
    return {name: cell.cell_contents for name, cell in sent.items()}


def test_the_private_seed_decides_the_other_city():
    first, again, other = (tables_sent(STUDENTS[0], seed)["past"] for seed in ("a", "a", "b"))
    assert first.equals(again)
    assert not first.equals(other)


def test_what_is_sent_to_the_student_holds_two_tables_and_no_new_targets():
    sent = tables_sent(STUDENTS[0], 1)
    assert sent.keys() == {"past", "new", "wanted"}
    assert sent["wanted"].__closure__ is None
    past, new = sent["past"], sent["new"]
    assert "minutes" not in new
    assert new["wages"].isna().all()
    assert set(past["site"]).isdisjoint(new["site"])


@pytest.mark.parametrize("student", STUDENTS[:3])
def test_knowing_your_own_city_earns_nothing_in_the_other(student):
    log = a7.city_log(student).query("minutes > 0")
    model = cl.Prepared(cl.RegressionTree(min_leaf=10)).fit(log[KNOWN], log["minutes"])
    assert check(unseen_sites(student), lambda past, new: model.predict(new[KNOWN])).credit == 0


@pytest.mark.parametrize(
    ("predictions", "said"),
    [(lambda n: np.full(n, np.nan), "NaN"), (lambda n: np.ones(n - 1), "Drop no row")],
)
def test_gaps_or_dropped_rows_in_the_predictions_earn_nothing(predictions, said):
    verdict = check(unseen_sites(STUDENTS[0]), lambda past, new: predictions(len(new)))
    assert verdict.credit == 0
    assert said in verdict.message


@pytest.mark.parametrize("student", STUDENTS[:3])
def test_bagged_trees_from_the_lessons_reach_the_first_mark_only(student):
    def pasted(past, new):
        timed = past.query("minutes > 0")
        model = cl.Prepared(cl.Bagging(cl.RegressionTree(min_leaf=5), n_models=25))
        return model.fit(timed[KNOWN], timed["minutes"]).predict(new[KNOWN])

    assert check(unseen_sites(student), pasted).credit == pytest.approx(1 / 3)


def test_a_method_with_no_seed_is_not_blamed_for_a_leak():
    rng = np.random.default_rng(0)
    verdict = check(unseen_sites(STUDENTS[0]), lambda past, new: rng.normal(450, 200, len(new)))
    assert verdict.mistake not in ("used_the_wages", "kept_the_cancelled")


def test_a_right_method_is_run_once():
    exercise, calls = unseen_sites(STUDENTS[0]), []
    verdict = check(exercise, lambda past, new: calls.append(1) or exercise.reference(past, new))
    assert (verdict.credit, len(calls)) == (1, 1)
