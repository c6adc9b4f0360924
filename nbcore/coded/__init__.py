"""Rows as a model reads them: each column's kind, and its levels, numbers or words as arrays."""
