"""From a fresh checkout to JupyterLab listening, with nothing cached. Needs git and a network."""

import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

from speed.markdown import duration, table, times
from speed.waits import seconds_until

ROOT = Path(__file__).parents[2]
PYTHON = Path(sysconfig.get_path("scripts", "venv", {"base": ".venv"}), "python")


def report() -> str:
    ours = _seconds([sys.executable, "bootstrap.py", "--no-browser"])
    plain = _seconds(
        [sys.executable, "-m", "venv", ".venv"],
        [PYTHON, "-m", "pip", "install", "-c", "constraints.txt", "-e", "."],
        [PYTHON, "-m", "course_lib.cli", "start", "--no-browser"],
    )
    row = ["Nothing installed or cached", duration(ours), duration(plain), times(plain / ours)]
    return table(["Until JupyterLab listens", "`python bootstrap.py`", "pip", "Speed-up"], [row])


def _seconds(*commands: list[str | Path]) -> float:
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        checkout = Path(scratch, "course")
        subprocess.run(["git", "clone", "--quiet", ROOT, checkout], check=True)
        cold = {
            "PYTHONPATH": "",
            "PIP_CACHE_DIR": f"{scratch}/pip",
            "UV_CACHE_DIR": f"{scratch}/uv",
        }
        *installing, starting = ([_within(checkout, part) for part in each] for each in commands)
        seconds = sum(seconds_until(command, checkout, **cold) for command in installing)
        return seconds + seconds_until(starting, checkout, "/lab/tree/", **cold)


def _within(checkout: Path, part: str | Path) -> str | Path:
    return checkout / part if part == PYTHON else part
