"""The colours, fonts and saving that all plots share. No plot uses pyplot, or its global state."""

import io
import logging
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

INK, MUTED, RULE = "#1f2328", "#667085", "#d0d5dd"
LINES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444")
"""Okabe and Ito's colours, which colour-blind readers can tell apart."""
DPI = 110

logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


@cache
def _font_with(letter: str) -> str | None:
    """Return the name of an installed font that can draw `letter`, preferring the default font."""
    fonts = sorted(
        font_manager.fontManager.ttflist, key=lambda f: (f.name != "DejaVu Sans", f.name)
    )
    for font in fonts:
        if "Last Resort" not in font.name and font.style == "normal" and font.weight == 400:
            try:
                if FT2Font(font.fname).get_char_index(ord(letter)):
                    return font.name
            except (OSError, RuntimeError):
                continue
    return None


@contextmanager
def plain_style(texts: Iterable[object] = ()) -> Iterator[None]:
    """Apply the project's style of plots. Build and save figures inside this context.

    Dollar signs stay plain text, and fonts are added for any unusual letters in `texts`.
    """
    letters = sorted({letter for text in texts for letter in str(text) if not letter.isascii()})
    style = {
        "font.family": list(
            dict.fromkeys(["DejaVu Sans", *filter(None, map(_font_with, letters))])
        ),
        "font.size": 9,
        "text.parse_math": False,
        "text.usetex": False,
        "text.color": INK,
        "axes.edgecolor": RULE,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.prop_cycle": matplotlib.rcsetup.cycler(color=LINES),  # pyright: ignore
        "legend.frameon": False,
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():  # pyright: ignore
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def png(figure: Figure) -> bytes:
    """Return a figure as the bytes of a PNG. Call this inside `plain_style`."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=DPI, metadata={"Software": None})
    return buffer.getvalue()
