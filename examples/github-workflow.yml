# Save as .github/workflows/faultcast.yml. OWNER is the account that hosts your copy of faultcast.
name: faultcast

on:
  pull_request:
  push:
    # Keeps a cache on the default branch, which every pull request can restore.
    branches: [main]

permissions:
  contents: read
  # These two are for the last step.
  actions: read
  security-events: write

jobs:
  risk:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: faultcast
        uses: OWNER/faultcast@main
        with:
          fail-above: ${{ github.event_name == 'pull_request' && 'p95' || '100%' }}
      # Marks the lines in the pull request. Leave it out where code scanning is not enabled.
      - if: ${{ !cancelled() && github.event_name == 'pull_request' && steps.faultcast.outputs.sarif }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.faultcast.outputs.sarif }}
