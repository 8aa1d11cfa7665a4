"""Install the course into .venv, with nothing but Python, and then use it.

python bootstrap.py [DIR] [--no-browser]   open the lessons
python bootstrap.py test [PYTEST ARGS]     run every test
python bootstrap.py install                only install, with the developers' tools
"""

import ast
import hashlib
import os
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP = [PYTHON, "-m", "pip", "--disable-pip-version-check"]
# uv does not read pip's settings, on which a campus network may depend.
UV_NAMES = {"index-url": "UV_DEFAULT_INDEX", "cert": "SSL_CERT_FILE", "proxy": "ALL_PROXY"}


def unsupported(version: tuple, platform: str) -> str:
    """What is needed instead, where constraints.txt has no wheels. See tools/platforms.py."""
    if platform == "win32" or platform.endswith(("i686", "armv7l")):
        return "The course needs a 64-bit Python, and this one is 32-bit."
    oldest, newest = (12, 14) if platform == "win-arm64" else (11, 15)
    if (3, oldest) <= version <= (3, newest):
        return ""
    return (
        f"On this computer the course needs Python 3.{oldest} to 3.{newest}, and this is "
        f"{version[0]}.{version[1]}. Install one of those, and run this file with it."
    )


def install(extras: str) -> None:
    """Install, unless this was done before from the same lists, which needs no network."""
    lists = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    receipt = ENVIRONMENT / f"installed{extras}"
    fingerprint = hashlib.sha256(lists + bytes(ROOT)).hexdigest()
    enough = [path for path in ENVIRONMENT.glob("installed*") if path.name.endswith(extras)]
    if any(path.read_text() == fingerprint for path in enough):
        return
    print("Installing into .venv. This is needed only once.", flush=True)
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except subprocess.CalledProcessError:
        sys.exit("This Python cannot make environments. On Debian or Ubuntu, install python3-venv.")
    pinned = ["install", "--quiet", "-c", "constraints.txt"]
    uv = [PYTHON, "-m", "uv", "pip", *pinned, "--python", PYTHON, "-e", f".{extras}"]
    uv += ["--compile-bytecode"] if extras else []
    for command, variables in ([*PIP, *pinned, "uv"], {}), (uv, pip_settings()):
        if subprocess.call(command, cwd=ROOT, env={**variables, **os.environ}):
            sys.exit("The installation failed for the reason above. Run this again to resume it.")
    receipt.write_text(fingerprint)
    if not extras:  # The learner need not wait for this, and it makes later imports quicker.
        hushed = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
        subprocess.Popen([PYTHON, "-m", "compileall", "-q", ENVIRONMENT], **hushed)


def pip_settings() -> dict:
    """Under uv's names. Like pip, it should trust the certificates that the system trusts."""
    listed = subprocess.check_output([*PIP, "config", "list"], text=True).splitlines()
    pairs = sorted((line.split("=", 1) for line in listed), key=lambda p: p[0].startswith(":env:"))
    settings = {key.rpartition(".")[2]: ast.literal_eval(value) for key, value in pairs}
    given = {UV_NAMES[name]: settings[name] for name in UV_NAMES if name in settings}
    return {"UV_SYSTEM_CERTS": "1", **given}


def run(*arguments: str) -> None:
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the program that we start
    sys.exit(subprocess.call(command))


def main() -> None:
    action = sys.argv[1] if sys.argv[1:] else ""
    if action in ("-h", "--help"):
        print(__doc__)
    elif needed := unsupported(sys.version_info[:2], sysconfig.get_platform()):
        sys.exit(needed)
    elif action == "install":
        install("[test,dev]")
    elif action == "test":
        install("[test,dev]")
        os.chdir(ROOT)
        run("-m", "pytest", "-n", "auto", "--dist", "loadscope", *sys.argv[2:])
    else:
        install("")
        run("-m", "course_lib.cli", "start", *sys.argv[1:])


if __name__ == "__main__":
    main()
