"""Showing real source code: the library's functions, and the solutions of exercises."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from course_lib.teaching.display.notices import publish
from course_lib.teaching.exercise import Exercise


def source(*functions: Callable[..., Any]) -> None:
    """Display functions as a learner would type them: no annotations, and one line of docstring."""
    show_code("\n\n\n".join(map(_plainly, functions)))


def show_code(code: str) -> None:
    publish({"text/plain": code, "text/markdown": f"```python\n{code}\n```"})


def code_of(function: Callable[..., Any]) -> str:
    code = textwrap.dedent(inspect.getsource(function))
    lines = code.splitlines()
    definition = _definition(code)
    if ast.get_docstring(definition) and len(definition.body) > 1:
        del lines[definition.body[0].lineno - 1 : definition.body[0].end_lineno]
    return "\n".join(lines)


def solution_code(exercise: Exercise, implementation: Callable[..., Any] | None = None) -> str:
    """The reference, or a mistake, as a learner would type it: no annotations, under its name."""
    code = code_of(implementation or exercise.reference)
    definition = _definition(code)
    if isinstance(definition, ast.ClassDef):
        return code.replace(f"class {definition.name}", f"class {exercise.name}", 1)
    arguments, body = _arguments_and_body(definition, code)
    if exercise.probe:
        return f"def {exercise.name}({arguments}):\n{body}"
    steps, _, result = f"\n{textwrap.dedent(body)}".rpartition("\nreturn ")
    return f"{steps}\n{exercise.name} = {result}".strip()


def worked_solution(exercise: Exercise) -> str:
    """The solution's code and, where it works out a value, a comment that gives the value."""
    code = solution_code(exercise)
    if exercise.probe:
        return code
    with suppress(ValueError, SyntaxError):
        ast.literal_eval(code.rpartition(f"{exercise.name} = ")[2])
        return code
    return f"{code}\n# This gives {_in_short(exercise.reference())}"


def _in_short(value: Any) -> str:
    """Seven digits, so that a number copied from here is within a check's tolerance.

    >>> _in_short({"mse": 2 / 3, "rows": np.array([1, 2]), "pair": (0.5, "a")})
    "{'mse': 0.6666667, 'rows': [1, 2], 'pair': (0.5, 'a')}"
    """
    match value.tolist() if isinstance(value, np.ndarray | np.generic) else value:
        case float(number):
            return f"{number:.7g}"
        case dict(parts):
            return "{" + ", ".join(f"{key!r}: {_in_short(parts[key])}" for key in parts) + "}"
        case list(items):
            return f"[{', '.join(map(_in_short, items))}]"
        case tuple(items):
            return f"({', '.join(map(_in_short, items))})"
        case other:
            return repr(other)


def _definition(code: str) -> ast.FunctionDef | ast.ClassDef:
    definition = ast.parse(code).body[0]
    if not isinstance(definition, ast.FunctionDef | ast.ClassDef):
        raise TypeError("Only a function written with `def`, or a class, can be shown.")
    return definition


def _plainly(function: Callable[..., Any]) -> str:
    code = code_of(function)
    definition = _definition(code)
    if isinstance(definition, ast.ClassDef):
        return code
    arguments, body = _arguments_and_body(definition, code)
    summary = [f'    """{line}"""' for line in (function.__doc__ or "").splitlines()[:1]]
    return "\n".join([f"def {definition.name}({arguments}):", *summary, body])


def _arguments_and_body(definition: ast.FunctionDef, code: str) -> tuple[str, str]:
    """The arguments without their annotations, and all that follows the signature."""
    for argument in ast.walk(definition.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    lines, first = code.splitlines(), definition.body[0].lineno - 1
    while not lines[first - 1].strip() or lines[first - 1].lstrip().startswith("#"):
        first -= 1
    return ast.unparse(definition.args), "\n".join(lines[first:])
