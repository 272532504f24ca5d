"""Training and rescoring, in processes of their own."""
