"""The model of expected fixes: a shipped prior, moved by a repository's own history."""
