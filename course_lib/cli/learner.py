"""The learner's commands: start, check and progress."""

from pathlib import Path
from typing import Annotated

import typer

from course_lib.stats.display import count

app = typer.Typer()

_PANEL = "For learners"
Workspace = Annotated[
    Path | None,
    typer.Argument(metavar="[DIR]", help="The workspace you are in, or else ./workspace."),
]


@app.command(rich_help_panel=_PANEL)
def start(
    folder: Workspace = None,
    browser: Annotated[bool, typer.Option(help="Open a browser on the address.")] = True,
) -> None:
    """Make or top up your workspace, and open JupyterLab there. Your work is never overwritten."""
    from course_lib.workflow.learner import lab, progress, workspace

    home = workspace.locate(folder)
    added = workspace.top_up(home)
    print(f"Your workspace is {home} ({count(len(added), 'file')} added).", flush=True)
    steps = progress.steps(home)

    def announce(address: str) -> None:
        print(f"JupyterLab is running at\n\n    {address}\n\nPress Ctrl+C to stop it.", flush=True)

    lab.serve(home, (progress.next_step(steps) or steps[0]).path, browser, announce)


@app.command(rich_help_panel=_PANEL)
def check(file: Annotated[Path, typer.Argument(help="The assignment's saved notebook.")]) -> None:
    """Say whether an assignment is intact and finished, and what its visible checks give."""
    from course_lib.workflow.learner.selfcheck import check_assignment

    result = check_assignment(file)
    print("Damaged:" if result.damage else "The notebook is intact.")
    for fault in result.damage:
        print(f"  {fault}")
    if result.damage:
        print(
            "  For a clean copy, rename this file, run `course start` and move your answers over."
        )
    print("Unfinished:" if result.unfinished else "Every question has an answer.")
    for gap in result.unfinished:
        print(f"  {gap}")
    print("Visible checks:")
    for name, complaint in result.checks.items():
        print(f"  FAILS   {name}: {complaint}" if complaint else f"  passes  {name}")
    if not result.ready:
        print("Not ready to hand in.")
        raise typer.Exit(1)
    print("Ready to hand in. Hidden checks and a marker decide the grade.")


@app.command(rich_help_panel=_PANEL)
def progress(folder: Workspace = None) -> None:
    """Show which exercises are done, and what comes next."""
    from course_lib.workflow.learner import workspace
    from course_lib.workflow.learner.progress import next_step, steps

    course = steps(workspace.locate(folder))
    width = max(len(step.path.stem) for step in course)
    for step in course:
        mark = " " if step.left else "x"
        done = f"{step.done} of {step.total}"
        print(f"[{mark}] {step.path.stem:<{width}}  {done:>8}  {step.note}".rstrip())
    if upcoming := next_step(course):
        print(f"\nNext: {upcoming.left[0]} in {upcoming.path.as_posix()}")
    else:
        print("\nYou have finished the course.")
