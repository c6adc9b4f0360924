"""The views of /boundary."""
