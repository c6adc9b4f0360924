"""The views of /compare."""
