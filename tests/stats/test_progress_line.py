import io
import sys

import pytest
from jupyter_client.manager import start_new_kernel

import course_lib as cl
from course_lib.stats import progress_line


class Terminal(io.StringIO):
    def isatty(self):
        return True


def written_to(stream, monkeypatch, quiet_seconds):
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress_line, "QUIET_SECONDS", quiet_seconds)
    cl.nested_cross_validate([cl.Linear()], range(9), range(9), cl.KFold(3))
    return stream.getvalue()


def test_a_terminal_shows_the_outermost_run_and_is_cleared(monkeypatch):
    text = written_to(Terminal(), monkeypatch, 0)
    assert "1 of 3 outer folds done" in text
    assert "fits" not in text
    assert text.split("\r")[-2].isspace()


@pytest.mark.parametrize(("stream", "quiet_seconds"), [(Terminal, 1e9), (io.StringIO, 0)])
def test_short_runs_and_log_files_get_nothing(monkeypatch, stream, quiet_seconds):
    assert written_to(stream(), monkeypatch, quiet_seconds) == ""


def test_a_notebook_shows_progress_only_to_a_person():
    code = (
        "import course_lib as cl; cl.stats.progress_line.QUIET_SECONDS = 0\n"
        "_ = cl.cross_validate(cl.Linear(), range(9), range(9), 3)"
    )
    manager, client = start_new_kernel()

    def outputs(by_hand):
        messages = []
        client.execute_interactive(code, allow_stdin=by_hand, output_hook=messages.append)
        shown = [m for m in messages if m["msg_type"] not in ("status", "execute_input")]
        return [message["content"].get("data") for message in shown]

    try:
        assert outputs(by_hand=False) == []
        assert outputs(by_hand=True) == [{}, {"text/plain": "3 of 3 fits done"}, {}]
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("model", [cl.Linear(), cl.RegressionTree()], ids=repr)
def test_bagging_counts_its_fits(monkeypatch, model):
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(progress_line, "QUIET_SECONDS", 0)
    cl.Bagging(model, 4).fit(range(30), range(30))
    assert "1 of 4 fits done" in sys.stderr.getvalue()
