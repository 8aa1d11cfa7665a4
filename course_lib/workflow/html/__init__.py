"""Self-contained HTML pages: one style, no script, nothing fetched, and users' text stays text."""

from functools import cache
from typing import Any

import jinja2

from course_lib.workflow.html.markdown import markdown
from course_lib.workflow.wording import number_text


def render(template: str, **values: Any) -> str:
    """Fill in a file from `templates/`, which extends "base.html" (blocks: title, style, body).

    Every value is escaped. The filters `markdown` and `points` are there for text and scores.
    """
    return _environment().get_template(template).render(values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(markdown=markdown, points=number_text)
    return environment
