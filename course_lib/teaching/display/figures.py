"""The course's figure style, and showing a figure together with its point."""

import base64
import html
import io
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from course_lib.teaching.display import colors
from course_lib.teaching.display.notices import publish

WIDTH, HEIGHT = 7.5, 3.8  # inches
_DPI = 130
_SCREEN_DPI = 96

_STYLE: dict[Any, Any] = {
    "figure.figsize": (WIDTH, HEIGHT),
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.w_pad": 0.09,  # a margin that shows against a dark theme
    "figure.constrained_layout.h_pad": 0.07,
    "font.size": 10.5,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#666666",
    "axes.prop_cycle": cycler(color=colors.MODELS),
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    "lines.linewidth": 2,
    "lines.markersize": 5,
}


def use_style() -> None:
    # Choosing the backend sets its own defaults, which must not come after ours.
    plt.get_backend()
    plt.rcParams.update(_STYLE)


def show(alt: str) -> None:
    """Display the current figure. `alt` states its point, for those who cannot see it."""
    figure = plt.gcf()
    plt.close(figure)
    picture = render(figure)
    # JupyterLab ignores a PNG's alt text, so the picture goes out as HTML too.
    publish_figure(figure, picture, alt, image_html(figure, picture, alt))


def render(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=_DPI, metadata={"Software": None})
    return base64.b64encode(picture.getvalue()).decode()


def publish_figure(figure: Figure, picture: str, alt: str, as_html: str) -> None:
    bundle = {"text/html": as_html, "image/png": picture, "text/plain": alt}
    publish(bundle, {"image/png": {"alt": alt, "width": _screen_width(figure)}})


def image_html(figure: Figure, picture: str, alt: str) -> str:
    return (
        f'<img src="data:image/png;base64,{picture}" alt="{html.escape(alt)}" '
        f'width="{_screen_width(figure)}" style="max-width:100%;height:auto;margin:0">'
    )


def _screen_width(figure: Figure) -> int:
    return round(figure.get_figwidth() * _SCREEN_DPI)
