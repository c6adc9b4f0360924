"""The app in a browser. No other folder imports Streamlit."""

import os
from pathlib import Path

# Arrow reads this as it is imported. Its own allocator would keep hundreds of MB after the tables have been freed.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


def read_static(name: str) -> str:
    """The text of a file in `static/`."""
    return (Path(__file__).parent / "static" / name).read_text("utf-8")
