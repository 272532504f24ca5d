"""The one pass over git. It records facts that no setting changes, which the cache keeps."""
