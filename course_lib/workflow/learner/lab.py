"""Opening JupyterLab on a workspace."""

import os
import secrets
import socket
import sysconfig
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote


def serve(workspace: Path, page: Path, browser: bool, announce: Callable[[str], None]) -> None:
    """Run JupyterLab until it is stopped, announcing its address once it is listening."""
    # Kernels and terminals must find this installation even when it was never activated.
    _put_first("PATH", sysconfig.get_path("scripts"))
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    _put_first("JUPYTER_CONFIG_PATH", str(Path(__file__).with_name("lab_settings")))
    os.chdir(workspace)

    from jupyterlab.labapp import LabApp

    token = secrets.token_hex(24)
    route = f"/lab/tree/{quote(page.as_posix())}"
    server = LabApp.initialize_server(
        argv=[
            f"--ServerApp.root_dir={workspace}",
            "--ServerApp.ip=127.0.0.1",
            f"--ServerApp.port={_free_port()}",
            f"--ServerApp.open_browser={browser}",
            "--ServerApp.allow_root=True",
            "--ServerApp.answer_yes=True",
            "--ServerApp.log_level=ERROR",
            "--LabApp.log_level=ERROR",
            "--MappingKernelManager.transport_encryption=auto",
            f"--IdentityProvider.token={token}",
            f"--LabApp.default_url={route}",
            # Nothing after installation should need the network.
            "--LabApp.extension_manager=readonly",
            *_terminal_options(),
        ]
    )
    address = f"http://127.0.0.1:{server.port}{route}?token={token}"
    server.io_loop.add_callback(announce, address)
    server.start()


def _terminal_options() -> list[str]:
    """Left to choose, Jupyter may start a login shell, whose profile takes `course` off PATH."""
    settings = {"shell_command": [os.environ.get("SHELL") or "sh"]}
    return [f"--ServerApp.terminado_settings={settings!r}"] if os.name == "posix" else []


def _put_first(variable: str, folder: str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [folder, os.environ.get(variable)]))


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
