"""The page's requests and their replies, both as JSON. The site's `worker.js` carries them."""

import html
import json
from collections.abc import Callable
from typing import Any

from course_lib.teaching import practice
from course_lib.teaching.display.notices import collected
from course_lib.teaching.display.practice import form_html
from course_lib.teaching.page import answering


def _practice(request: dict[str, Any]) -> dict[str, Any]:
    return {"form": form_html(practice.draw(request["lesson"], request["turn"]))}


# By the request's "kind". Whatever a handler publishes is added to its reply, as "html".
HANDLERS: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {
    "check": answering.check,
    "practice": _practice,
}


def respond(sent: str) -> str:
    request = json.loads(sent)
    with collected() as shown:
        reply = HANDLERS[request["kind"]](request)
    return json.dumps(reply | {"html": "".join(map(_as_html, shown))})


def _as_html(bundle: dict[str, Any]) -> str:
    return str(bundle.get("text/html") or f"<pre>{html.escape(bundle['text/plain'])}</pre>")
