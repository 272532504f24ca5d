"""What happened in a git repository: commits, people, fixes and line ownership."""
