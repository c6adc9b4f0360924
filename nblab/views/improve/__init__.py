"""The views of /improve."""
