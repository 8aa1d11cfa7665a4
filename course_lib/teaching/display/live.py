"""Controls that work in the page itself, with no kernel."""

import html
from importlib import resources

# JupyterLab would take these keys for its own shortcuts. Shift+Enter still runs the next cell.
_KEEP_KEYS = (
    "if (/^(Arrow|Page|Enter$| $)/.test(event.key) && !event.shiftKey && !event.ctrlKey)"
    " event.stopPropagation()"
)
# JupyterLab removes <style> and scripts from an untrusted notebook, and keeps inline styles.
_WAKE = "style ~ .wip-live {display:block !important} style ~ .wip-asleep {display:none}"


def live_html(what: str, body: str, assets: str = "") -> str:
    """`body` or, where its scripts and styles have been removed, a line on how to get it back."""
    hint = (
        f"Run this cell again to use the {html.escape(what)}. Jupyter switches it off in a "
        "notebook that it does not trust yet. To run every cell, choose Run, then Run All Cells."
    )
    return (
        f'<style>{_WAKE}</style><p class="wip-asleep"><em>{hint}</em></p>'
        f'<div class="wip-live tex2jax_ignore mathjax_ignore" style="display:none" '
        f'onkeydown="{html.escape(_KEEP_KEYS)}">{body}</div>{assets}'
    )


def assets_html(name: str) -> str:
    """The style and the script of this name in `static/`."""
    folder = resources.files(__package__) / "static"
    style, script = ((folder / f"{name}.{kind}").read_text("utf-8") for kind in ("css", "js"))
    return f"<style>{style}</style><script>{script}</script>"
