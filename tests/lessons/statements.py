"""A notebook as a list of top-level statements, and the ones that a name's value depends on."""

import ast
import dis
from dataclasses import dataclass
from functools import cache
from types import CodeType

import nbformat


@dataclass(frozen=True)
class Statement:
    code: CodeType
    cell: int  # its place among all the notebook's cells
    sets: frozenset[str]  # the names that it binds, or whose values it changes
    needs: dict[str, int]  # for each name that it reads, the statement that set it last


def needed_for(path, wanted, given):
    """In order, the statements behind the last values of `wanted`, or all if none is wanted."""
    statements = statements_of(path)
    last = {name: at for at, statement in enumerate(statements) for name in statement.sets}
    if unknown := {*wanted, *given} - {*last}:
        raise NameError(f"{path.name} does not define {', '.join(sorted(unknown))}.")
    waiting = [last[name] for name in wanted] or list(range(len(statements)))
    chosen = set()
    while waiting:
        if (at := waiting.pop()) not in chosen:
            chosen.add(at)
            waiting += [
                source for name, source in statements[at].needs.items() if name not in given
            ]
    return [statements[at] for at in sorted(chosen)]


@cache
def statements_of(path):
    statements, last, read_when_called, generators = [], {}, {}, set()
    modules = {"lesson"}  # Calls on these change nothing that later cells read.
    for cell, node, code in _compiled(path):
        binds, reads = _binds_and_reads(code)
        for function in reads & {*read_when_called}:
            reads |= read_when_called[function] - binds
        for name in binds:
            read_when_called.pop(name, None)
        changes = set()
        match node:
            case ast.Import() | ast.ImportFrom():
                modules |= binds
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                read_when_called[name] = reads
            case ast.Assign(value=ast.Call(func=ast.Attribute(attr="default_rng"))):
                generators |= binds
            case ast.Expr(ast.Call(func=ast.Attribute(attr="explore"), keywords=keywords)):
                binds |= {f"explore_{keyword.arg}" for keyword in keywords}
            case _:
                # Each draw moves a generator on, so later draws depend on it.
                changes = (_changed_in_place(node) | generators) & reads - modules
        if isinstance(node, ast.If):
            reads |= binds
        needs = {name: last[name] for name in reads if name in last}
        last |= dict.fromkeys(binds | changes, len(statements))
        statements.append(Statement(code, cell, frozenset(binds | changes), needs))
    return statements


def _compiled(path):
    cells = enumerate(nbformat.read(path, 4).cells)
    code = [(place, cell) for place, cell in cells if cell.cell_type == "code"]
    for count, (place, cell) in enumerate(code, start=1):
        for node in ast.parse(cell.source).body:
            yield place, node, compile(ast.Module([node], []), f"{path.name} [{count}]", "exec")


def _binds_and_reads(code):
    """The global names that the code binds, and those that it reads before binding them."""
    binds, reads = set(), set()
    for step in dis.get_instructions(code):
        if step.opname == "STORE_NAME":
            binds.add(step.argval)
        elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            reads |= {step.argval} - binds
        elif isinstance(step.argval, CodeType):
            reads |= _binds_and_reads(step.argval)[1] - binds
    return binds, reads


def _changed_in_place(statement):
    """The `a` of each `a[i] = ...`, `a.b = ...` and bare `a.method(...)`."""
    names = set()
    for node in ast.walk(statement):
        match node:
            case ast.Expr(ast.Call(func=ast.Attribute(attr=method))) if method.startswith("plot_"):
                continue  # an object that draws itself is not changed
            case (
                ast.Subscript(value=owner, ctx=ast.Store())
                | ast.Attribute(value=owner, ctx=ast.Store())
                | ast.Expr(ast.Call(func=ast.Attribute(value=owner)))
            ):
                while isinstance(owner, ast.Subscript | ast.Attribute):
                    owner = owner.value
                if isinstance(owner, ast.Name):
                    names.add(owner.id)
    return names
