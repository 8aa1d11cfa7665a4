"""The command that builds the website."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command(rich_help_panel="For anyone")
def site(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The folder to build it in.")],
    url: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Where the site will be published. Its notebooks then install the course from "
            "there, as Colab needs.",
        ),
    ] = None,
) -> None:
    """Build the course as a static website. Your own files in OUT are never replaced."""
    from course_lib.workflow.site.build import build_site

    warnings: list[str] = []
    out = out.expanduser().resolve()
    front = build_site(out, lambda title: print(f"Ran {title}", flush=True), warnings.append, url)
    print(f"\nThe site is built. Open {front.as_uri()}")
    serving = "To have answers checked, run `python -m http.server --bind 127.0.0.1` in its folder."
    print("\n".join(warnings) or serving)
