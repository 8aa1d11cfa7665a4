"""`course score` and `course repair`, called from the assignment's own notebook."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

from IPython.core.getipython import get_ipython

from course_lib.stats.display import count
from course_lib.teaching.display.notices import publish, show_notice
from course_lib.workflow.errors import CourseError
from course_lib.workflow.learner.unattended import is_unattended
from course_lib.workflow.notebook.files import notebooks_in, parse_notebook, read_notebook

# Where VS Code and Jupyter tell a kernel the name of its notebook.
_NAMES_OF_THE_FILE = ("__vsc_ipynb_file__", "__session__")


def score_notebook(file: str | Path | None = None) -> None:
    """Show this public assignment's points, mistakes and model answers. Save it first."""
    _for_a_person(_score, file)


def repair_notebook(file: str | Path | None = None) -> None:
    """Put this assignment's cells back as they were handed out, keeping your work. Save first."""
    _for_a_person(_repair, file)


def _for_a_person(act: Callable[[str | Path | None], None], file: str | Path | None) -> None:
    if not is_unattended():
        try:
            act(file)
        except (CourseError, OSError) as problem:
            show_notice("Not done", str(problem), "bad")


def _score(file: str | Path | None) -> None:
    from course_lib.workflow.html.markdown import markdown
    from course_lib.workflow.learner.score import score_report

    if file is None and (colab := sys.modules.get("google.colab")):
        # Colab keeps the notebook in the browser, and not on the kernel's disk.
        sent = colab._message.blocking_request("get_ipynb", timeout_sec=60)["ipynb"]
        path = Path("This notebook")
        notebook = parse_notebook(path.name, json.dumps(sent).encode())
    else:
        path = _saved_file(file)
        notebook = read_notebook(path)
        minutes = int(time.time() - path.stat().st_mtime) // 60
        when = f"{count(minutes, 'minute')} ago" if minutes > 0 else "in the last minute"
        unsaved = "If you have changed it since, save it and run this cell again."
        show_notice("Scoring", f"`{path.name}`, as you saved it {when}. {unsaved}")
    report = score_report(notebook, path)
    page = f'<div class="tex2jax_ignore mathjax_ignore">{markdown(report)}</div>'
    publish({"text/plain": report, "text/html": page})


def _repair(file: str | Path | None) -> None:
    from course_lib.workflow.learner.repair import repair_file

    said: list[str] = []
    try:
        for sentence in repair_file(_saved_file(file)):
            said.append(sentence)
    finally:
        if said:
            show_notice("Repair", "\n".join(said))


def _saved_file(file: str | Path | None) -> Path:
    if file is not None:
        return Path(file).expanduser()
    names = shell.user_ns if (shell := get_ipython()) else {}
    told = [Path(str(names[name])) for name in _NAMES_OF_THE_FILE if name in names]
    candidates = [*told, *(Path(path.name) for path in told)]
    if len(beside := notebooks_in(Path())) == 1:
        candidates += beside
    if found := next(filter(Path.is_file, candidates), None):
        return found
    raise CourseError(
        "This notebook's file was not found. Save it, or on Colab upload a copy, and give its "
        'name between the brackets, as in `("my notebook.ipynb")`.'
    )
