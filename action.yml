name: Set up tf-inventory
description: Builds tf-inventory from this action's own checkout, and puts it on PATH.

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false # its key can only come from files in the workspace
    - shell: bash
      env:
        VERSION: ${{ github.action_ref }}
      run: |
        bin="$RUNNER_TEMP/tf-inventory"
        cd "$GITHUB_ACTION_PATH"
        export CGO_ENABLED=0 GOWORK=off
        go build -trimpath -buildvcs=false -ldflags "-s -w -X main.version=${VERSION:-devel}" -o "$bin/" ./cmd/tf-inventory
        echo "$bin" >>"$GITHUB_PATH"
