"""The `course` command: parsing and printing only.

Each command imports its workflow when it runs, so that none pays for another's libraries.
"""

import gc
import io
import sys

import typer

from course_lib.cli import exam, instructor, learner, site, term
from course_lib.workflow.errors import CourseError

app = typer.Typer(
    help="Will It Predict? Take the course, or teach it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (learner, instructor, term, exam, site):
    app.add_typer(commands.app)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows has no √.
        sys.stdout.reconfigure(errors="replace")
    # jsonschema would load these if it could. They take a second, to check formats of text that
    # no notebook or Jupyter event has.
    for optional in ("rfc3987_syntax", "isoduration"):
        sys.modules.setdefault(optional, None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)  # Importing nbgrader would set off hundreds of collections.
    try:
        app()
    except (CourseError, OSError) as problem:
        sys.exit(f"Error: {problem}")
