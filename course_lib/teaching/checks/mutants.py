"""The reference with one slip in it: in what it is given, or at one step of its code.

An answer that gives a mutant's results on every input has made that slip, or one just like it.
"""

import ast
import copy
import inspect
import itertools
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from types import CodeType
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
    ("mean", "max"),
    ("mean", "std"),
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
    (ast.Add, ast.Sub),
    (ast.Mult, ast.Div),
    (ast.Add, ast.Mult),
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

_WRONG_SIGN = Finding(
    "wrong_sign",
    "has a sign wrong at one step, as comes of a `+` for a `-`, a subtraction the wrong way round "
    "or missing brackets",
)
_WRONG_ROUNDS = {
    ":1": "stops after the first round of its loop, as when `return` is inside it",
    "-1:": "keeps only the last round of its loop",
    "1:": "leaves out the first round of its loop",
    ":-1": "leaves out the last round of its loop",
}


def mutants(reference: Function, arguments: Arguments) -> Iterator[Mutant]:
    """Each with words that follow "gives the results of a solution that".

    The words must hold however the answer is written. Where none would, there are none.
    """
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
        altered = _compiled(textwrap.dedent(inspect.getsource(reference)), tuple(names))
    except (OSError, SyntaxError, TypeError):
        return
    outside = {**reference.__globals__, **inspect.getclosurevars(reference).nonlocals}
    for finding, code in altered:
        scope = dict(outside)
        exec(code, scope)
        yield finding, scope["mutant"]


@lru_cache(maxsize=64)  # A whole class is judged against one reference.
def _compiled(source: str, names: tuple[str, ...]) -> list[tuple[Finding, CodeType]]:
    definition = ast.parse(source).body[0]
    if not isinstance(definition, ast.FunctionDef):
        return []
    definition.name = "mutant"
    definition.returns, definition.decorator_list = None, []
    for argument in definition.args.args:
        argument.annotation = None
    nodes = list(ast.walk(definition))
    # The memo makes a copy take the replacement for each node that it lists.
    memos = [(found, {id(node): new}) for node in nodes for found, new in _slips(node, names)]
    # A slip in thinking is made at each place that allows it.
    everywhere: dict[Finding, dict[int, ast.AST]] = {}
    for finding, memo in memos:
        everywhere.setdefault(finding, {}).update(memo)
    memos += [(finding, memo) for finding, memo in everywhere.items() if len(memo) > 1]
    memos += [(found, {id(node): new}) for node in nodes for found, new in _regroupings(node)]
    memos += _wrong_quantities(nodes, names)
    # These come first: many slips make a step 0 or lose a round, and the results cannot say which.
    for effects in (_wrong_loops, _zeroed):
        memos[:0] = [(found, {id(node): new}) for node in nodes for found, new in effects(node)]

    def altered(memo: dict[int, ast.AST]) -> CodeType:
        module = ast.Module([copy.deepcopy(definition, memo)], [])
        return compile(ast.fix_missing_locations(module), "<mutant>", "exec")

    return [(finding, altered(memo)) for finding, memo in memos]


def _zeroed(node: ast.AST) -> Iterator[tuple[Finding, ast.AST]]:
    match node:
        case ast.Assign([ast.Name(name)] as targets, ast.BinOp(op=ast.Div()) as value):
            nothing = ast.BinOp(ast.Constant(0), ast.Mult(), value)
            yield Finding("step_is_zero", f"gets 0 for `{name}`"), ast.Assign(targets, nothing)


def _wrong_loops(node: ast.AST) -> Iterator[tuple[Finding, ast.AST]]:
    if isinstance(node, ast.For):
        for rounds, words in _WRONG_ROUNDS.items():
            fewer = ast.parse(f"list({ast.unparse(node.iter)})[{rounds}]", mode="eval").body
            yield Finding("rounds_left_out", words), ast.For(node.target, fewer, node.body, [])


def _regroupings(node: ast.AST) -> Iterator[tuple[Finding, ast.AST]]:
    """The same steps, in another order."""
    brackets = Finding("brackets", "has a pair of brackets missing, or in the wrong place")
    if isinstance(node, ast.BinOp):
        left, operator, right = node.left, node.op, node.right
        if isinstance(left, ast.BinOp):
            yield brackets, ast.BinOp(left.left, left.op, ast.BinOp(left.right, operator, right))
        if isinstance(right, ast.BinOp):
            yield brackets, ast.BinOp(ast.BinOp(left, operator, right.left), right.op, right.right)
    match node:
        case ast.Call(function, [ast.BinOp(base, ast.Pow() as power, exponent)]):
            words = "squares after adding up or averaging, where it needs to square first"
            yield (
                Finding("squared_late", words),
                ast.BinOp(ast.Call(function, [base], []), power, exponent),
            )


def _wrong_quantities(
    nodes: list[ast.AST], arguments: Sequence[str]
) -> Iterator[tuple[Finding, dict[int, ast.AST]]]:
    """An argument where the reference has something that it worked out from the arguments."""
    names = [node for node in nodes if isinstance(node, ast.Name)]
    worked_out = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    for name, other in itertools.product(names, arguments):
        if isinstance(name.ctx, ast.Load) and name.id in worked_out:
            yield Finding("wrong_quantity", ""), {id(name): ast.Name(other, ast.Load())}


def _slips(node: ast.AST, names: Sequence[str]) -> Iterator[tuple[Finding, ast.AST]]:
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
                swapped = Finding("sides_swapped", "has a fraction upside down")
                yield _WRONG_SIGN if sign == "-" else swapped, ast.BinOp(right, operator, left)
            step = {"+": "add", "-": "subtract", "*": "multiply by"}.get(sign, "divide by")
            for kept, lost in [(left, right), (right, left)][: 2 if sign in "+*" else 1]:
                yield Finding("step_left_out", f"forgets to {step} {_called(lost)}"), kept
        case ast.BinOp(left, ast.BitAnd(), right):
            for kept in (left, right):
                yield Finding("condition_left_out", "tests one condition where it needs two"), kept
        case ast.Compare(left, [operator], rights):
            for finding, other in _other_signs(operator):
                yield finding, ast.Compare(left, [other], rights)
        case ast.AugAssign(ast.Name() as target, _, value):
            words = "overwrites a total in each round, in place of adding to it"
            yield Finding("total_overwritten", words), ast.Assign([target], value)
        case ast.Slice(lower, upper, ast.UnaryOp(ast.USub())):
            words = "starts from the first value where it needs to start from the last"
            yield Finding("not_reversed", words), ast.Slice(lower, upper)
        case ast.Call(ast.Attribute(_, "var" | "std") as function, given, options) if not any(
            option.arg == "ddof" for option in options
        ):
            words = "takes a variance with `ddof=1`, dividing by n − 1 where it needs n"
            ddof = ast.keyword("ddof", ast.Constant(1))
            yield Finding("wrong_ddof", words), ast.Call(function, given, [*options, ddof])
        case ast.Call(ast.Attribute(_, "unique" | "delete" as name), [whole, *_]):
            words = f"uses the array as it is given, where it needs `np.{name}` first"
            yield Finding(f"no_{name}", words), whole
        case ast.Constant(float() as share) if 0 < share < 1:
            words = f"has {1 - share:g} where it needs {share:g}"
            yield Finding("other_share", words), ast.Constant(1 - share)
        case ast.UnaryOp(ast.USub(), operand):
            yield _WRONG_SIGN, operand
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
    match node:
        case ast.Call(callee, [ast.Name() as first, ast.Name() as second], options):
            words = f"gives `{first.id}` and `{second.id}` to a function the wrong way round"
            yield Finding("arguments_swapped", words), ast.Call(callee, [second, first], options)
        case ast.Return(ast.Call() | ast.BinOp() | ast.Name() as result):
            unsigned = ast.Return(ast.Call(ast.Name("abs", ast.Load()), [result], []))
            yield Finding("sign_dropped", "takes an absolute value at the end"), unsigned
        case ast.Call(ast.Attribute(module, "mean"), [ast.BinOp(misses, ast.Pow())]):
            words = "takes a variance, which subtracts the mean, where it needs a mean of squares"
            variance = ast.Attribute(module, "var", ast.Load())
            yield Finding("var_for_mean_square", words), ast.Call(variance, [misses], [])
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "len":
        for shift, words in [(-1, "counts one too few"), (1, "counts one too many")]:
            counted = ast.BinOp(node, ast.Add(), ast.Constant(shift))
            yield Finding("miscounted", f"{words} at one step"), counted


def _called(term: ast.AST) -> str:
    match term:
        case ast.Name() | ast.Constant():
            return f"`{ast.unparse(term)}`"
        case ast.Call(ast.Attribute(_, name)) if name in _NOUNS:
            return _NOUNS[name].rstrip(",")
    return "one of its terms"


def _other_signs(operator: ast.AST) -> Iterator[tuple[Finding, Any]]:
    for other in _others(type(operator), _MIXED_UP):
        has, needs = _SIGNS[other], _SIGNS[type(operator)]
        words = f"has `{has}` where it needs `{needs}`"
        if has.strip("=") == needs.strip("="):  # `a < b` is also written `b > a`
            words = f"{'takes in' if '=' in has else 'leaves out'} a value exactly on a limit"
            words += ": look at each `<`, `<=`, `>=` or `>`"
        elif isinstance(operator, ast.cmpop):  # So does taking another mask, or none.
            words = "picks other values than it should at one step"
        yield _WRONG_SIGN if {has, needs} == {*"+-"} else Finding("wrong_operator", words), other()


def _others(member: Any, families: list[Any]) -> list[Any]:
    return [other for kin in families if member in kin for other in kin if other != member]
