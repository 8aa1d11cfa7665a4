"""Running what a learner typed in a page, and checking it as the notebook would."""

import ast
import html
import io
import linecache
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import asdict
from functools import cache, partial
from typing import Any

from course_lib.teaching.display.notices import collected, publish, show_notice
from course_lib.teaching.guide import Lesson
from course_lib.teaching.page import ABSENT, variables
from course_lib.teaching.problems import Problem, message_of

MOST_PRINTED = 5_000  # characters
MOST_PRINTED_IN_CHECK = 600  # The check calls a function dozens of times.
_ANSWER = "<your answer>"


class PageLesson(Lesson):
    _HOW_TO_GET_A_HINT = "Open “Hint 1” below."
    _HOW_TO_GET_A_SOLUTION = "“A solution”, below, shows one."

    def check(self, name: str, *, record: bool = True) -> None:
        """Code that is pasted from the notebook ends in this call. The page checks in any case."""

    def run_and_check(self, name: str, code: str, namespace: dict[str, Any]) -> str:
        printed = _Printed(MOST_PRINTED)
        try:
            with redirect_stdout(printed), redirect_stderr(printed):
                _run(code, _ANSWER, namespace)
        except BaseException as error:
            printed.show("Printed")
            show_notice("Your code stopped", _in_words(error), "bad")
            return "error"
        printed.show("Printed")
        # The judge silences an answer, but a page has no other cell in which to try it out.
        printed = _Printed(MOST_PRINTED_IN_CHECK)
        namespace.setdefault("print", partial(print, file=printed))
        outcome = self._check_in(self.exercises[name], namespace)
        printed.show("Printed while the check called your function")
        return outcome


def check(request: dict[str, Any]) -> dict[str, Any]:
    """`variables` names the lesson's file of them; `earlier` has the page's earlier answers."""
    lesson, name, code = _opened(request["lesson"]), request["exercise"], request["code"]
    namespace: dict[str, Any] = {"__name__": "__main__"}
    missing = variables.unpack(variables.from_file(request["variables"])[name], namespace)
    namespace["lesson"] = lesson
    namespace.pop(name, None)
    _run_those_needed(request["earlier"], code, namespace)
    outcome = lesson.run_and_check(name, code, namespace)
    if outcome != "right":
        _say_what_is_missing(code, missing)
    return {"outcome": outcome}


@cache
def _opened(number: int) -> PageLesson:
    """It counts the wrong tries, to know when to give a hint."""
    return PageLesson(number)


def _run(code: str, file: str, namespace: dict[str, Any]) -> None:
    """As in a cell, the value of the last line is shown."""
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    tree = ast.parse(code, file)
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        exec(compile(tree, file, "exec"), namespace)
        return
    exec(compile(ast.Module(tree.body[:-1], []), file, "exec"), namespace)
    value = eval(compile(ast.Expression(last.value), file, "eval"), namespace)
    if value is not None:
        print(repr(value))


def _run_those_needed(earlier: dict[str, str], code: str, namespace: dict[str, Any]) -> None:
    """Only those that the code builds on, so that a fault in one exercise spoils no other."""
    wanted, needed = _borrowed(code), []
    for name, answer in reversed(earlier.items()):
        if name in wanted or (wanted - {*namespace}) & _defined(answer):
            needed.append(name)
            wanted |= _borrowed(answer)
    for name in reversed(needed):
        with suppress(BaseException), redirect_stdout(_Printed(0)), collected():
            _run(earlier[name], f"<your {name}>", namespace)


def _nodes(code: str) -> list[ast.AST]:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return list(ast.walk(ast.parse(code)))
    return []


def _defined(code: str) -> set[str]:
    names = set()
    for node in _nodes(code):
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store())
                | ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
                | ast.arg(arg=name)
            ):
                names.add(name)
            case ast.alias():
                names.add(node.asname or node.name)
    return names


def _borrowed(code: str) -> set[str]:
    return {node.id for node in _nodes(code) if isinstance(node, ast.Name)} - _defined(code)


def _say_what_is_missing(code: str, missing: dict[str, str]) -> None:
    for name in sorted(_borrowed(code) & {*missing}):
        show_notice("Only in the notebook", f"This page has no `{name}`, because {missing[name]}.")


def _in_words(error: BaseException) -> str:
    message, frames = message_of(error), traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == _ANSWER]
    if isinstance(error, SyntaxError) and error.filename == _ANSWER:
        lines = [error.lineno]
    where = ""
    if lines and lines[-1]:
        where = f"Line {lines[-1]}: `{linecache.getline(_ANSWER, lines[-1]).strip()[:120]}`"
    advice = Problem.read(asdict(Problem("crash", message=message))).advice
    if isinstance(error, ModuleNotFoundError) and error.name in ABSENT:
        advice = f"This page has NumPy, but not {ABSENT[error.name]}. The notebook has both."
    cause = ": ".join(filter(None, [type(error).__name__, message]))
    return "\n".join(filter(None, [where.removesuffix(": ``"), cause, advice]))


class _Printed(io.StringIO):
    def __init__(self, most: int) -> None:
        super().__init__()
        self._most = most

    def write(self, text: str) -> int:
        super().write(text[: self._most + 1 - self.tell()])
        return len(text)

    def show(self, heading: str) -> None:
        if len(text := self.getvalue()) > self._most:
            text = f"{text[: self._most]}\n[The rest is left out.]"
        if text:
            shown = f'<small>{heading}</small><pre class="printed">{html.escape(text)}</pre>'
            publish({"text/plain": text, "text/html": shown})
