"""Count each lesson's lines of code in view, beside those of an earlier copy of the lessons.

python tools/lines_in_view.py EARLIER/notebooks

Blank lines do not count, and a collapsed cell counts as the one line that it shows.
"""

import sys
from pathlib import Path

import nbformat

LESSONS = Path(__file__).parents[1] / "notebooks"


def lines_in_view(path: Path) -> int:
    return sum(
        1
        if cell.metadata.get("jupyter", {}).get("source_hidden")
        else sum(bool(line.strip()) for line in cell.source.splitlines())
        for cell in nbformat.read(path, 4).cells
        if cell.cell_type == "code"
    )


def main() -> None:
    if len(sys.argv) != 2 or not (earlier := sorted(Path(sys.argv[1]).glob("*.ipynb"))):
        sys.exit(__doc__)
    counts = {
        path.stem: (lines_in_view(path), lines_in_view(LESSONS / path.name)) for path in earlier
    }
    before, now = map(sum, zip(*counts.values(), strict=True))
    for name, (old, new) in (counts | {"all": (before, now)}).items():
        print(f"{name:<36}{old:>5} to {new:>4}{1 - new / old:>6.0%} fewer")


if __name__ == "__main__":
    main()
