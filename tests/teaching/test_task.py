import pickle
from pathlib import Path

import cloudpickle
import nbformat
import numpy as np
import pytest

from course_lib.teaching.exercise import Exercise
from course_lib.teaching.judging import Outcome, check, judge
from course_lib.teaching.task import SEED_VARIABLE, CheckFailed, NotAttempted, Task
from course_lib.workflow.assignment.check_cells import answer_source, task_in
from course_lib.workflow.notebook.cells import grade_id
from course_lib.workflow.notebook.handout import make_handout

EXAMPLE = nbformat.read(Path(__file__).parents[1] / "data/example/example.ipynb", 4)


def cell(notebook, name):
    return next(each["source"] for each in notebook["cells"] if grade_id(each) == name)


def run_check(source, **names):
    exec(source.removesuffix("task.check()") + "points = task.check()", names)
    return names["points"]


def mse(y, y_hat):
    return np.mean((y - y_hat) ** 2)


def test_hidden_check_returns_a_plain_float_of_points():
    source = cell(EXAMPLE, "check_my_mse")
    assert repr(run_check(source, my_mse=mse)) == "2.0"
    assert repr(run_check(source, my_mse=lambda y, y_hat: np.sum((y - y_hat) ** 2))) == "1.0"
    assert repr(run_check(source)) == "0.0"


def test_hidden_check_ignores_names_that_the_student_reused():
    assert run_check(cell(EXAMPLE, "check_my_mse"), my_mse=mse, sum=3, len=4, cl=None) == 2


def test_private_seed_changes_the_hidden_inputs(monkeypatch):
    seen = []
    for seed in ("one", "one", "two"):
        monkeypatch.setenv(SEED_VARIABLE, seed)
        run_check(cell(EXAMPLE, "check_my_mse"), my_mse=lambda y, y_hat: seen.append(y[0]))
    assert seen[0] == seen[1] != seen[2]


def test_a_hidden_function_can_ask_for_a_seed_that_does_not_reveal_the_private_one():
    task = Task("x", points=1)
    task.hidden(lambda student_id, seed: seed)
    assert task.exercise("s1", "private") == task.exercise("s1", "private") != task.exercise("s1")
    assert "private" not in task.exercise("s1", "private")


def test_a_classmates_value_earns_nothing():
    task = task_in(cell(EXAMPLE, "check_typical"))
    theirs = task.exercise("s1").reference()
    assert check(task.exercise(" S1 "), theirs).outcome is Outcome.RIGHT
    assert check(task.exercise("s2"), theirs).outcome is Outcome.WRONG


def test_a_trial_travels_without_the_reference():
    exercise = task_in(cell(EXAMPLE, "check_my_mse")).exercise("s1")
    sent = cloudpickle.dumps(exercise.trial("private-seed"))
    assert not any(secret in sent for secret in (b"reference", b"summed", b"private-seed"))
    observation = pickle.loads(sent).run({"my_mse": mse})
    assert judge(exercise, observation, "private-seed").credit == 1


@pytest.mark.parametrize("name", ["my_mse", "typical"])
def test_a_mistake_can_be_written_out_as_a_students_answer(name):
    exercise = task_in(cell(EXAMPLE, f"check_{name}")).exercise("s1")
    names = {"np": np}
    exec(answer_source(exercise, exercise.mistakes[0].implementation), names)
    assert check(exercise, names[name]).mistake == exercise.mistakes[0].name


def test_visible_example():
    source = cell(make_handout(EXAMPLE), "check_my_mse")
    assert run_check(source, my_mse=mse) is None
    with pytest.raises(CheckFailed, match="gives 4 where 2 is right"):
        run_check(source, my_mse=lambda y, y_hat: 4)
    with pytest.raises(NotAttempted):
        run_check(source)


@pytest.mark.parametrize(
    ("form", "good", "bad", "complaint"),
    [
        (float, np.float32(2), "2", "one number"),
        (float, 2, float("nan"), "one number"),
        (int, np.int64(3), 2.5, "a whole number"),
        (list, np.arange(3), 3, "a list"),
        (("too simple", "too flexible"), "Too Simple", "fine", "one of"),
        ({"a": float, "b": int}, {"a": 1.5, "b": 2}, {"a": 1.5}, r"x\['b'\]"),
    ],
)
def test_visible_form(form, good, bad, complaint):
    task = Task("x", points=1, form=form)
    task.check_visibly({"x": good})
    with pytest.raises(CheckFailed, match=complaint):
        task.check_visibly({"x": bad})


@pytest.mark.parametrize(
    ("form", "right", "answers"),
    [
        (float, 2.5, [np.array([2.5]), [[2.5]], np.float32(2.5), "2.5", [2.5, 2.5], {"a": 2.5}]),
        (int, 3, [3.0, np.array([3]), 0.1 * 3 * 10, 2.999, "3"]),
        ((1, 3), 3, [3.0, np.array([3]), "3"]),
        (("none", "a b"), "a b", ["A-B", np.array(["a b"]), "ab"]),
        ({"k": ("none", "x")}, {"k": "none"}, [{"K": None}, {}, [{"k": "none"}]]),
        ({"k": float}, {"k": 2.5}, [{"k": np.array([2.5])}, {"k": 2.5, "more": 1}, {"k": None}]),
    ],
)
def test_the_visible_check_and_the_grader_agree_on_the_form_of_a_right_value(form, right, answers):
    exercise = Exercise(name="x", reference=lambda: right, section="")
    for answer in answers:
        try:
            Task("x", 1, form=form).check_visibly({"x": answer})
            passes = True
        except CheckFailed:
            passes = False
        assert passes == (check(exercise, answer).credit == 1), answer


def test_an_example_forgives_single_precision_as_the_grader_does(capsys):
    task = Task("f", 1, example=lambda f: f(), gives=[0.0, 10.0])
    task.check_visibly({"f": lambda: [1e-7, 10.0]})
    assert "passes" in capsys.readouterr().out
    with pytest.raises(CheckFailed):
        task.check_visibly({"f": lambda: [1e-3, 10.0]})
