"""A block's text on one line, with its formulas written out so that they can still be read."""

import re
import unicodedata

from bs4 import Tag
from bs4.element import PageElement

_RAISED = str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_LOWERED = str.maketrans("0123456789ijt+−", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₜ₊₋")
_ACCENTS = {"^": "\u0302", "ˆ": "\u0302", "‾": "\u0304", "~": "\u0303"}
_SPACED = "=+−×≈≤≥<>±"


def plain_text(block: Tag) -> str:
    return unicodedata.normalize("NFC", re.sub(r"\s+", " ", _text(block)).strip())


def _text(node: PageElement) -> str:
    if not isinstance(node, Tag):
        return node.get_text()
    parts = [_text(child) for child in node.children]
    match node.name, parts:
        case "mo", [sign] if sign in _SPACED and node.previous_sibling:
            return f" {sign} "
        case "mfrac", [top, bottom]:
            return f"{_grouped(top)}/{_grouped(bottom)} "
        case "msqrt", _:
            return f"√{_grouped(''.join(parts))}"
        case "mover", [base, accent] if accent in _ACCENTS:
            return base + _ACCENTS[accent]
        case "msup" | "mover", [base, above]:
            return base + _script(above, _RAISED, "^")
        case "msub" | "munder", [base, below]:
            return base + _script(below, _LOWERED, "_")
        case "msubsup" | "munderover", [base, below, above]:
            return base + _script(below, _LOWERED, "_").rstrip() + _script(above, _RAISED, "^")
        case "td" | "th" | "mspace" | "mtd", _:
            return "".join(parts) + " "
    return "".join(parts)


def _grouped(text: str) -> str:
    return f"({text.strip()})" if re.search(r"[ /]", text.strip()) else text.strip()


def _script(text: str, small: dict[int, int], sign: str) -> str:
    text = text.replace(" ", "")
    if all(ord(character) in small for character in text):
        return text.translate(small)
    return f"{sign}{text} " if text.isalnum() else f"{sign}({text}) "
