"""One folder for each language, named by its tag, with a gettext catalogue `messages.po` and its compiled form."""
