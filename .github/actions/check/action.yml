name: symhist check
description: Applies .symhist.toml to a pull request or a push, and annotates each finding.
inputs:
  range:
    description: >-
      The commits to check, as A..B or A...B. By default they are those of the pull request or the push.
      The checkout must contain both revisions and their merge base, as it does with fetch-depth 0.
    default: ""
  sarif:
    description: If set, the findings are also written to this file in SARIF format.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v7
      with:
        go-version: "1.27" # the latest patch of the version that go.mod requires
        cache: false
    - name: Build symhist
      shell: bash
      run: go -C "$GITHUB_ACTION_PATH/../../.." build -buildvcs=false -o "$RUNNER_TEMP/symhist" ./cmd/symhist
    - name: Check
      shell: bash
      # Values are passed as environment variables, to prevent shell injection.
      env:
        RANGE: ${{ inputs.range }}
        SARIF: ${{ inputs.sarif }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/check.sh" "$RUNNER_TEMP/symhist"
