"""Draws blocks in Streamlit. Each module registers the kinds of block that it knows."""

from nblab.web.render import blocks, live, widgets
from nblab.web.render.canvas import Canvas

__all__ = ["Canvas", "blocks", "live", "widgets"]
