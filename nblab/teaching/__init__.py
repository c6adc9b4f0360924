"""Lessons, their offline pages, classes that follow them, and homework."""
