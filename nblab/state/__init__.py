"""What a screen is a function of: its link, the visitor's stored work, and the study that they give."""
