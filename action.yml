name: gavel
description: Builds gavel, and judges submissions or proves a course's problems with it
inputs:
  args:
    description: The arguments of gavel, split at blanks, with wildcards expanded
    default: verify
  working-directory:
    description: The folder to run it in
    default: .
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v7
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    # setup-go takes any line like "main.go: AC" for an error.
    - shell: bash
      run: echo "::remove-matcher owner=go::"
    - uses: actions/cache@v6
      with:
        path: |
          ~/.cache/gavel
          ~/.cache/go-build
          ~/go/pkg/mod
        key: gavel-${{ runner.os }}-${{ github.job }}-${{ github.sha }}
        restore-keys: gavel-${{ runner.os }}-
    - name: Build gavel
      shell: bash
      run: |
        go -C "$GITHUB_ACTION_PATH" build -o "$RUNNER_TEMP/gavel-bin/gavel" .
        echo "$RUNNER_TEMP/gavel-bin" >> "$GITHUB_PATH"
    - name: Run gavel
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
      run: |
        # shellcheck disable=SC2086
        "$RUNNER_TEMP/gavel-bin/gavel" $ARGS
