"""The lessons that come with the app, as TOML files, and the views that list, play and build them."""
