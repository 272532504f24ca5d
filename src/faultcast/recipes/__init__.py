"""Named pipelines: each paper's system, the baselines and ``auto``."""
