"""Turning a function of a task's choices into the plain code of one form of the task.

The text is edited in place, so comments and layout reach the notebook as they were written.
"""

import ast
import inspect
import json
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

import course_lib

_FOR_THE_LINTERS = re.compile(r"  # (?:type: ignore|noqa|fmt: skip).*")
_CONTAINERS = (ast.Tuple, ast.List, ast.Dict, ast.Slice, ast.Starred)
_WIDTH = 100

Located = ast.stmt | ast.expr
Edit = tuple[int, int, str]


@dataclass(frozen=True)
class Code:
    arguments: str
    body: str  # Not indented.

    def as_function(self, name: str) -> str:
        return f"def {name}({self.arguments}):\n{indented(self.body)}"

    def split_at_result(self) -> tuple[str, str]:
        """The steps before the closing `return`, and what it returns."""
        steps, found, result = f"\n{self.body}".rpartition("\nreturn ")
        if not found:
            raise ValueError(f"This should end in one `return`:\n{self.body}")
        return f"{steps}\n"[1:], result

    def as_assignment(self, name: str) -> str:
        steps, result = self.split_at_result()
        return f"{steps}{name} = {result}"


@cache
def specialised(function: Callable[..., Any], form: Any) -> Code:
    """The function without its first argument, `form`, and without annotations.

    An expression made only of `form` and its module's CONSTANTS gives way to its value, and an
    `if` on such an expression to the branch that is taken.
    """
    known = {name: value for name, value in function.__globals__.items() if name.isupper()}
    text = _without_annotations(function)
    while edits := list(_Editor(text, known | {"form": form}).choices()):
        text = _edited(text, edits)
    header, _, body = re.sub(r"\n{3,}", "\n\n", text).partition("\n")
    arguments = header.partition("(")[2].removesuffix("):").removeprefix("form").lstrip(", ")
    return Code(arguments, textwrap.dedent(body).strip("\n"))


def indented(code: str) -> str:
    return textwrap.indent(code, "    ")


def literal(value: Any) -> str:
    """The code for a value.

    >>> literal({"loss": np.square, "score": course_lib.mae, "sizes": (1,), "more": [0.5, None]})
    '{"loss": np.square, "score": cl.mae, "sizes": (1,), "more": [0.5, None]}'
    """
    match value:
        case str():
            return json.dumps(value, ensure_ascii=False)
        case np.generic():
            return literal(value.item())
        case None | int() | float() | range():
            return repr(value)
        case list():
            return f"[{', '.join(map(literal, value))}]"
        case tuple():
            return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
        case dict():
            return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    name = "abs" if value is np.abs else getattr(value, "__name__", "")
    for alias, library in (("np", np), ("cl", course_lib)):
        if getattr(library, name, None) is value:
            return f"{alias}.{name}"
    raise TypeError(f"A choice must be plain data or a function of np or cl, not {value!r}.")


@cache
def _without_annotations(function: Callable[..., Any]) -> str:
    text = _FOR_THE_LINTERS.sub("", textwrap.dedent(inspect.getsource(function)))
    return _edited(text, list(_Editor(text, {}).annotations()))


def _edited(text: str, edits: list[Edit]) -> str:
    content = text.encode()  # The syntax tree counts in bytes.
    for start, end, new in sorted(edits, reverse=True):
        content = content[:start] + new.encode() + content[end:]
    return content.decode()


class _Editor:
    """Finds the edits that one reading of the text calls for."""

    def __init__(self, text: str, known: Mapping[str, Any]) -> None:
        self._tree, self._known = ast.parse(text), known
        self._content = text.encode()
        self._lines = self._content.splitlines(keepends=True)
        self._starts = [0, *np.cumsum([len(line) for line in self._lines]).tolist()]

    def annotations(self) -> Iterator[Edit]:
        for node in ast.walk(self._tree):
            if isinstance(node, ast.FunctionDef):
                for argument in ast.walk(node.args):
                    if isinstance(argument, ast.arg):
                        argument.annotation = None
                header = f"def {node.name}({ast.unparse(node.args)}):\n"
                yield self._span(node)[0], self._block_start(node.body), header
            elif isinstance(node, ast.AnnAssign) and node.value:
                yield self._span(node.target)[1], self._span(node.annotation)[1], ""

    def choices(self, node: ast.AST | None = None) -> Iterator[Edit]:
        node = node or self._tree
        if isinstance(node, ast.stmt) and not self._may_hold_a_choice(node):
            return
        if isinstance(node, ast.If) and self._is_known(node.test):
            yield self._branch_taken(node)
        elif isinstance(node, ast.IfExp) and self._is_known(node.test):
            start, end = self._span(node.body if self._value(node.test) else node.orelse)
            taken = self._content[start:end].decode()
            yield *self._span(node), taken if _stands_alone(taken) else f"({taken})"
        elif isinstance(node, ast.expr) and self._is_known(node):
            yield *self._span(node), self._written_out(node)
        elif isinstance(node, ast.JoinedStr) and "form" in _names(node):
            raise ValueError(f"{ast.unparse(node)} mixes `form` with other names.")
        elif unreachable := self._after_return(node):
            yield unreachable
        else:
            for child in ast.iter_child_nodes(node):
                yield from self.choices(child)

    def _may_hold_a_choice(self, node: ast.stmt) -> bool:
        text = self._content[slice(*self._span(node))]
        return isinstance(node, ast.FunctionDef) or any(n.encode() in text for n in self._known)

    def _is_known(self, node: ast.expr) -> bool:
        if isinstance(node, _CONTAINERS):
            return False
        names = (each.id for each in ast.walk(node) if isinstance(each, ast.Name))
        # Most expressions are ruled out by their first name.
        return next(names, None) in self._known and all(name in self._known for name in names)

    def _value(self, node: ast.expr) -> Any:
        return eval(compile(ast.Expression(node), "<choice>", "eval"), dict(self._known))

    def _written_out(self, node: ast.expr) -> str:
        value = self._value(node)
        if not isinstance(value, str) or node.lineno == node.end_lineno:
            return literal(value)
        room = _WIDTH - node.col_offset - 3
        pieces = textwrap.wrap(value, room, replace_whitespace=False, drop_whitespace=False)
        return f"\n{' ' * node.col_offset}".join(map(literal, pieces or [""]))

    def _branch_taken(self, node: ast.If) -> Edit:
        if self._is_elif(node):
            raise ValueError(f"`elif {ast.unparse(node.test)}` needs an `if` on `form` above it.")
        start, end = self._starts[node.lineno - 1], self._line_end(node)
        taken = node.body if self._value(node.test) else node.orelse
        if not taken:
            return start, end, ""
        block = self._content[self._block_start(taken) : self._line_end(taken[-1])].decode()
        if self._is_elif(taken[0]):
            return start, end, re.sub(r"(?m)^( *)elif", r"\1if", block, count=1)
        return start, end, re.sub(r"(?m)^    ", "", block)

    def _after_return(self, node: ast.AST) -> Edit | None:
        for step in node.body[:-1] if isinstance(node, ast.FunctionDef) else []:
            if isinstance(step, ast.Return) and isinstance(node, ast.FunctionDef):
                return self._line_end(step), self._line_end(node), ""
        return None

    def _is_elif(self, node: ast.stmt) -> bool:
        return self._lines[node.lineno - 1].lstrip().startswith(b"elif ")

    def _block_start(self, block: list[ast.stmt]) -> int:
        """Where the block's first line begins, counting its comments and decorators."""
        line = [*getattr(block[0], "decorator_list", []), block[0]][0].lineno - 1
        while self._lines[line - 1].strip()[:1] in (b"", b"#"):
            line -= 1
        return int(self._starts[line])

    def _line_end(self, node: Located) -> int:
        return int(self._starts[node.end_lineno or node.lineno])

    def _span(self, node: Located) -> tuple[int, int]:
        last_line = self._starts[(node.end_lineno or node.lineno) - 1]
        return self._starts[node.lineno - 1] + node.col_offset, last_line + (
            node.end_col_offset or 0
        )


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _stands_alone(expression: str) -> bool:
    try:
        ast.parse(expression, mode="eval")
    except SyntaxError:
        return False
    return True
