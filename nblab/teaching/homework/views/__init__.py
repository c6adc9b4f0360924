"""The views of /homework."""
