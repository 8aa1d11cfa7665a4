"""Explorers: a drawing rendered for each setting, behind sliders that need no kernel."""

import html
import itertools
import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from course_lib.teaching.display.figures import HEIGHT, WIDTH, image_html, publish_figure, render
from course_lib.teaching.display.live import live_html

MAX_FRAMES = 200

# Frames are in the order of itertools.product, so the sliders are the digits of a frame's number.
_ON_INPUT = """
let shown = 0;
for (const slider of this.querySelectorAll('input')) {
  const labels = JSON.parse(slider.dataset.labels);
  shown = shown * labels.length + Number(slider.value);
  slider.nextElementSibling.textContent = labels[slider.value];
  slider.setAttribute('aria-valuetext', labels[slider.value]);
}
this.querySelectorAll('.wip-frame').forEach((frame, number) => frame.hidden = number !== shown);
"""


def explore(
    draw: Callable[..., str | None],
    alt: str,
    *,
    panels: int = 1,
    start: Mapping[str, Any] | None = None,
    **sliders: Iterable[Any],
) -> None:
    """Give each keyword a slider over its values, showing what `draw(axes, **setting)` draws.

    `axes` is one Axes, or a row of them if `panels` is more than 1. `draw` may return a caption.
    """
    grid = {name: list(values) for name, values in sliders.items()}
    settings = [dict(zip(grid, row, strict=True)) for row in itertools.product(*grid.values())]
    if not grid or not 1 <= len(settings) <= MAX_FRAMES:
        raise ValueError(
            f"An explorer needs a slider, such as degree=range(1, 11), and draws from 1 to "
            f"{MAX_FRAMES} settings."
        )
    opening = settings[0] | dict(start or {})
    if opening not in settings:
        raise ValueError(f"start={start} is not one of the sliders' settings.")

    figure, axes = plt.subplots(1, panels, figsize=(WIDTH + 1.5 * (panels > 1), HEIGHT))
    plt.close(figure)
    own_axes = list(figure.axes)
    room = 0

    def frame(setting: dict[str, Any]) -> tuple[str, str]:
        nonlocal room
        for ax in figure.axes:
            if ax in own_axes:
                ax.clear()
            else:
                ax.remove()
        caption = draw(axes, **setting)
        # The axes hold still while a slider moves, unless their labels need more room.
        needed = _label_width(figure)
        figure.set_layout_engine("constrained" if needed > room else "none")
        room = max(room, needed)
        return render(figure), caption or ""

    still = frame(opening)
    frames = ""
    for setting in settings:
        picture, caption = still if setting == opening else frame(setting)
        shown = ", ".join(f"{name} {_label(value)}" for name, value in setting.items())
        image = image_html(figure, picture, f"{alt} Shown: {shown}.")
        hidden = "" if setting == opening else " hidden"
        frames += f'<div class="wip-frame"{hidden}>{image}<div>{html.escape(caption)}</div></div>'
    longest = max(map(len, grid))
    controls = "".join(_slider_html(name, grid[name], opening[name], longest) for name in grid)
    explorer = (
        f'<div class="wip-explorer" oninput="{html.escape(_ON_INPUT)}">{controls}{frames}</div>'
    )
    publish_figure(figure, still[0], alt, live_html("slider", explorer))


def _label_width(figure: Figure) -> int:
    ticks = (ax.get_yticklabels() for ax in figure.axes)
    return 1 + sum(max((len(tick.get_text()) for tick in labels), default=0) for labels in ticks)


def _label(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _slider_html(name: str, values: list[Any], opening: Any, name_width: int) -> str:
    labels = html.escape(json.dumps([_label(value) for value in values]))
    shown = html.escape(_label(opening))
    return (
        '<label style="display:flex;gap:.8em;align-items:center;margin:.4em 0">'
        f'<span style="min-width:{name_width}ch">{html.escape(name.replace("_", " "))}</span>'
        f'<input type="range" min="0" max="{len(values) - 1}" value="{values.index(opening)}" '
        f'data-labels="{labels}" aria-valuetext="{shown}" autocomplete="off" '
        f'style="width:min(20em,50%)"><strong>{shown}</strong></label>'
    )
