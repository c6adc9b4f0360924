"""Plumbing that knows nothing of Bayes: arrays, limits, progress, threads and writing files."""
