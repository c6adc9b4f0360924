"""A model as a JSON file, and back. `format.py` defines the file, and docs/handing-over.md describes it."""

from nbcore.export.saving.files import is_model, load_model, model_text, save_model

__all__ = ["is_model", "load_model", "model_text", "save_model"]
