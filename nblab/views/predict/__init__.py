"""The views of /predict."""
