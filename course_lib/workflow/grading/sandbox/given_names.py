"""Keeping `sum`, `np` and the like right for the instructor's cells, whatever a student binds.

All cells share one namespace, as under nbgrader: a test may delete or mock a student's function,
and a student's function must see the student's own `sum`. So the instructor's code is rewritten
to look up builtins, and the names that the instructor's cells bound, through `GivenNames`.
"""

import ast
import builtins
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from course_lib.workflow.assignment import bindings
from course_lib.workflow.assignment.author import Author

_LOOKUP = "__given__"
_NEVER_REWRITTEN = frozenset({"super", "_", "get_ipython"})
_MISSING = object()


class GivenNames(ast.NodeTransformer):
    """An IPython syntax-tree transformer, and the record of names that it works from."""

    def __init__(self, namespace: dict[str, Any], students_names: frozenset[str]) -> None:
        self._namespace = namespace
        self._exempt = students_names | _NEVER_REWRITTEN
        self._given: dict[str, Any] = {}
        self._displaced: dict[str, Any] = {}  # Given names that a student has rebound.
        self._binding: set[str] = set()  # Names that the running cell gives.
        self._author = Author.STUDENT
        vars(builtins)[_LOOKUP] = self._look_up
        self._builtins = dict(vars(builtins))

    @contextmanager
    def cell_by(self, author: Author) -> Iterator[None]:
        self._author = author
        before = dict(self._namespace)
        if author is Author.INSTRUCTOR:
            self._displaced = {
                name: value
                for name, value in self._given.items()
                if before.get(name, _MISSING) is not value
            }
        yield
        if "*" in self._binding:
            now = self._namespace.items()
            self._binding |= {name for name, value in now if before.get(name) is not value}
        for name in self._binding - self._exempt:
            self._given.pop(name, None)
            if name in self._namespace:
                self._given[name] = self._namespace[name]
        if author is Author.INSTRUCTOR:
            self._builtins = dict(vars(builtins))
        self._binding = set()

    def restore_builtins(self) -> None:
        builtins.__dict__.update(self._builtins)

    def visit(self, tree: ast.AST) -> ast.AST:
        if self._author is Author.EITHER:
            self._binding |= bindings.imported(tree)
        if self._author is not Author.INSTRUCTOR:
            return tree
        self._binding |= bindings.bound(tree)
        for name in self._binding & self._displaced.keys():
            self._namespace[name] = self._displaced.pop(name)
        if "*" in self._binding:  # What it imports is not known yet, and may include `sum`.
            return tree
        watched = {*self._builtins, *self._given, *self._binding} - self._exempt
        rewritten: ast.AST = _Rewriter({n for n in watched if not n.startswith("__")}).visit(tree)
        return rewritten

    def _look_up(self, name: str) -> Any:
        if name in self._displaced:
            return self._displaced[name]
        if name in self._namespace and (name in self._given or name in self._binding):
            return self._namespace[name]
        value = builtins.__dict__.get(name, self._namespace.get(name, _MISSING))
        if value is _MISSING:
            raise NameError(f"name {name!r} is not defined", name=name)
        return value


class _Rewriter(ast.NodeTransformer):
    """Turns `sum` into `__given__("sum")`, except where it is a local variable."""

    def __init__(self, watched: set[str]) -> None:
        self._watched = watched

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern):  # `case int():` must keep its plain name.
            return node
        if isinstance(node, bindings.SCOPES):
            local = {name for inner in ast.walk(node) for name in bindings.bound_by(inner)}
            return _Rewriter(self._watched - local).generic_visit(node)
        match node:
            case ast.Name(id=name, ctx=ast.Load()) if name in self._watched:
                call = ast.Call(ast.Name(_LOOKUP, ast.Load()), [ast.Constant(name)], [])
                return ast.copy_location(call, node)
        return self.generic_visit(node)
