"""What to tell someone about their table before they trust a model of it."""

from nbcore.advice.cautions import column_summary, warnings
from nbcore.advice.questions import Doubt, Remedy, doubts, left_out

__all__ = ["Doubt", "Remedy", "column_summary", "doubts", "left_out", "warnings"]
