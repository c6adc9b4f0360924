"""What the classifiers share when they are fitted, and the fitting of feature weights."""
