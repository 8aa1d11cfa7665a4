"""Check that bootstrap.py accepts just the platforms for which constraints.txt has wheels.

python tools/platforms.py

This resolves the learner's installation for each one. It installs and runs nothing.
"""

import runpy
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PLATFORMS = {  # Python's name, and uv's
    "linux-x86_64": "x86_64-manylinux_2_28",
    "linux-aarch64": "aarch64-manylinux_2_28",
    "macosx-x86_64": "x86_64-apple-darwin",
    "macosx-arm64": "aarch64-apple-darwin",
    "win-amd64": "x86_64-pc-windows-msvc",
    "win-arm64": "aarch64-pc-windows-msvc",
}


def resolves(platform: str, minor: int) -> bool:
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml"]
    command += ["-c", "constraints.txt", "--only-binary", ":all:"]
    command += ["--python-platform", PLATFORMS[platform], "--python-version", f"3.{minor}"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, check=False).returncode == 0


def main() -> None:
    unsupported = runpy.run_path(str(ROOT / "bootstrap.py"))["unsupported"]
    wrong = []
    for platform in PLATFORMS:
        has_wheels = {minor: resolves(platform, minor) for minor in range(11, 17)}
        print(f"{platform:<15}", *(f"3.{minor}" for minor in has_wheels if has_wheels[minor]))
        wrong += [
            f"{platform} 3.{minor}"
            for minor, found in has_wheels.items()
            if found == bool(unsupported((3, minor), platform))
        ]
    if wrong:
        sys.exit(f"bootstrap.py and constraints.txt disagree about {', '.join(wrong)}.")


if __name__ == "__main__":
    main()
