"""The library's reference, written as Markdown from its signatures and docstrings."""

import dataclasses
import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from html import escape
from typing import Any

import course_lib as cl
from course_lib import teaching
from course_lib.stats.display import Result
from course_lib.teaching.guide import Lesson
from course_lib.workflow.site.article import slug

# Each topic's modules. A name from any other goes under the last topic.
TOPICS = {
    "Data": "datasets reader population",
    "Scores": "metrics",
    "Models": "models polynomial tree ensembles prepared estimator rank_warning",
    "Time series": "autoregression lags",
    "Splits": "splits",
    "Validation": "cross_validation selection nested comparison decomposition",
    "Figures": "plots tree_plots figures explorer dragging colors",
    "Lessons and exercises": "guide exercise task listings",
}
_OPENING = """# Library reference

Every public name, after `import course_lib as cl`. For how they work together, see
[the statistics library](library.md), [trees and ensembles](trees.md) and
[your own data](own-data.md). Where an example leaves out the `cl.` before a name, add it.
"""
# A member is listed if it has a docstring, or is one of these.
_EVERYDAY = {
    "fit": "Learn from these rows, and return the model.",
    "predict": "One prediction for each row.",
    "split": "The training and test row numbers of each split.",
    "coef_": "The fitted coefficients.",
    "intercept_": "The fitted intercept.",
    "n_leaves_": "The number of leaves.",
    "quiz": "Show the quiz.",
    "solution": "Show a solution.",
}
_PLUMBING = {"get_params", "set_params", "basis", "prepare"}


def reference_markdown() -> str:
    topic_of = {module: topic for topic, modules in TOPICS.items() for module in modules.split()}
    names: dict[str, list[str]] = {topic: [] for topic in TOPICS}
    for name in sorted([*cl.__all__, *teaching.HOMES, "colors"], key=str.lower):
        home = getattr(getattr(cl, name), "__module__", name).rpartition(".")[2]
        names[topic_of.get(home, [*TOPICS][-1])].append(name)
    overview = "| Topic | Names |\n|---|---|\n" + "".join(
        f"| {topic} | {', '.join(map(_link, names[topic]))} |\n" for topic in TOPICS
    )
    blocks = [_OPENING, overview]
    for topic in TOPICS:
        blocks.append(f"## {topic}")
        for name in names[topic]:
            blocks += _entry(f"cl.{name}", getattr(cl, name))
    return "\n\n".join(blocks)


def _link(name: str) -> str:
    return f"[`{name}`](#{slug('cl.' + name)})"


def _entry(name: str, thing: Any) -> Iterator[str]:
    yield f"### {name}"
    if inspect.ismodule(thing):
        yield _docstring(thing)
        yield ", ".join(f"`{constant}`" for constant in vars(thing) if constant.isupper())
        return
    if inspect.isclass(thing) and issubclass(thing, Warning):
        yield _docstring(thing)
        return
    yield f'<div class="signature">\n\n```python\n{name}{_parameters(thing)}\n```\n\n</div>'
    yield _docstring(thing)
    if inspect.isclass(thing):
        yield _members(thing)
    elif result := _result_type(thing):
        yield f"It returns a `{result.__name__}`. {_docstring(result)}"
        if dataclasses.is_dataclass(result):
            fields = [f"`{f.name}`" for f in dataclasses.fields(result) if f.name[0] != "_"]
            yield f"Its fields are {', '.join(fields)}."
        yield _members(result, every_property=True)


def _result_type(function: Any) -> type | None:
    returned = function.__annotations__.get("return")
    if returned == Lesson.__name__:
        return Lesson
    return returned if inspect.isclass(returned) and issubclass(returned, Result) else None


def _members(owner: type, every_property: bool = False) -> str:
    items = []
    for name, member in inspect.getmembers(owner):
        is_property = isinstance(member, property | cached_property)
        if name[0] == "_" or name in _PLUMBING:
            continue
        if not (is_property or inspect.isfunction(member)):
            continue
        if member.__doc__ or name in _EVERYDAY or (is_property and every_property):
            call = name if is_property else name + _parameters(member)
            text = _docstring(member) or _EVERYDAY.get(name, "")
            items.append(f"<dt><code>.{escape(call)}</code></dt><dd>\n\n{text}\n\n</dd>")
    return f"<dl>{''.join(items)}</dl>" if items else ""


def _parameters(function: Any) -> str:
    """The signature as a caller types it: no `self`, no annotations."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for name, parameter in inspect.signature(function).parameters.items()
        if name != "self" and name[0] != "_"
    ]
    return str(inspect.Signature(parameters))


def _docstring(thing: Any) -> str:
    text = inspect.cleandoc(thing.__doc__ or "")
    if inspect.isfunction(thing):
        # A line that starts with a parameter's name and a colon is an item in a list.
        for name in inspect.signature(thing).parameters:
            text = re.sub(rf"(?m)^ *{name}: ", f"- `{name}`: ", text)
    return re.sub(r"(?m)^>>> .*(\n.+)*", "```pycon\n\\g<0>\n```", text)
