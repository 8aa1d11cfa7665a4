"""The command that draws exam papers."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def exam(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new folder for this exam.")],
    lessons: Annotated[
        str | None, typer.Option(metavar="LIST", help="Such as 1-6,9. By default, all.")
    ] = None,
    versions: Annotated[int, typer.Option(min=1, max=8, help="How many different papers.")] = 2,
    questions: Annotated[
        int | None,
        typer.Option(min=1, max=60, help="On each paper. By default one a lesson, and 6 or more."),
    ] = None,
) -> None:
    """Write printable exam papers in several versions, with keys and working."""
    from course_lib.workflow.course.folder import CourseFolder
    from course_lib.workflow.exam.papers import write_exam

    course = CourseFolder.open()
    typer.echo("\n".join(write_exam(course, out.expanduser(), lessons, versions, questions)))
