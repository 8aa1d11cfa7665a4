"""Quizzes that explain every option. Plain HTML and CSS, so they also work on a static page."""

from collections.abc import Sequence

from course_lib.teaching.display import colors
from course_lib.teaching.display.live import live_html
from course_lib.teaching.display.notices import inline_html, publish
from course_lib.teaching.quiz import Question, dealt

_STYLE = f"""<style>
.wip-quiz fieldset {{border:1px solid #8886;border-radius:6px;margin:0 0 1em;padding:.5em 1em;
  min-width:0;max-width:48em}}
.wip-quiz legend {{font-weight:600;padding:.3em 0;font-size:1em;float:left;width:100%}}
.wip-quiz .option {{display:grid;grid-template-columns:1.8em 1fr;align-items:baseline;
  margin:.45em 0;clear:both}}
.wip-quiz input {{justify-self:start}}
.wip-quiz label {{cursor:pointer}}
.wip-quiz .why {{display:none;grid-column:2;margin:.3em 0;padding:.2em .8em;
  border-left:4px solid {colors.TEST}}}
.wip-quiz .why.right {{border-color:{colors.MODEL}}}
.wip-quiz input:checked ~ .why {{display:block !important}}
</style>"""


def show_quiz(questions: Sequence[Question], name: str) -> None:
    numbered = list(enumerate(questions, start=1))
    fields = "".join(
        _fieldset(f"{number}. {question.text}", options, f"{name}-{number}")
        for (number, question), options in zip(numbered, dealt(questions), strict=True)
    )
    form = f'<form class="wip-quiz">{fields}</form>'
    text = "\n".join(f"{number}. {question.text}" for number, question in numbered)
    publish({"text/plain": text, "text/html": live_html("quiz", form, _STYLE)})


def _fieldset(text: str, options: list[tuple[str, str, bool]], group: str) -> str:
    rows = []
    for position, (option, why, is_right) in enumerate(options):
        key = f"{group}-{position}"
        tone, heading = ("why right", "Right.") if is_right else ("why", "No.")
        rows.append(
            f'<div class="option">'
            f'<input type="radio" name="{group}" id="{key}">'
            f'<label for="{key}">{inline_html(option)}</label>'
            f'<div class="{tone}" hidden><strong>{heading}</strong> {inline_html(why)}</div></div>'
        )
    legend = f"<legend>{inline_html(text)}</legend>"
    return f'<fieldset aria-live="polite">{legend}{"".join(rows)}</fieldset>'
