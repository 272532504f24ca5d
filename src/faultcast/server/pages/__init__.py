"""The web pages. They only read; their forms and keys call the API."""
