"""What a commit's message alone says about whether it is a fix."""
