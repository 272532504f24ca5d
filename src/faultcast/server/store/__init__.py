"""Where the service keeps things: the database and the model files."""
