name: slopscan
description: Annotates the slop that a pull request introduces, and fails the job on it.
branding:
  icon: search
  color: purple

inputs:
  base:
    description: Report only what is new since the merge base with this ref. Empty reports all that is not in the baseline.
    # Not the event's base.sha, which can be older than the merge commit that is checked out.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || github.event.merge_group.base_sha }}
  root:
    description: The folder to scan.
    default: .
  fail-on:
    description: The level that fails the job. One of warning, error and never.
    default: warning

outputs:
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.report.outputs.sarif }}
  html:
    description: The path of the HTML page.
    value: ${{ steps.report.outputs.html }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false

    - id: install
      name: Install slopscan
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # Without -I, Python would import a venv.py or pip.py from the code under review.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/slopscan"
        programs="$RUNNER_TEMP/slopscan/bin"
        if [ "$RUNNER_OS" = Windows ]; then programs="$RUNNER_TEMP/slopscan/Scripts"; fi
        "$programs/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "program=$programs/slopscan" >> "$GITHUB_OUTPUT"

    - id: report
      name: Scan
      shell: bash
      env:
        SLOPSCAN: ${{ steps.install.outputs.program }}
        BASE: ${{ inputs.base }}
        ROOT: ${{ inputs.root }}
        FAIL_ON: ${{ inputs.fail-on }}
      # Reports stay out of the workspace, where the next scan would count them as part of the change.
      run: |
        scope=--all
        if [ -n "$BASE" ]; then scope="--base=$BASE"; fi
        gate=(--gate "--fail-on=$FAIL_ON")
        if [ "$FAIL_ON" = never ]; then gate=(); fi
        scan() { "$SLOPSCAN" scan "$scope" "--root=$ROOT" "$@"; }

        reports=$(mktemp -d "$RUNNER_TEMP/slopscan-XXXXXX")
        for format in sarif html; do
          scan --format "$format" --output "$reports/slopscan.$format"
          echo "$format=$reports/slopscan.$format" >> "$GITHUB_OUTPUT"
        done
        scan --format markdown >> "$GITHUB_STEP_SUMMARY"
        scan --format github "${gate[@]}"
