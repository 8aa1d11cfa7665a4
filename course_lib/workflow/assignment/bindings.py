"""Which global names a cell's code binds, changes or imports."""

import ast
from collections.abc import Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
SCOPES = (
    *FUNCTIONS,
    ast.ClassDef,
    ast.Lambda,
    ast.ListComp,
    ast.SetComp,
    ast.DictComp,
    ast.GeneratorExp,
)


def bound(tree: ast.AST) -> set[str]:
    """
    >>> sorted(bound(ast.parse("import os.path\\ndef f(a): b = 1\\nc = [d for d in e]")))
    ['c', 'f', 'os']
    """
    return {name for node in _top_level(tree) for name in bound_by(node)}


def bound_by(node: ast.AST) -> Iterator[str]:
    """The names that this one node binds, in whichever scope it stands."""
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
            yield name
        case ast.alias():
            yield node.asname or node.name.partition(".")[0]
        case ast.MatchMapping(rest=str(name)):
            yield name
        case _ if isinstance(getattr(node, "name", None), str):  # def, class, except, case
            yield node.name  # type: ignore[attr-defined]


def imported(tree: ast.AST) -> set[str]:
    aliases = (node for node in _top_level(tree) if isinstance(node, ast.alias))
    return {name for alias in aliases for name in bound_by(alias)}


def declared_global(tree: ast.AST) -> set[str]:
    return {name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names}


def changed_in_place(tree: ast.AST) -> set[str]:
    """Names whose value the cell may alter, which a student could as well do by rebinding.

    >>> sorted(changed_in_place(ast.parse("a.sort()\\nb['x'] = c.sum()\\nshuffle(d)")))
    ['a', 'b', 'd']
    """
    changed: list[ast.expr] = []
    for node in _top_level(tree):
        match node:
            case ast.Attribute(ctx=ast.Store() | ast.Del()):
                changed.append(node)
            case ast.Subscript(ctx=ast.Store() | ast.Del()):
                changed.append(node)
            case ast.Expr(ast.Call(func=function, args=arguments)):
                changed += [function] if isinstance(function, ast.Attribute) else []
                changed += [] if _root(function) in ("print", "display") else arguments
    return {name for node in changed if (name := _root(node))}


def parse_cell(source: str) -> ast.Module:
    """The syntax tree of a notebook cell, without its magics; empty if it is not Python."""
    from IPython.core.inputtransformer2 import TransformerManager

    if source.lstrip().startswith("%%"):
        source = source.lstrip().partition("\n")[2]
    try:
        return ast.parse(TransformerManager().transform_cell(source))
    except (SyntaxError, ValueError):
        return ast.Module(body=[], type_ignores=[])


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, SCOPES):
            yield from _top_level(child)


def _root(node: ast.expr) -> str | None:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None
