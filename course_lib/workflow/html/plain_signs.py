"""Telling money, arithmetic and unquoted code from the Markdown that they look like."""

import re

from markdown_it.rules_inline import StateInline

_OPERAND = "0-9A-Za-zͰ-Ͽ²³"  # Not every letter: Chinese has no spaces around its emphasis.
_CODE = re.compile(
    rf"""
      (?<=[{_OPERAND})\]]) \*+ (?=[{_OPERAND}(\[] | [-.]\d)  # 2*3*4, x**2 + y**2
    | (?<=[{_OPERAND})\]]) \[ (?=[^\[\]]*\]\()               # models[0](x)
    | __ [a-z]+ __                                           # __init__
    """,
    re.VERBOSE,
)
_BETWEEN_DOLLARS = re.compile(r"\$((?:\\.|[^\\$`])+)\$(\d?)", re.DOTALL)
_LOOKS_LIKE_LATEX = re.compile(r"\\[a-zA-Z]|\^|\b[a-zA-Z]_|^ *[a-zA-Z] *($|[=<>(+])")


def keep_plain_signs(state: StateInline, silent: bool) -> bool:
    """A rule for markdown-it, which takes such signs as text before its own rules see them."""
    if code := _CODE.match(state.src, state.pos, state.posMax):
        plain = code[0]
    elif state.src[state.pos] == "$" and not _opens_maths(state.src, state.pos):
        plain = "$"
    else:
        return False
    if not silent:
        state.pending += plain
    state.pos += len(plain)
    return True


def _opens_maths(text: str, at: int) -> bool:
    if not (span := _BETWEEN_DOLLARS.match(text, at)):
        return text.startswith("$$", at)
    inside, digit_follows = span.groups()
    if inside[0] in "\\^_":  # R$^2$, 3$\times$4
        return True
    if digit_follows or re.match(f"[{_OPERAND}]", text[at - 1 : at]):  # $5-$10, 5$, cars$mpg
        return False
    if inside == inside.strip():
        return inside[0] not in "),/;" and inside[-1] != "("  # price ($) or cost ($)
    is_a_price = inside[0].isdigit() and "\\" not in inside
    return not is_a_price and bool(_LOOKS_LIKE_LATEX.search(inside))  # Jupyter allows $ x^2 $.
