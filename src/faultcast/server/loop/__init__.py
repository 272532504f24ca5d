"""The steps of the QA loop, with no knowledge of HTTP."""
