"""The instructor's commands up to grading: init, release and grade."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from course_lib.cli.term import Name
from course_lib.stats.display import count
from course_lib.workflow.files import MEGABYTE
from course_lib.workflow.grading.sandbox.messages import Limits

app = typer.Typer()

Timeout = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        min=0.1,
        max=86_400,
        help=f"For each cell. By default nbgrader's Execute.timeout, or {Limits.seconds}.",
    ),
]
Memory = Annotated[int, typer.Option(metavar="MB", min=64, help="For each student's code.")]
NoIsolation = Annotated[
    bool,
    typer.Option("--no-isolation", help="Let the notebooks do whatever you can on this machine."),
]


@app.command()
def init(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to make.")],
    sample_class: Annotated[
        int, typer.Option(metavar="N", min=0, max=10_000, help="Add N synthetic students.")
    ] = 0,
    public: Annotated[
        bool, typer.Option("--public", help="Copy the public edition, whose solutions anyone has.")
    ] = False,
) -> None:
    """Make a course folder, with a seed and a private edition of the assignments of its own."""
    from course_lib.workflow.assignment.sample_class import add_sample_class
    from course_lib.workflow.course.folder import SEED_FILE
    from course_lib.workflow.course.init import init_course

    course, added = init_course(directory, public)
    typer.echo(f"{course.root}: {count(len(added), 'assignment')} added.")
    for name in added:
        typer.echo(f"  {name}")
    if added and not public:
        typer.echo("Hand out what `course release` writes: students' workspaces set other tasks.")
    if sample_class:
        add_sample_class(course, sample_class, course.assignments())
        typer.echo(f"Each assignment has work from {count(sample_class, 'synthetic student')}.")
    typer.echo(f"Keep the folder private, and back it up with its {SEED_FILE}.")
    for first in course.assignments()[:1]:
        command = "grade" if sample_class else "release"
        typer.echo(f"Next, in that folder: course {command} {first}")


@app.command()
def release(
    name: Name,
    timeout: Timeout = None,
    memory: Memory = Limits.memory // MEGABYTE,
    no_isolation: NoIsolation = False,
    allow_repeats: Annotated[
        bool, typer.Option("--allow-repeats", help="Accept solution lines shown on purpose.")
    ] = False,
) -> None:
    """Prove that an assignment is sound, and write its hand-out."""
    from course_lib.workflow.course.folder import CourseFolder
    from course_lib.workflow.grading.release import release
    from course_lib.workflow.grading.settings import limits_for
    from course_lib.workflow.reports.release_summary import release_summary

    course = CourseFolder.open()
    done = release(
        course, name, limits_for(course, timeout, memory), not no_isolation, allow_repeats
    )
    typer.echo("\n".join(release_summary(done)))
    typer.echo(f"Hand out: {done.folder}")


@app.command()
def grade(
    name: Name,
    submissions: Annotated[
        Path | None, typer.Argument(help="A zip or a folder. By default, what is in submitted/.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the scores here.")] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Graded at once. By default, one a core.")
    ] = None,
    timeout: Timeout = None,
    memory: Memory = Limits.memory // MEGABYTE,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work again.")] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask scheduler's workers.")
    ] = None,
    no_isolation: NoIsolation = False,
) -> None:
    """Grade what is new or changed, write the feedback, and say who needs attention."""
    from course_lib.workflow.course.folder import CourseFolder
    from course_lib.workflow.gradebook.changes import noting_changes
    from course_lib.workflow.grading.settings import Settings, limits_for
    from course_lib.workflow.grading.steps import grade_class
    from course_lib.workflow.lms.filing import import_download
    from course_lib.workflow.reports.class_report import write_report
    from course_lib.workflow.reports.feedback import rewrite_feedback
    from course_lib.workflow.reports.terminal_summary import log_changes, summary, write_scores

    course = CourseFolder.open()
    if csv:
        course.check_output(csv)
    settings = Settings(
        limits_for(course, timeout, memory),
        jobs=jobs,
        isolated=not no_isolation,
        scheduler=scheduler,
        force=force,
    )
    with course.lock():
        for note in import_download(course, name, submissions) if submissions else ():
            typer.echo(note)
        with noting_changes(course, name) as changes, _progress(f"Grading {name}") as progress:
            graded = grade_class(course, name, settings, progress)
            results = rewrite_feedback(course, name)
        if csv:
            write_scores(results, csv)
        report = write_report(course, results)
    typer.echo("\n".join(summary(results, len(graded), changes)))
    if changes:
        typer.echo(f"List of changes: {log_changes(changes, course.records(name))}")
    typer.echo(f"Feedback: {course.feedback('STUDENT', name)}\nClass report: {report}")


@app.command()
def explain(
    name: Name,
    student: Annotated[str, typer.Argument(help="Their ID.")],
    cell: Annotated[str | None, typer.Argument(help="One graded cell, to see in full.")] = None,
    timeout: Timeout = None,
    memory: Memory = Limits.memory // MEGABYTE,
    no_isolation: NoIsolation = False,
) -> None:
    """Show the hidden inputs, the result and the expected result where a student lost points."""
    from course_lib.workflow.course.folder import CourseFolder
    from course_lib.workflow.grading.explaining import explain
    from course_lib.workflow.grading.settings import Settings, limits_for

    course = CourseFolder.open()
    settings = Settings(limits_for(course, timeout, memory), isolated=not no_isolation)
    typer.echo("\n".join(explain(course, name, student, cell, settings)))


@contextmanager
def _progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal; in a log, a line for each tenth of the class."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    # No refreshing thread, because the workers are forked.
    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        auto_refresh=False,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=False,
        redirect_stderr=False,
    )

    def show(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total, refresh=True)
        if bar.disable and done and 10 * done // total > 10 * (done - 1) // total:
            typer.echo(f"{description}: {done}/{total}", err=True)

    with bar:
        task = bar.add_task(escape(description), total=None)
        yield show
