"""Short Python scripts that reproduce a model and its predictions."""

from nbcore.scripts.own import nbcore_script, scoring_script
from nbcore.scripts.peer import sklearn_script
from nbcore.scripts.source import Source

__all__ = ["Source", "nbcore_script", "scoring_script", "sklearn_script"]
