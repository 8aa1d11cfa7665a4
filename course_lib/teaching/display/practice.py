"""A practice question's form. It loads no IPython, so that a browser can draw further ones."""

import json
from html import escape

from course_lib.teaching.practice import answers
from course_lib.teaching.practice.question import PracticeQuestion


def form_html(question: PracticeQuestion) -> str:
    """The form carries its replies, which `static/practice.js` looks up."""
    replies = {
        "pattern": answers.NUMBER,
        "bands": answers.bands(question),
        "right": answers.RIGHT,
        "unknown": answers.UNKNOWN,
        "unread": answers.NOT_AN_OPTION if question.options else answers.NOT_A_NUMBER,
    }
    working = "".join(f"<p>{escape(step)}</p>" for step in working_lines(question))
    return (
        f'<form class="wip-practice" data-replies="{escape(json.dumps(replies))}" '
        f'autocomplete="off"><p><strong>Practice.</strong> {escape(question.story)}</p>'
        f"{_table(question)}<fieldset><legend>{escape(question.ask)}</legend>"
        f"{_fields(question)}</fieldset><p><button>Check my answer</button></p>"
        '<div role="status"></div>'
        f"<details><summary>The answer and the working</summary>{working}</details></form>"
    )


def working_lines(question: PracticeQuestion) -> list[str]:
    return [*question.working, f"The answer is {question.label(question.answer)}."]


def _table(question: PracticeQuestion) -> str:
    if not question.table:
        return ""
    lines = "".join(
        f'<tr><th scope="row">{escape(heading)}</th>'
        + "".join(f"<td>{escape(cell)}</td>" for cell in cells)
        + "</tr>"
        for heading, *cells in question.lines()
    )
    return f'<div class="wip-given" tabindex="0"><table>{lines}</table></div>'


def _fields(question: PracticeQuestion) -> str:
    if not question.options:
        box = '<input type="text" name="answer">'
        return f"<label>Your answer {box} <small>Two decimals are enough.</small></label>"
    return "".join(
        f'<label><input type="radio" name="answer" value="{position}">'
        f"<span>{letter}. {escape(option)}</span></label>"
        for position, (letter, option) in enumerate(question.lettered().items())
    )
