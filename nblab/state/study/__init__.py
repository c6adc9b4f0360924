"""Choices → dataset, models and query, computed on demand and cached."""

from nblab.state.study.study import Study

__all__ = ["Study"]
