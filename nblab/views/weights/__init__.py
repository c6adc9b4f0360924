"""The views of /weights."""
