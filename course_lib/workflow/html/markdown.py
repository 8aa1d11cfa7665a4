"""Markdown with dollar maths, as HTML that needs no script and cannot carry one."""

import re
from functools import cache, lru_cache
from html import escape
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

LONGEST_MARKDOWN = 50_000
LONGEST_FORMULA = 2_000
# A few macros that each use the last one twice would expand without end.
_DEFINES_A_MACRO = re.compile(r"\\(def|let|(re)?new|provide|Declare)(?!line)")
_TAGS = """
    math mi mn mo ms mspace mtext mrow mfrac msqrt mroot mstyle mpadded mphantom menclose
    msub msup msubsup munder mover munderover mtable mtr mtd
"""
_ATTRIBUTES = """
    accent columnalign display displaystyle fence form largeop linethickness lspace mathvariant
    maxsize minsize movablelimits rspace scriptlevel separator stretchy width
"""


@lru_cache(maxsize=512)  # A class's pages repeat the same questions and diagnoses.
def markdown(text: str) -> Markup:
    """Render `text`. HTML in it is shown as typed, and pictures are not fetched.

    >>> print(markdown("<b>not bold</b>, *slanted*").strip())
    <p>&lt;b&gt;not bold&lt;/b&gt;, <em>slanted</em></p>
    """
    if len(text) > LONGEST_MARKDOWN:
        return Markup("<pre>{}\n[cut short]</pre>").format(text[:LONGEST_MARKDOWN])
    return Markup(_parser().render(text))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    parser.use(dollarmath_plugin, renderer=_dollar_maths, double_inline=True, allow_labels=False)
    return parser.use(amsmath_plugin, renderer=lambda latex: _mathml(latex, "block"))


def _dollar_maths(latex: str, options: dict[str, Any]) -> str:
    return _mathml(latex, "block" if options["display_mode"] else "inline")


def _mathml(latex: str, display: str) -> str:
    as_typed = f"<code>{escape(latex)}</code>"
    if len(latex) > LONGEST_FORMULA or _DEFINES_A_MACRO.search(latex):
        return as_typed
    try:
        mathml = convert(latex, display=display)
    except Exception:  # The converter has an unrelated exception for each kind of bad LaTeX.
        return as_typed
    # The converter passes the contents of \text{…} and \href{…} through untouched.
    return nh3.clean(mathml, tags=set(_TAGS.split()), attributes={"*": set(_ATTRIBUTES.split())})
