"""A model at work elsewhere: model files, SQL, scripts, and the scoring of other files."""
