"""Filling in HTML templates, for feedback, reports and the site. Users' text stays text."""

from collections.abc import Callable
from typing import Any

import jinja2

from course_lib.workflow.html.code import python
from course_lib.workflow.html.markdown import comment, markdown, trusted_markdown
from course_lib.workflow.wording import number_text


def renderer(package: str, **more_filters: Callable[..., str]) -> Callable[..., str]:
    """A function that fills in a file from the package's `templates/`, escaping every value."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        markdown=markdown,
        trusted_markdown=trusted_markdown,
        comment=comment,
        python=python,
        points=number_text,
        **more_filters,
    )

    def render(template: str, **values: Any) -> str:
        return environment.get_template(template).render(values)

    return render


# For pages that stand alone: they extend "base.html", run no script and fetch nothing.
render = renderer(__name__)
