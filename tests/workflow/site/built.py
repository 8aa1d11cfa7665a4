"""Looking at the built site."""

from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from bs4 import BeautifulSoup

ADDRESS = "https://course.invalid/my%20site/"  # where it is told that it will be published
OVERFITTING = "notebooks/03_overfitting.html"
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1400, "height": 900}


@cache
def parsed(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


class _Handler(SimpleHTTPRequestHandler):
    """It knows no type for WebAssembly, as many servers do not."""

    def guess_type(self, path):
        return "application/octet-stream" if path.endswith(".wasm") else super().guess_type(path)

    def log_message(self, *args):
        pass


@contextmanager
def serving(folder):
    """Gives its address, on this computer only."""
    handler = partial(_Handler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
