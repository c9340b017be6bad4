name: agentmd
description: Fail a pull request that widens what a coding agent may do, or makes its instructions worse.

inputs:
  base-sha:
    description: The commit to compare with, as 7 to 64 hex digits. By default the pull request's base.
  fail-on:
    description: >-
      What fails the gate, separated by commas: `widening`, `error`, `removal`, `score`. By default the base's
      `fail_on`, or all four.
  max-drop:
    description: How many points the score may fall. By default the base's `max_drop`, or 0.
  fail-on-new-errors:
    description: "`true` or `false`. By default the base's `fail_on_new_errors`, or `true`."
  allow-widening:
    description: Globs, one a line, of the files whose wider permissions are accepted.
  allow-removal:
    description: Globs, one a line, of the files whose deletion or exclusion is accepted.
  sarif-file:
    description: Where to write the new findings as SARIF.
  html-file:
    description: Where to write the report as one HTML page.
  path:
    description: The folder that the repository is checked out in.
    default: .
  binary:
    description: >-
      An agentmd to run. By default the Action downloads the release that its ref names. If there is none, it builds
      one from its own source, which needs Rust 1.88, and caches it.

outputs:
  passed:
    description: "`true` or `false`."
    value: ${{ steps.gate.outputs.passed }}
  base-score:
    description: The base's score.
    value: ${{ steps.gate.outputs.base-score }}
  head-score:
    description: The head's score.
    value: ${{ steps.gate.outputs.head-score }}
  delta:
    description: The head's score less the base's.
    value: ${{ steps.gate.outputs.delta }}
  new-findings:
    description: How many findings are new.
    value: ${{ steps.gate.outputs.new-findings }}
  new-errors:
    description: How many of the new findings are errors.
    value: ${{ steps.gate.outputs.new-errors }}
  new-rule-counts:
    description: The number of new findings by rule, as a JSON object.
    value: ${{ steps.gate.outputs.new-rule-counts }}
  resolved-findings:
    description: How many findings are resolved.
    value: ${{ steps.gate.outputs.resolved-findings }}
  widenings:
    description: How many permissions widened, allowed ones included.
    value: ${{ steps.gate.outputs.widenings }}

runs:
  using: composite
  steps:
    - id: release
      if: inputs.binary == ''
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/action/binary.sh" download
    # Restoring and saving are apart, since actions/cache would save nothing after a failed gate.
    - id: cache
      if: steps.release.outputs.found == 'false'
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.release.outputs.folder }}
        key: ${{ steps.release.outputs.key }}
    - id: build
      if: steps.release.outputs.found == 'false' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/binary.sh" build
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.release.outputs.folder }}
        key: ${{ steps.release.outputs.key }}
    - id: gate
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        INPUT_BASE_SHA: ${{ inputs.base-sha }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MAX_DROP: ${{ inputs.max-drop }}
        INPUT_FAIL_ON_NEW_ERRORS: ${{ inputs.fail-on-new-errors }}
        INPUT_ALLOW_WIDENING: ${{ inputs.allow-widening }}
        INPUT_ALLOW_REMOVAL: ${{ inputs.allow-removal }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_HTML_FILE: ${{ inputs.html-file }}
        INPUT_BINARY: ${{ inputs.binary }}
        EVENT_BASE_SHA: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
      run: bash "$GITHUB_ACTION_PATH/action/gate.sh"
