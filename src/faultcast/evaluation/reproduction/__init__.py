"""Five papers' experiments, under each paper's own protocol and under a fair one.

This is the only place where test rows may reach a learner, and whatever lets them says so.
"""
