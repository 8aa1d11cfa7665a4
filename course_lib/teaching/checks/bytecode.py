"""What a function's compiled code shows without being run. A notebook may not keep its source."""

import dis
import re
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any


def unused_arguments(function: FunctionType) -> list[int]:
    """The positions of the arguments whose given value is never read.

    >>> unused_arguments(lambda x, limit: x > 4)
    [1]
    """
    code = function.__code__
    read, has_branched = set(code.co_cellvars), False
    overwritten: set[str] = set()
    for step in dis.get_instructions(code):
        has_branched |= step.opcode in dis.hasjrel
        # From Python 3.13, one instruction can be two, such as STORE_FAST_LOAD_FAST.
        names = step.argval if isinstance(step.argval, tuple) else [step.argval]
        for action, name in zip(re.findall("(LOAD|STORE)_FAST", step.opname), names, strict=False):
            if action == "LOAD":
                read |= {name} - overwritten
            elif not has_branched:
                overwritten.add(name)
    arguments = code.co_varnames[: code.co_argcount]
    return [position for position, name in enumerate(arguments) if name not in read]


def notebook_variables(function: FunctionType) -> list[str]:
    """The names of the data, as against functions and modules, that it reads from outside."""
    outside = function.__globals__
    return [
        name
        for name in dict.fromkeys(_global_names(function.__code__))
        if name in outside and not (callable(outside[name]) or type(outside[name]) is ModuleType)
    ]


def _global_names(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from _global_names(step.argval)


def has_blanks(answer: Any, depth: int = 3) -> bool:
    """Whether a `...` is still waiting to be replaced, or a function has no body."""
    if isinstance(answer, dict):
        answer = list(answer.values())
    if isinstance(answer, list | tuple):
        return depth > 0 and any(has_blanks(item, depth - 1) for item in answer[:100])
    if isinstance(answer, type):
        return any(_holds_ellipsis(method.__code__) for method in own_functions(answer))
    if not isinstance(answer, FunctionType):
        return answer is ...
    return _holds_ellipsis(answer.__code__) or all(
        step.argval is None or step.opname == "RESUME" for step in dis.Bytecode(answer)
    )


def own_functions(answer: Any) -> list[FunctionType]:
    """The answer itself or, if it is a class, its methods."""
    members = vars(answer).values() if isinstance(answer, type) else [answer]
    return [member for member in members if isinstance(member, FunctionType)]


def _holds_ellipsis(constant: Any) -> bool:
    if isinstance(constant, CodeType):
        # Not co_consts, where Python 3.14 also leaves the parts of a tuple.
        constant = tuple(step.argval for step in dis.Bytecode(constant))
    if isinstance(constant, tuple):
        # `x[..., 0]` is finished code; `a, b = ..., ...` is not.
        return any(
            _holds_ellipsis(item)
            for item in constant
            if not isinstance(item, tuple) or all(each is ... for each in item)
        )
    return constant is ...
