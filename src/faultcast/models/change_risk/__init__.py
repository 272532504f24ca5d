"""The chance that a change brings a bug: a shipped prior, moved by a repository's own labels."""
