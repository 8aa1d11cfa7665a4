import matplotlib.pyplot as plt
import pytest
from matplotlib.figure import Figure


@pytest.fixture
def blank_figures(monkeypatch):
    """Every plotting call runs, but nothing is laid out or painted, which takes most time."""
    monkeypatch.setattr(Figure, "draw", lambda figure, renderer: None)
    with plt.rc_context():
        yield
    plt.close("all")
