"""Pure functions from a study to blocks, by page. `pages/` puts them in order, and `shared` serves them all."""
