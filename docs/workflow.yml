# Copy to .github/workflows/slopscan.yml, and put slopscan's repository and a commit in place of OWNER and COMMIT.
name: slopscan

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  slopscan:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          # A pull request is judged against its merge base, which a shallow clone lacks.
          fetch-depth: 0
          persist-credentials: false

      - id: slopscan
        uses: OWNER/slopscan@COMMIT
        with:
          # A push scans everything. Once a baseline is committed, drop this line to gate pushes too.
          fail-on: ${{ github.event_name == 'push' && 'never' || 'warning' }}

      - if: ${{ !cancelled() && steps.slopscan.outputs.html }}
        uses: actions/upload-artifact@v4
        with:
          name: slopscan
          path: ${{ steps.slopscan.outputs.html }}

      # Only a full scan is uploaded: code scanning takes an alert that is missing from a report as fixed.
      - if: ${{ !cancelled() && steps.slopscan.outputs.sarif && github.event_name == 'push' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.slopscan.outputs.sarif }}
          category: slopscan
