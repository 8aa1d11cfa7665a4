"""LaTeX as MathML, which a browser sets without a script."""

import re
from functools import lru_cache
from html import escape

import nh3
from latex2mathml.converter import convert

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
# Left as the converter writes them, a mean's bar looks like a dot, a hat is as big as its letter,
# and the rest are badly spaced.
_TOUCH_UPS = {
    "&#x000AF;": "&#x0203E;",
    "<mo>&#x0005E;</mo></mover>": '<mo stretchy="false">&#x002C6;</mo></mover>',
    "<mi>&#x000B1;</mi>": "<mo>&#x000B1;</mo>",
    "<mi>log</mi>": '<mo lspace="0.17em" rspace="0.17em">log</mo>',
    "&#x00028;</mo><mo>&#x02212;": '&#x00028;</mo><mo form="prefix">&#x02212;',
}


def mathml(latex: str, display: bool) -> str:
    converted: str = convert(latex, display="block" if display else "inline")
    for written, better in _TOUCH_UPS.items():
        converted = converted.replace(written, better)
    return converted


@lru_cache(maxsize=512)  # A class's pages repeat the same questions.
def untrusted_mathml(latex: str, display: bool) -> str:
    """Whatever cannot be converted safely is shown as it was typed."""
    as_typed = f"<code>{escape(latex)}</code>"
    if len(latex) > LONGEST_FORMULA or _DEFINES_A_MACRO.search(latex):
        return as_typed
    try:
        markup = mathml(latex, display)
    except Exception:  # The converter has an unrelated exception for each kind of bad LaTeX.
        return as_typed
    # The converter passes the contents of \text{…} and \href{…} through untouched.
    return nh3.clean(markup, tags=set(_TAGS.split()), attributes={"*": set(_ATTRIBUTES.split())})
