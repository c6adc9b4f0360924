"""The views of /graph."""
