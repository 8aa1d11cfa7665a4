"""Starting and stopping the fork server."""

import json
import os
import site
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

import course_lib
from course_lib.workflow.errors import CourseError
from course_lib.workflow.grading.sandbox.confinement import why_unavailable
from course_lib.workflow.grading.sandbox.grader_side import StudentProcess
from course_lib.workflow.grading.sandbox.messages import Start
from course_lib.workflow.grading.sandbox.scratch import remove_folder

# What Python and its libraries need in order to load. Nothing else of the environment is passed.
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONHOME")
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT")
_SERVE = "from course_lib.workflow.grading.sandbox.server import serve; serve()"


@dataclass(frozen=True)
class ForkServer:
    """Where a running server is. Any process of this machine's grader can use it."""

    home: Path

    @property
    def address(self) -> str:
        return str(self.home / "socket")

    @property
    def log(self) -> Path:
        return self.home / "log"

    def launch(self, start: Start) -> StudentProcess:
        return StudentProcess(self.address, self.log, start)


def require_isolation(isolated: bool) -> None:
    if not hasattr(os, "fork"):
        raise CourseError(
            "Grading does not run on Windows itself. Run the same command in WSL 2 "
            "(`wsl --install`) or on Linux."
        )
    if isolated and (reason := why_unavailable()):
        raise CourseError(
            f"Students' code cannot be isolated here: {reason}. Grade on Linux or in WSL 2. Or "
            "pass --no-isolation, which lets that code do whatever you can do on this machine."
        )


@contextmanager
def fork_server(
    modules: Iterable[str], private: Iterable[Path], isolated: bool
) -> Iterator[ForkServer]:
    """Returns at once, while the server imports `modules`. Its forks cannot read `private`."""
    require_isolation(isolated)
    server = ForkServer(Path(tempfile.mkdtemp(prefix="course-")).resolve())
    with socket.socket(socket.AF_UNIX) as listener, server.log.open("wb") as log:
        listener.bind(server.address)
        listener.listen(1024)
        settings = {
            "listener": listener.fileno(),
            "modules": sorted(modules),
            "private": [str(path) for path in private],
            "isolated": isolated,
        }
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, json.dumps(settings)],
            cwd=server.home,
            env=_environment(server.home),
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            pass_fds=[listener.fileno()],
            start_new_session=True,  # So that it outlives a killed grader, and clears up.
        )
    try:
        with process:
            try:
                yield server
            finally:
                process.terminate()
    finally:
        remove_folder(server.home)


def _environment(home: Path) -> dict[str, str]:
    fonts = user_cache_path("will-it-predict") / "matplotlib"
    paths = [Path(path) for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]
    if str(own := Path(course_lib.__file__).parents[1]) not in site.getsitepackages():
        paths.insert(0, own)
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **dict.fromkeys(_ONE_THREAD, "1"),
        "HOME": str(home),
        "JOBLIB_MULTIPROCESSING": "0",
        "LANG": "C.UTF-8",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": str(fonts),
        "NBGRADER_EXECUTION": "autograde",
        "PATH": f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin",
        "PIP_NO_INDEX": "1",
        "PYTHONBREAKPOINT": "0",
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join(str(path.resolve()) for path in paths),
        "PYTHONUSERBASE": site.getuserbase(),
    }
