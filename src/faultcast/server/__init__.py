"""The QA loop as a service. Only ``client`` works without the server extra."""
