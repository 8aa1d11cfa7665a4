"""Reading the course's own checks out of an assignment's source, in a trusted process."""

import hashlib
import inspect
import linecache
from collections.abc import Callable
from typing import Any

from course_lib.teaching.display.listings import code_of, solution_code
from course_lib.teaching.exercise import Exercise
from course_lib.teaching.plain import to_plain
from course_lib.teaching.task import Task

_LAST_LINE = "task.check()"


def is_task_cell(cell_source: str) -> bool:
    return "Task(" in cell_source and cell_source.rstrip().endswith(f"\n{_LAST_LINE}")


def task_in(cell_source: str) -> Task | None:
    """The task that an instructor's check cell defines, or None for any other cell."""
    if not is_task_cell(cell_source):
        return None
    # Registered under a name, so that the text of its mistakes can be read back.
    filename = f"check-{hashlib.sha256(cell_source.encode()).hexdigest()[:16]}.py"
    linecache.cache[filename] = (len(cell_source), None, cell_source.splitlines(True), filename)
    namespace = Task.clean_names()
    exec(compile(cell_source.rstrip().removesuffix(_LAST_LINE), filename, "exec"), namespace)
    task: Task = namespace["task"]
    return task


def answer_source(exercise: Exercise, implementation: Callable[..., Any]) -> str:
    """The code of a synthetic student who thinks like the reference, or like a known mistake."""
    if exercise.probe:
        helpers = _helpers_of(implementation, {implementation.__name__: ""})
        return "\n\n\n".join(
            [*filter(None, helpers.values()), solution_code(exercise, implementation)]
        )
    return f"{exercise.name} = {to_plain(implementation())!r}"


def _helpers_of(function: Callable[..., Any], found: dict[str, str]) -> dict[str, str]:
    """Add to `found` the code of each function of the hidden check that this one relies on."""
    used = inspect.getclosurevars(function).nonlocals if inspect.isfunction(function) else {}
    for name, helper in used.items():
        if name not in found:
            found[name] = code_of(helper) if inspect.isfunction(helper) else f"{name} = {helper!r}"
            _helpers_of(helper, found)
    return found
