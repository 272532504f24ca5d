- id: faultcast
  name: faultcast
  description: Shows the risk that the staged change brings a bug, and where to look first.
  entry: faultcast diff --staged
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
