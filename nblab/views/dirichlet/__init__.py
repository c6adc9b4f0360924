"""The views of /dirichlet."""
