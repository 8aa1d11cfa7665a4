"""A vote's form. `static/vote.js` compares the answer, and hides the result until there is one."""

import html

from course_lib.teaching.display.live import assets_html, live_html
from course_lib.teaching.display.notices import inline_html, publish
from course_lib.teaching.votes import Choice, Guess, Vote


def hide_results() -> None:
    """From now on, hide what follows each unanswered vote, even one whose cell has not run."""
    publish({"text/plain": "", "text/html": assets_html("vote")})


def show_vote(vote: Vote, lesson_number: int) -> None:
    if isinstance(vote, Choice):
        fields, result = _options(vote), inline_html(vote.answer)
        truth = f'data-right="{html.escape(vote.answer)}"'
        options = "".join(f"\n- {option}" for option in vote.options)
    else:
        fields, result = _number_box(vote), html.escape(f"{vote.answer:g} {vote.unit}".strip())
        truth, options = f'data-low="{vote.close[0]}" data-high="{vote.close[1]}"', ""
    form = (
        f'<form class="wip-vote" data-vote="{lesson_number:02d}-{html.escape(vote.name)}" {truth} '
        f'autocomplete="off"><fieldset>'
        f"<legend><strong>Predict.</strong> {inline_html(vote.question)}</legend>{fields}"
        '<p class="actions"><button>Check my prediction</button> '
        '<button type="button" class="wip-skip">Skip and show the result</button></p></fieldset>'
        '<div role="status" tabindex="-1"></div>'
        f"<template><p>The result: <strong>{result.rstrip('.')}</strong>. "
        f"{inline_html(vote.why)}</p></template></form>"
    )
    as_html = live_html("vote", form, assets_html("vote"))
    publish({"text/plain": f"Predict. {vote.question}{options}", "text/html": as_html})


def _options(vote: Choice) -> str:
    return "".join(
        f'<label><input type="radio" name="answer" value="{html.escape(option)}" required>'
        f"<span>{inline_html(option)}</span></label>"
        for option in vote.options
    )


def _number_box(vote: Guess) -> str:
    box = '<input type="number" name="answer" step="any" required>'
    return f"<label>Your number {box} {html.escape(vote.unit)}</label>"
