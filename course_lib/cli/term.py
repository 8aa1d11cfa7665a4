"""The instructor's commands after grading: mark, adjust, export, report and totals."""

from pathlib import Path
from typing import Annotated

import typer

from course_lib.workflow.errors import CourseError

app = typer.Typer()

Name = Annotated[str, typer.Argument(metavar="NAME", help="The assignment.")]


@app.command()
def mark(
    name: Name,
    sheets: Annotated[
        list[Path] | None,
        typer.Argument(help="Marked sheets to read. By default, all in marking/NAME/."),
    ] = None,
    question: Annotated[str | None, typer.Option(help="Write this question's sheet only.")] = None,
    markers: Annotated[
        int | None, typer.Option(min=1, help="Split the unmarked answers into this many sheets.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Let the named sheets replace other marks.")
    ] = False,
) -> None:
    """Write the written answers to spreadsheets, and read the marks back."""
    from course_lib.workflow.course.folder import CourseFolder
    from course_lib.workflow.marking.mark import mark

    course = CourseFolder.open()
    notes = mark(
        course, name, sheets or (), question=question, markers=markers, overwrite=overwrite
    )
    typer.echo("\n".join(notes))


@app.command(context_settings={"ignore_unknown_options": True})  # So that -1 is read as POINTS.
def adjust(
    name: Name,
    student: Annotated[
        str | None,
        typer.Argument(help="Their ID, or '*' for everyone whose points for CELL are held back."),
    ] = None,
    cell: Annotated[str | None, typer.Argument(help="The graded cell's ID.")] = None,
    points: Annotated[float | None, typer.Argument(help="The points that it gets.")] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="The student sees it.")] = "",
    withdraw: Annotated[
        bool, typer.Option("--withdraw", help="Take the adjustment back. Give no POINTS.")
    ] = False,
) -> None:
    """Override one graded cell's points. With NAME alone, list the adjustments so far."""
    from course_lib.workflow.course.folder import CourseFolder
    from course_lib.workflow.marking.adjust import adjust, adjustment_log

    course = CourseFolder.open()
    if student is None and not (reason or withdraw):
        lines = adjustment_log(course, name)
    elif student is None or cell is None or withdraw == (points is not None):
        raise CourseError("Give STUDENT and CELL, then either POINTS and --reason, or --withdraw.")
    else:
        lines = adjust(course, name, student, cell, points, reason)
    typer.echo("\n".join(lines))


@app.command()
def export(
    name: Name,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The CSV to write, by default exports/NAME.csv. The other files go beside it.",
        ),
    ] = None,
    gradebook: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Canvas's gradebook export or Moodle's grading worksheet. "
            "Without it, --out gets the points by question.",
        ),
    ] = None,
    column: Annotated[str | None, typer.Option(help="The heading of the column to fill.")] = None,
    out_of: Annotated[
        float | None, typer.Option(help="The maximum to scale to, in place of the file's.")
    ] = None,
    own_late_penalty: Annotated[
        bool,
        typer.Option(
            "--own-late-penalty",
            help="Take off nbgrader's penalty where Canvas has no late policy.",
        ),
    ] = False,
) -> None:
    """Fill in the LMS's grade file; write the feedback zip and points by question beside it.

    For the term total, see `course totals`.
    """
    from course_lib.workflow.course.folder import CourseFolder
    from course_lib.workflow.lms.export import export

    done = export(CourseFolder.open(), name, out, gradebook, column, out_of, own_late_penalty)
    for heading, students in done.exceptions.items():
        typer.echo("\n  ".join([f"{heading} ({len(students):,}):", *students]) + "\n")
    typer.echo(done.summary)
    for purpose, path in done.files.items():
        typer.echo(f"{purpose}: {path}")
    for advice in filter(None, (done.upload_steps, done.advice)):
        typer.echo(f"\n{advice}")


@app.command()
def groups(
    name: Name,
    file: Annotated[
        Path | None, typer.Argument(help="The LMS's group export, or your own list.")
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Forget the groups.")] = False,
) -> None:
    """Say who is in which group, so that one submission counts for every member."""
    from course_lib.workflow.course.folder import CourseFolder
    from course_lib.workflow.lms.group_file import set_groups

    if clear == (file is not None):
        raise typer.BadParameter("Give either a file of groups or --clear.")
    typer.echo("\n".join(set_groups(CourseFolder.open(), name, file)))


@app.command()
def report(name: Name) -> None:
    """Bring the class report and the feedback up to date, as after marking in formgrader."""
    from course_lib.workflow.course.folder import CourseFolder
    from course_lib.workflow.reports.class_report import write_report
    from course_lib.workflow.reports.feedback import rewrite_feedback

    course = CourseFolder.open()
    course.require(name)
    with course.lock():
        typer.echo(f"Class report: {write_report(course, rewrite_feedback(course, name))}")


@app.command()
def totals(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The CSV to write.")] = Path(
        "totals.csv"
    ),
) -> None:
    """Write each student's points in every assignment, and the term total."""
    from course_lib.workflow.course.folder import CourseFolder
    from course_lib.workflow.lms.totals import write_totals

    typer.echo(write_totals(CourseFolder.open(), out))
