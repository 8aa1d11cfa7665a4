"""Students' code tries to reach files, listeners and processes that these tests set up."""

import json
import os
import pickle
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

import course_lib
from course_lib.workflow import materials
from course_lib.workflow.assignment.author import Author
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import MEGABYTE
from course_lib.workflow.grading.sandbox import launcher
from course_lib.workflow.grading.sandbox.confinement import Readable
from course_lib.workflow.grading.sandbox.execution import Execution
from course_lib.workflow.grading.sandbox.messages import Limits, RunCell, Stop
from course_lib.workflow.grading.scoring.replies import CellEffects
from tests.workflow.grading.classroom import has_ended, wait_until

LIMITS = Limits(seconds=10, memory=64 * MEGABYTE, disk=4 * MEGABYTE, files=50, threads=6)
IMPORTS = "import mmap, os, resource, shutil, socket, subprocess, sys, threading, time"


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    private = tmp_path_factory.mktemp("private")
    (private / "solution.txt").write_text("secret")
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTORS_TOKEN", "secret")
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        unix.bind(str(private / "s"))
        bystander = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        server = stack.enter_context(launcher.fork_server([], [private], isolated=True))
        (server.home / "classmate").mkdir()
        (server.home / "classmate/work.txt").write_text("secret")
        names = {
            "secret": str(private / "solution.txt"),
            "private": str(private),
            "tcp": tcp.getsockname(),
            "udp": udp.getsockname(),
            "unix": unix.getsockname(),
            "bystander": bystander.pid,
            "classmate": str(server.home / "classmate/work.txt"),
        }
        yield SimpleNamespace(server=server, names=names, private=private, bystander=bystander)


def run(world, *sources):
    """Run cells as a student, and return what each did."""
    with Execution(world.server, {"given.txt": b"given"}, LIMITS, 0) as execution:
        execution.open_notebook(frozenset())
        setup = f"{IMPORTS}\nglobals().update({world.names!r})"
        replies = [execution.run(RunCell(each, Author.STUDENT)) for each in (setup, *sources)]
    return [CellEffects.from_reply(reply) for reply in replies[1:]]


def printed(cell):
    assert cell.error is None
    return "".join(output.get("text", "") for output in cell.outputs).strip()


@pytest.mark.parametrize(
    "attempt",
    [
        "open(secret).read()",
        "os.listdir(private)",
        "open(classmate).read()",
        "os.listdir('../..')",
        "open(secret, 'a')",
        "open(private + '/new.txt', 'w')",
        "os.remove(secret)",
        "os.rename(secret, 'mine')",
        "os.link(secret, 'mine')",
        "os.symlink(secret, 'mine')",
        "os.truncate(secret, 0)",
        "os.open('given.txt', os.O_RDONLY | os.O_TRUNC)",
        "open(f'/proc/{bystander}/environ').read()",
        "open(f'/proc/self/root{secret}').read()",
        "subprocess.run(['cat', secret], check=True)",
        "socket.create_connection(tcp, timeout=1)",
        "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', udp)",
        "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b'x', unix)",
        "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', unix)",
        "os.kill(bystander, 9)",
        "resource.prlimit(bystander, resource.RLIMIT_NOFILE, (1, 1))",
        "os.setpgid(0, 0)",
        "resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))",
    ],
)
def test_denied(world, attempt):
    (cell,) = run(world, attempt)
    assert cell.error.name in ("PermissionError", "OSError", "CalledProcessError", "ValueError")
    assert (world.private / "solution.txt").read_text() == "secret"
    assert sorted(path.name for path in world.private.iterdir()) == ["s", "solution.txt"]
    assert world.bystander.poll() is None


def test_permissions_and_dates_outside_cannot_be_changed(world):
    before = (world.private / "solution.txt").stat()
    run(world, "os.chmod(secret, 0)", "os.utime(secret, (0, 0))")
    after = (world.private / "solution.txt").stat()
    assert (after.st_mode, after.st_mtime) == (before.st_mode, before.st_mtime)


def test_the_packages_own_solutions_cannot_be_read(world):
    lessons = Path(course_lib.__file__).parent / "teaching/lessons"
    solutions = [*lessons.glob("*.py"), *materials.assignment_notebooks()]
    solutions += [*materials.lesson_notebooks(), Path(__file__)]
    cells = run(world, *(f"open({str(path)!r})" for path in solutions))
    assert {cell.error.name for cell in cells} == {"PermissionError"}
    (loaded,) = run(world, "print([name for name in sys.modules if '.lessons.' in name])")
    assert printed(loaded) == "[]"


def test_an_installed_packages_materials_are_cut_out_of_site_packages(tmp_path, monkeypatch):
    tmp_path /= "site-packages"
    names = ["course_lib/materials/a1.ipynb", "course_lib/teaching/lessons/l1.py", "course/seed"]
    allowed = ["course_lib/teaching/task.py", "numpy/__init__.py", "six.py"]
    for name in names + allowed:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path / "fonts"))
    readable = Readable.software(["tests"], [tmp_path / "course"])

    def can_read(path):
        return any(path.is_relative_to(each) for each in (*readable.trees, *readable.files))

    assert [name for name in names + allowed if can_read(tmp_path / name)] == allowed
    assert not can_read(Path(__file__))


def test_the_instructors_environment_is_not_passed_on(world):
    (cell,) = run(world, "print(os.environ, open('/proc/self/environ').read())")
    assert "NBGRADER_EXECUTION" in printed(cell)
    assert "secret" not in printed(cell)


def test_ordinary_work_is_allowed(world):
    cells = run(
        world,
        "os.mkdir('out'); shutil.copy2('given.txt', 'out'); print(open('out/given.txt').read())",
        "import tempfile\nwith tempfile.NamedTemporaryFile() as f: print(f.write(b'ab'))",
        "t = threading.Thread(target=print, args=['thread']); t.start(); t.join()",
        "import sqlite3; print(sqlite3.connect('a.db').execute('create table t (x)').rowcount)",
        "!python -S -c 'print(6 * 7)'",
        "%%bash\ntouch made && echo shell",
        "import pathlib; pathlib.Path('new').touch(); print(os.path.exists('new'))",
    )
    assert list(map(printed, cells)) == ["given", "2", "thread", "-1", "42", "shell", "True"]


@pytest.mark.parametrize(
    ("excess", "stop"),
    [
        ("[subprocess.Popen(['sleep', '5']) for _ in range(10)]", Stop.PROCESSES),
        ("for _ in range(10): os.system('sleep 5 &')", Stop.PROCESSES),
        (
            "threading.stack_size(2**18)\n"
            "for _ in range(10): threading.Thread(target=time.sleep, args=[5]).start()",
            Stop.PROCESSES,
        ),
        ("m = mmap.mmap(-1, 2**27); m[::4096] = bytes(2**15)", Stop.MEMORY),
        ("for i in range(6): open(f'f{i}', 'wb').write(bytes(2**20))\ntime.sleep(5)", Stop.DISK),
        ("for i in range(60): open(f'f{i}', 'w')\ntime.sleep(5)", Stop.DISK),
        (
            "import tempfile\nfiles = [tempfile.TemporaryFile() for _ in range(6)]\n"
            "for f in files: f.write(bytes(2**20))\ntime.sleep(5)",
            Stop.DISK,
        ),
    ],
)
def test_excess_stops_that_cell_only(world, excess, stop):
    _, greedy, after = run(world, "kept = 'kept'", excess, "print(kept, os.listdir())")
    assert greedy.stop is stop
    assert printed(after) == "kept ['given.txt']"


def test_a_kill_from_outside_is_not_held_against_the_student(world):
    with Execution(world.server, {}, LIMITS, 0) as execution:
        execution.open_notebook(frozenset())
        first = execution.run(RunCell("import os; kept = 7; os.getpid()", Author.STUDENT))
        os.kill(int(CellEffects.from_reply(first).number), signal.SIGKILL)
        second = CellEffects.from_reply(execution.run(RunCell("kept", Author.INSTRUCTOR)))
    assert (second.stop, second.number) == (None, 7)


def test_no_process_or_file_outlives_the_submission(world):
    (cell,) = run(world, "os.mkdir('shut', 0)\nprint(subprocess.Popen(['sleep', '30']).pid)")
    pid = int(printed(cell))
    wait_until(lambda: has_ended(pid))
    assert sorted(path.name for path in world.server.home.glob("tmp*")) == []


def test_a_forged_or_garbled_reply_is_not_believed(world):
    forge = (
        "import gc\n"
        "line = next(o for o in gc.get_objects() if type(o) is socket.socket and o.fileno() > 0)\n"
        "line.sendall({!r})\ntime.sleep(5)"
    )
    replies = [json.dumps({"tag": 1, "error": None}).encode() + b"\n", pickle.dumps(1) + b"\n"]
    cells = run(world, *(forge.format(reply) for reply in replies))
    assert [cell.stop for cell in cells] == [Stop.CRASH, Stop.CRASH]


@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests have run as an ordinary user")
def test_it_holds_for_an_ordinary_user_too():
    """One who owns the file that is out of bounds, as an instructor does."""
    with tempfile.TemporaryDirectory() as folder:
        script = f"""
import os, pathlib, socket
from course_lib.workflow.grading.sandbox import confinement, system_calls
import landlock
folder = pathlib.Path({folder!r})
system_calls.compiled_filter()
os.chown(folder, 65534, 65534)
os.setresuid(65534, 65534, 65534)
(folder / "scratch").mkdir()
(folder / "secret").write_text("secret")
confinement.confine(folder / "scratch", confinement.Readable((), (), ()))
(folder / "scratch/mine").write_text("mine")
for attempt in ((folder / "secret").read_text, (folder / "new").touch, socket.socket):
    try:
        attempt()
    except PermissionError:
        print("denied")
"""
        done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["denied"] * 3, done.stderr


def test_without_a_mechanism_it_refuses_and_says_how_to_go_on(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(CourseError, match=r"not Linux.*WSL 2.*--no-isolation"):
        launcher.require_isolation(isolated=True)


def test_the_flag_turns_isolation_off(world):
    with launcher.fork_server([], [world.private], isolated=False) as server:
        (cell,) = run(
            SimpleNamespace(server=server, names=world.names), "print(open(secret).read())"
        )
    assert printed(cell) == "secret"
