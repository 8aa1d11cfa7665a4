"""What a page does with typed code, here without a browser."""

import json
import linecache

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from course_lib.teaching.page import answering, variables
from course_lib.teaching.page.requests import respond

CELL = """
import numpy as np
import matplotlib as mpl
scale = 2
pair = (lambda x: x + scale, lambda x: x * scale)
class Box:
    def size(self):
        return scale
box = Box()
x = np.arange(3.0)
import course_lib as cl
result = cl.cross_validate(cl.Linear(), np.arange(20.0), np.arange(20.0))
rng = np.random.default_rng(1)
huge = np.zeros(10**6)
"""
RIGHT = "def my_mse(y, y_hat):\n    return np.mean((np.array(y) - np.array(y_hat)) ** 2)"


@pytest.fixture
def check(tmp_path):
    linecache.cache["<cell>"] = (len(CELL), None, CELL.splitlines(keepends=True), "<cell>")
    names = {"__name__": "__main__", "cars": pd.DataFrame({"mpg": [1, 2], "make": ["a", "b"]})}
    exec(compile(CELL, "<cell>", "exec"), names)
    del names["__builtins__"]
    file = tmp_path / "variables"
    file.write_bytes(variables.to_file({"my_mse": variables.pack(names)}))
    answering._opened.cache_clear()

    def checked(code, **earlier):
        request = {"kind": "check", "lesson": 2, "exercise": "my_mse", "variables": str(file)}
        reply = json.loads(respond(json.dumps(request | {"code": code, "earlier": earlier})))
        return reply["outcome"], BeautifulSoup(reply["html"], "html.parser").get_text()

    return checked


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("pair[0](5), pair[1](5), box.size()", "(7, 10, 2)"),
        ("print(cars[cars['mpg'] > 1].make)", "['b']"),
        ("print(rng.random())", str(np.random.default_rng(1).random())),
        ("print(f'MSE {result.mse:.1f}')", "MSE 0.0"),
        ("huge.sum()", "no huge, because it is too large"),
        ("mpl.use", "no mpl, because it needs matplotlib"),
        ("a = 1\nb = x ^ 2", "Line 2: b = x ^ 2"),
        ("def my_mse(y, y_hat)\n    return 1", "Line 1: def my_mse(y, y_hat)SyntaxError"),
        ("raise SystemExit", "SystemExit"),
        ("for i in range(10**5): print(i)", "The rest is left out"),
    ],
)
def test_what_the_learner_is_shown(check, code, shown):
    assert shown in check(code)[1]


def test_one_check_leaves_nothing_behind_for_the_next(check):
    assert check(f"x[:] = 9\n{RIGHT}\nlesson.check('my_mse')") == (
        "right",
        "Right. my_mse is right.",
    )
    outcome, shown = check("x")
    assert outcome == "not attempted"
    assert repr(np.arange(3.0)) in shown


def test_only_the_earlier_answers_that_are_used_are_run(check):
    earlier = {"a": "def square(v): return v * v", "b": "def b(v): return square(v).mean()"}
    code = "def my_mse(y, y_hat): return b(np.subtract(y, y_hat))"
    assert check(code, **earlier, c="np = None", d="(")[0] == "right"


def test_the_second_wrong_try_brings_a_hint(check):
    wrong = RIGHT.replace("mean", "sum")
    assert ["Hint 1 of" in check(wrong)[1] for _ in range(2)] == [False, True]
