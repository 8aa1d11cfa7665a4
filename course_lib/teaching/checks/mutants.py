"""The reference with one slip in it: in what it is given, or at one step of its code.

An answer that gives a mutant's results on every input has made that slip, or one just like it.
"""

import ast
import copy
import inspect
import itertools
import textwrap
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from course_lib.teaching.checks.calls import Arguments, Function
from course_lib.teaching.checks.changes import Finding

Mutant = tuple[Finding, Function]

_NOUNS = {
    "mean": "a mean",
    "sum": "a sum",
    "median": "a median",
    "nanmean": "a mean",
    "nanmedian": "a median",
    "std": "an SD",
    "var": "a variance",
    "min": "the lowest value",
    "max": "the highest value",
    "argmin": "the position of the lowest value",
    "argmax": "the position of the highest value",
    "mse": "an MSE",
    "rmse": "an RMSE",
    "mae": "a mean absolute error",
    "rss": "an RSS",
    "square": "a square",
    "sqrt": "a square root",
    "abs": "an absolute value",
    "sign": "a sign",
    "unique": "the different values",
    "sort": "all the values, repeats included,",
}
_CONFUSED = [
    ("mean", "sum", "median"),
    ("nanmedian", "nanmean"),
    ("std", "var"),
    ("min", "max", "argmin", "argmax"),
    ("mse", "rmse", "mae", "rss"),
    ("square", "sqrt", "abs", "sign"),
    ("unique", "sort"),
]
_SIGNS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
_MIXED_UP: list[tuple[type, ...]] = [
    (ast.Add, ast.Sub, ast.Mult, ast.Div),
    (ast.Div, ast.FloorDiv),
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq),
    (ast.Eq, ast.NotEq),
]
# How an argument can be misread, as code in which {} stands for its name.
_MISREADINGS: dict[str, Callable[[Any], Any]] = {
    "{} + 1": lambda value: value + 1,
    "{} - 1": lambda value: value - 1,
    "-{}": lambda value: -value,
    "{} ** 2": lambda value: value**2,
    "{} ** 0.5": lambda value: value**0.5,
    "2 * {}": lambda value: np.multiply(2, value),
    "{} / 2": lambda value: value / 2,
    "{}[::-1]": lambda value: value[::-1],
    "np.sort({})": np.sort,
    "np.abs({})": np.abs,
    "{}.T": lambda value: value.T,
    "{}[1:]": lambda value: value[1:],
    "{}[:-1]": lambda value: value[:-1],
    "{}[:1]": lambda value: value[:1],
    "{}[-1:]": lambda value: value[-1:],
}


def mutants(reference: Function, arguments: Arguments) -> Iterator[Mutant]:
    """Each with words that follow "gives the same results as a solution that"."""
    yield from _with_altered_code(reference, list(arguments))
    yield from _with_altered_arguments(reference, list(arguments))


def _with_altered_arguments(reference: Function, names: list[str]) -> Iterator[Mutant]:
    def given(alter: Callable[[Arguments], Arguments]) -> Function:
        def mutant(*values: Any) -> Any:
            arguments = dict(zip(names, values, strict=True))
            return reference(*(arguments | alter(arguments)).values())

        return mutant

    def taken(sources: dict[str, str], arguments: Arguments) -> Arguments:
        return {name: arguments[source] for name, source in sources.items()}

    def misread(name: str, code: str, arguments: Arguments) -> Arguments:
        return {name: _MISREADINGS[code](arguments[name])}

    def cut(rows: slice, arguments: Arguments) -> Arguments:
        return {name: value[rows] for name, value in arguments.items() if np.ndim(value)}

    for a, b in itertools.combinations(names, 2):
        words = f"has `{a}` and `{b}` the wrong way round"
        yield Finding("arguments_swapped", words), given(partial(taken, {a: b, b: a}))
    for a, b in itertools.permutations(names, 2):
        words = f"uses `{b}` in place of `{a}`"
        yield Finding("wrong_argument", words), given(partial(taken, {a: b}))
    for code, name in itertools.product(_MISREADINGS, names):
        words = f"uses `{code.format(name)}` in place of `{name}`"
        yield Finding("argument_misread", words), given(partial(misread, name, code))
    for rows, words in [
        (slice(1, None), "leaves out the first row"),
        (slice(-1), "leaves out the last row"),
        (slice(1), "counts only the first row"),
        (slice(-1, None), "counts only the last row"),
    ]:
        yield Finding("rows_left_out", words), given(partial(cut, rows))


def _with_altered_code(reference: Function, names: list[str]) -> Iterator[Mutant]:
    try:
        definition = ast.parse(textwrap.dedent(inspect.getsource(reference))).body[0]
    except (OSError, SyntaxError, TypeError):
        return
    if not isinstance(definition, ast.FunctionDef):
        return
    definition.returns, definition.decorator_list = None, []
    for argument in definition.args.args:
        argument.annotation = None
    outside = {**reference.__globals__, **inspect.getclosurevars(reference).nonlocals}
    for node in list(ast.walk(definition)):
        for finding, replacement in _slips(node, names):
            # The memo makes the copy take the replacement for that one node.
            altered = ast.Module([copy.deepcopy(definition, {id(node): replacement})], [])
            scope = dict(outside)
            exec(compile(ast.fix_missing_locations(altered), "<mutant>", "exec"), scope)
            yield finding, scope[definition.name]


def _slips(node: ast.AST, names: list[str]) -> Iterator[tuple[Finding, ast.AST]]:
    match node:
        case ast.Attribute(value, name, ast.Load()):
            for other in _others(name, _CONFUSED):
                words = f"takes {_NOUNS[other]} where it needs {_NOUNS[name].rstrip(',')}"
                yield Finding(f"{other}_for_{name}", words), ast.Attribute(value, other, ast.Load())
        case ast.Call(ast.Attribute(_, name) | ast.Name(name), [inner]) if name in _CONFUSED[5]:
            yield Finding(f"no_{name}", f"leaves out taking {_NOUNS[name]}"), inner
        case ast.BinOp(base, ast.Pow(), ast.Constant(2) as two):
            yield Finding("no_square", "leaves out a square"), base
            size = ast.Call(ast.Name("abs", ast.Load()), [base], [])
            yield Finding("abs_for_square", "takes an absolute value where it needs a square"), size
            doubled = ast.BinOp(base, ast.Mult(), two)
            yield Finding("double_for_square", "has `* 2` where it needs `** 2`"), doubled
            if isinstance(base, ast.BinOp):
                left, right = (ast.BinOp(side, ast.Pow(), two) for side in (base.left, base.right))
                words = "squares too early: the terms inside a bracket, not the whole bracket"
                yield Finding("squared_early", words), ast.BinOp(left, base.op, right)
                yield Finding("squared_early", words), ast.BinOp(base.left, base.op, right)
        case ast.BinOp(left, operator, right) if type(operator) in _SIGNS:
            for finding, other in _other_signs(operator):
                yield finding, ast.BinOp(left, other, right)
            sign = _SIGNS[type(operator)]
            if sign in "-/":
                words = f"has the two sides of a `{sign}` the wrong way round"
                yield Finding("sides_swapped", words), ast.BinOp(right, operator, left)
            step = {"+": "an addition", "-": "a subtraction", "*": "a factor"}.get(
                sign, "a division"
            )
            for kept in (left, right) if sign in "+*" else (left,):
                yield Finding("step_left_out", f"leaves out {step}"), kept
        case ast.Compare(left, [operator], rights):
            for finding, other in _other_signs(operator):
                yield finding, ast.Compare(left, [other], rights)
        case ast.AugAssign(ast.Name() as target, _, value):
            words = "overwrites a total in each round, in place of adding to it"
            yield Finding("total_overwritten", words), ast.Assign([target], value)
        case ast.UnaryOp(ast.USub(), operand):
            yield Finding("minus_left_out", "leaves out a minus sign"), operand
        case ast.keyword("axis" | "ddof" as name, ast.Constant(0 | 1 as value)):
            words = f"has `{name}={1 - value}` where it needs `{name}={value}`"
            yield Finding(f"wrong_{name}", words), ast.keyword(name, ast.Constant(1 - value))
        case ast.Constant(int() as value) if not isinstance(value, bool):
            for near in (value + 1, value - 1):
                yield Finding("off_by_one", "has a number that is out by one"), ast.Constant(near)
        case ast.Name(name, ast.Load()) if name in names:
            for other in _others(name, [names]):
                words = f"uses `{other}` at one step where it needs `{name}`"
                yield Finding("wrong_argument", words), ast.Name(other, ast.Load())
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "len":
        for shift, words in [(-1, "counts one too few"), (1, "counts one too many")]:
            counted = ast.BinOp(node, ast.Add(), ast.Constant(shift))
            yield Finding("miscounted", f"{words} at one step"), counted


def _other_signs(operator: ast.AST) -> Iterator[tuple[Finding, Any]]:
    for other in _others(type(operator), _MIXED_UP):
        words = f"has `{_SIGNS[other]}` where it needs `{_SIGNS[type(operator)]}`"
        if isinstance(operator, ast.cmpop):  # `a < b` is also written `b > a`
            on_the_limit = _SIGNS[other].strip("=") == _SIGNS[type(operator)].strip("=")
            verb = "takes in" if "=" in _SIGNS[other] else "leaves out"
            words = f"{verb} a value exactly on a limit" if on_the_limit else "compares wrongly"
            words += ": look at each `<`, `<=`, `>` and `>=`"
        yield Finding("wrong_operator", words), other()


def _others(member: Any, families: list[Any]) -> list[Any]:
    return [other for kin in families if member in kin for other in kin if other != member]
