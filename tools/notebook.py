"""Edit a notebook as text, and store it as the project does. See docs/architecture.md.

python tools/notebook.py text NOTEBOOK SCRATCH.py    write the notebook out as text
python tools/notebook.py save NOTEBOOK SCRATCH.py    bring the text back, then as `run`
python tools/notebook.py run NOTEBOOK...             format; store a lesson's fresh outputs
"""

import subprocess
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
DRAWING = "# Draw: "  # a code cell that starts with this is stored collapsed
PRACTICE = "lesson.practice()"  # its question is new each time, so it is stored as not run
NBGRADER_DEFAULTS = {"grade": False, "solution": False, "locked": False, "task": False}


def python_tool(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", *map(str, arguments)], check=True)


def run(path: Path) -> None:
    python_tool("ruff", "format", "--quiet", path)
    notebook = nbformat.read(path, 4)
    if any("nbgrader" in cell.metadata for cell in notebook.cells):
        complete_grading_metadata(notebook)
    else:
        execute(notebook, path)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        kept = {key: cell.metadata[key] for key in ("nbgrader", "tags") if key in cell.metadata}
        if cell.cell_type == "code" and cell.source.startswith(DRAWING):
            kept["jupyter"] = {"source_hidden": True}
        cell.metadata = nbformat.from_dict(kept)
    nbformat.write(notebook, path)


def complete_grading_metadata(notebook: NotebookNode) -> None:
    for cell in notebook.cells:
        if "nbgrader" in cell.metadata:
            cell.metadata.nbgrader = NBGRADER_DEFAULTS | cell.metadata.nbgrader
            cell.metadata.nbgrader["schema_version"] = 3


def execute(notebook: NotebookNode, path: Path) -> None:
    started = time.perf_counter()
    client = NotebookClient(
        notebook, kernel_name="python3", record_timing=False, coalesce_streams=True
    )
    client.execute(cwd=path.parent)
    print(f"{path.name} ran in {time.perf_counter() - started:.1f} s")
    for cell in notebook.cells:
        if cell.source == PRACTICE:
            cell.update(outputs=[], execution_count=None)
        for output in cell.get("outputs", []):
            # An explorer's frames run to megabytes: only its opening picture is stored.
            if "image/png" in output.get("data", {}):
                output.data.pop("text/html", None)


def main() -> None:
    match sys.argv[1:]:
        case ["text", notebook, scratch]:
            as_text = ["--to", "py:percent", "--opt", "cell_metadata_filter=tags,nbgrader,-all"]
            python_tool("jupytext", "-q", *as_text, "-o", scratch, notebook)
        case ["save", notebook, scratch]:
            Path(notebook).parent.mkdir(parents=True, exist_ok=True)
            update = ["--update"] if Path(notebook).exists() else []
            python_tool("jupytext", "-q", "--to", "ipynb", *update, "-o", notebook, scratch)
            run(Path(notebook))
        case ["run", *notebooks] if notebooks:
            for notebook in notebooks:
                run(Path(notebook))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
