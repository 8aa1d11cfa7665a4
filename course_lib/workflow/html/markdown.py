"""Markdown with dollar maths, as HTML that needs no script. Only trusted text can carry one."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, Literal
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from course_lib.workflow.html.code import highlight
from course_lib.workflow.html.maths import mathml, untrusted_mathml
from course_lib.workflow.html.plain_signs import keep_plain_signs

LONGEST_MARKDOWN = 50_000
FindPicture = Callable[[str], str | None]  # From the address in the text to a `data:` address.
_Mode = Literal["trusted", "untrusted", "comment"]
# In a comment, "- 1 for the sign", "> 5 is too high" and "# of rows" mean what they say.
_LAYOUT = ["blockquote", "code", "heading", "hr", "lheading", "list", "reference"]
_IMG_TAG = re.compile(r"""<img\s[^<>]*?(?<![\w-])src=["']?([^"'<>\s]+)[^<>]*>""", re.IGNORECASE)


def trusted_markdown(text: str) -> Markup:
    """The course's own text: its HTML is kept, its code is coloured, and bad LaTeX is an error."""
    return Markup(_parser("trusted").render(text))


def markdown(text: str, find_picture: FindPicture | None = None) -> Markup:
    """Anyone's text. HTML in it is shown as typed, and no picture is fetched.

    >>> print(markdown("<b>not bold</b>, *slanted*").strip())
    <p>&lt;b&gt;not bold&lt;/b&gt;, <em>slanted</em></p>
    """
    return _render(text, "untrusted", find_picture)


def comment(text: str) -> Markup:
    """Text that was typed with no preview: as `markdown`, but each line stays as it is."""
    return _render(text, "comment", None)


def _render(text: str, mode: _Mode, find_picture: FindPicture | None) -> Markup:
    if len(text) > LONGEST_MARKDOWN:
        return Markup("<pre>{}\n[cut short]</pre>").format(text[:LONGEST_MARKDOWN])
    parser = _parser(mode)
    env = {"find_picture": find_picture}
    return Markup(parser.renderer.render(_parse(text, mode), parser.options, env))


@lru_cache(maxsize=512)  # A class's pages repeat the same questions and diagnoses.
def _parse(text: str, mode: _Mode) -> list[Token]:
    return _parser(mode).parse(text)


@cache
def _parser(mode: _Mode) -> MarkdownIt:
    trusted = mode == "trusted"
    options = {"html": trusted, "breaks": mode == "comment", "highlight": trusted and highlight}
    parser = MarkdownIt("commonmark", options).enable("table")
    formula = mathml if trusted else untrusted_mathml
    parser.use(amsmath_plugin, renderer=lambda latex: formula(latex, True))
    parser.use(
        dollarmath_plugin,
        renderer=lambda latex, options: formula(latex, options["display_mode"]),
        double_inline=True,
        allow_labels=False,
    )
    parser.inline.ruler.before("math_inline", "plain_signs", keep_plain_signs)
    if not trusted:
        parser.inline.ruler.push("img_tag", _read_img_tag)
        parser.add_render_rule("image", _embed_picture)
    return parser.disable(_LAYOUT if mode == "comment" else [])


def _read_img_tag(state: StateInline, silent: bool) -> bool:
    """People write the tag to give a picture a width. Only its address is taken."""
    if not (tag := _IMG_TAG.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("image", "img", 0).attrs = {"src": tag[1]}
    state.pos = tag.end()
    return True


def _embed_picture(_: Any, tokens: Sequence[Token], at: int, __: Any, env: Any) -> str:
    address, alt = unquote(str(tokens[at].attrs["src"])), tokens[at].content or "A picture"
    find_picture = env["find_picture"] or (lambda _: None)
    if found := address if address.startswith("data:image/") else find_picture(address):
        return str(Markup('<img src="{}" alt="{}">').format(found, alt))
    return str(Markup('<span class="muted">[{} is not shown: {}]</span>').format(alt, address))
