"""The learner's commands: start, update, check, repair, score and progress."""

from pathlib import Path
from typing import Annotated

import typer

from course_lib.stats.display import count
from course_lib.workflow.learner.unattended import is_unattended

app = typer.Typer()

_PANEL = "For learners"
Workspace = Annotated[
    Path | None,
    typer.Argument(metavar="[DIR]", help="The workspace you are in, or else ./workspace."),
]


def _unless_unattended(file: Path) -> Path:
    if is_unattended():  # The notebook that is being run holds `!course …`.
        raise typer.Exit
    return file


Assignment = Annotated[
    Path, typer.Argument(help="The assignment's saved notebook.", callback=_unless_unattended)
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
    _offer_update(sum(step.is_outdated for step in steps), home)

    def announce(address: str) -> None:
        print(f"JupyterLab is running at\n\n    {address}\n\nPress Ctrl+C to stop it.", flush=True)

    lab.serve(home, (progress.next_step(steps) or steps[0]).path, browser, announce)


@app.command(rich_help_panel=_PANEL)
def update(folder: Workspace = None) -> None:
    """Get this release's lessons. Your older copies move to `earlier`, and your progress stays."""
    from course_lib.workflow.learner import workspace

    moved = workspace.update(workspace.locate(folder))
    for name, kept in moved.items():
        print(f"{name.as_posix()} is new. Your copy is now {kept.as_posix()}")
    if moved:
        print("If one of these is open in JupyterLab, close it without saving and open it again.")
    else:
        print("Your lessons are up to date.")


@app.command(rich_help_panel=_PANEL)
def check(file: Assignment) -> None:
    """Say whether an assignment is intact and finished, and what its visible checks give."""
    from course_lib.workflow.learner.selfcheck import check_assignment

    result = check_assignment(file)
    print("Damaged:" if result.damage else "The notebook is intact.")
    for fault in result.damage:
        print(f"  {fault}")
    if result.damage:
        print(f'  To mend it and keep your work, run: course repair "{file}"')
    print("Unfinished:" if result.unfinished else "Every question has an answer.")
    for gap in result.unfinished:
        print(f"  {gap}")
    print("Visible checks:")
    for name, complaint in result.checks.items():
        print(f"  FAILS   {name}: {complaint}" if complaint else f"  passes  {name}")
    if not result.ready:
        print("Not ready to hand in.")
        raise typer.Exit(1)
    print("Ready to hand in. That does not mean that the answers are right.")
    if result.is_public:
        print(f'To see which are, run: course score "{file}"')
    else:
        print("Your instructor's hidden checks and a marker decide the grade.")


@app.command(rich_help_panel=_PANEL)
def repair(
    file: Assignment,
    handout: Annotated[
        Path | None, typer.Option(help="A fresh copy of your instructor's hand-out.")
    ] = None,
) -> None:
    """Put back an assignment's deleted, pasted, split or moved cells, keeping your work."""
    from course_lib.workflow.learner.repair import repair_file

    for sentence in repair_file(file, handout):
        print(sentence)


@app.command(rich_help_panel=_PANEL)
def score(file: Assignment) -> None:
    """Give a public assignment's points and mistakes, then model answers for your writing."""
    from course_lib.workflow.learner.score import score_report
    from course_lib.workflow.notebook.files import read_notebook

    print(score_report(read_notebook(file), file))


@app.command(rich_help_panel=_PANEL)
def progress(folder: Workspace = None) -> None:
    """Show which exercises are done, and what comes next."""
    from course_lib.workflow.learner import workspace
    from course_lib.workflow.learner.progress import next_step, steps

    home = workspace.locate(folder)
    course = steps(home)
    width = max(len(step.path.stem) for step in course)
    for step in course:
        mark = " " if step.left else "x"
        done = f"{step.done} of {step.total}"
        print(f"[{mark}] {step.path.stem:<{width}}  {done:>8}  {step.note}".rstrip())
    _offer_update(sum(step.is_outdated for step in course), home)
    if upcoming := next_step(course):
        print(f"\nNext: {upcoming.left[0]} in {upcoming.path.as_posix()}")
    else:
        print("\nYou have finished the course.")


def _offer_update(lessons: int, home: Path) -> None:
    if lessons:
        print(
            f"\nThis release has a newer version of {count(lessons, 'lesson')}. Your work and your "
            f'progress are kept if you run: course update "{home}"'
        )
