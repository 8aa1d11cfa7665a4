"""Short messages to the learner, legible in light and dark themes and as plain text."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from course_lib.teaching.display import colors
from course_lib.teaching.judging import Outcome, Verdict

_EDGES = {"good": colors.MODEL, "bad": colors.TEST, "neutral": colors.BASELINE}
_HEADINGS = {
    Outcome.RIGHT: ("Right", "good"),
    Outcome.WRONG: ("Not yet", "bad"),
    Outcome.NOT_ATTEMPTED: ("Not attempted", "neutral"),
}
_collections: list[list[dict[str, Any]]] = []


def inline_html(text: str) -> str:
    """Escape text, setting what stands between backticks as code.

    >>> inline_html("is `a < b`?")
    'is <code>a &lt; b</code>?'
    """
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text, quote=False))


def publish(bundle: dict[str, Any], metadata: dict[str, Any] | None = None) -> None:
    if _collections:
        _collections[-1].append(bundle)
    else:
        from IPython.display import display  # A web page has no IPython.

        display(bundle, raw=True, metadata=metadata or {})


@contextmanager
def collected() -> Iterator[list[dict[str, Any]]]:
    """Inside, whatever is published goes into this list, and not to a notebook."""
    _collections.append([])
    try:
        yield _collections[-1]
    finally:
        _collections.pop()


def show_notice(heading: str, text: str, tone: str = "neutral") -> None:
    style = f"border-left:4px solid {_EDGES[tone]};padding:.4em .8em;margin:.3em 0"
    body = inline_html(text).replace("\n", "<br>")
    # Without these classes, MathJax would read a learner's dollar signs as maths.
    box = f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">'
    publish(
        {
            "text/plain": f"{heading}. {text}",
            "text/html": f"{box}<strong>{html.escape(heading)}.</strong> {body}</div>",
        }
    )


def show_verdict(verdict: Verdict, *more: str) -> None:
    heading, tone = _HEADINGS[verdict.outcome]
    send_back = verdict.outcome is Outcome.WRONG and verdict.section
    reread = f"Reread “{verdict.section}”." if send_back else ""
    show_notice(heading, "\n".join(filter(None, [verdict.message, *more, reread])), tone)
