"""A figure as a PNG. Jupyter draws each one twice, to trim it; here, only one that overflows."""

from typing import Any

import numpy as np
from IPython.core.pylabtools import print_figure

_EDGE = 4  # Pixels: more than the gap between two letters.
_RUN_LENGTHS = 3  # zlib's Z_RLE: quicker than its usual search, and as small on flat colours.


def as_png(figure: Any) -> str | None:
    png = _printed(figure, None)
    if png and not _surely_fits(figure):
        box = figure.get_tightbbox()
        if figure.bbox_inches.count_contains(box.corners()) < 4:
            return _printed(figure, box.padded(0.1))
    return png


def _printed(figure: Any, box: Any) -> str | None:
    options = {"compress_type": _RUN_LENGTHS}
    png: str | None = print_figure(figure, bbox_inches=box, base64=True, pil_kwargs=options)
    return png


def _surely_fits(figure: Any) -> bool:
    """Measuring ticks is slow. They lie between axes and label, so they overflow past an edge."""
    from matplotlib.axes import Axes
    from matplotlib.spines import Spine
    from matplotlib.text import Text

    if not hasattr(figure.canvas, "renderer") or any(type(ax) is not Axes for ax in figure.axes):
        return False
    lines = [axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)]
    if any(axis.get_ticks_position() != axis.get_label_position() for axis in lines):
        return False
    pixels = np.asarray(figure.canvas.buffer_rgba()).view(np.uint32)
    edges = (pixels[:_EDGE], pixels[-_EDGE:], pixels[:, :_EDGE], pixels[:, -_EDGE:])
    if any((edge != pixels[0, 0]).any() for edge in edges):
        return False
    titles = (child for ax in figure.axes for child in ax.get_children() if isinstance(child, Text))
    parts = {*figure.get_default_bbox_extra_artists(), *titles} - {figure.patch, *figure.axes}
    boxes = [ax.bbox for ax in figure.axes] + [axis.label.get_window_extent() for axis in lines]
    boxes += [part.get_tightbbox() for part in parts if not isinstance(part, Spine)]
    drawn = (box for box in boxes if box is not None and np.isfinite(box.extents).all())
    return all(figure.bbox.count_contains(box.corners()) == 4 for box in drawn)
