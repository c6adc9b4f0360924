"""What visitors make: how it is kept on the server, and how it leaves in a link or a project file."""
