"""Python code as HTML, with a class on each keyword, string, number and comment."""

from html import escape
from itertools import groupby
from typing import Any

from markupsafe import Markup
from pygments.lexers import get_lexer_by_name
from pygments.token import Token

# Only these get an element. Pygments' own formatter gives one to every name and bracket.
_ROLES = {
    Token.Keyword: "keyword",
    Token.Operator.Word: "keyword",
    Token.Literal.String: "string",
    Token.Literal.Number: "number",
    Token.Comment: "remark",
    Token.Generic: "remark",
}


def python(code: str) -> Markup:
    return Markup("<pre><code>{}</code></pre>").format(Markup(highlight(code, "python")))


def highlight(code: str, language: str, _attributes: str = "") -> str:
    if language not in ("python", "pycon"):
        return ""  # markdown-it then shows the code plain
    html = ""
    for role, run in groupby(get_lexer_by_name(language).get_tokens(code), key=_role):
        text = escape("".join(text for _, text in run), quote=False)
        html += f'<span class="{role}">{text}</span>' if role else text
    return html


def _role(token: tuple[Any, str]) -> str:
    return next((role for kind, role in _ROLES.items() if token[0] in kind), "")
