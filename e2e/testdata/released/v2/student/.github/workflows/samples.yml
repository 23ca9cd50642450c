# Judges each push on the samples. That is a check, and not a grade.
name: Samples
on: push
permissions:
  contents: read
jobs:
  samples:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      # setup-go takes any line like "main.go: AC" for an error.
      - run: echo "::remove-matcher owner=go::"
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cache/gavel
            ~/.cache/go-build
            ~/go/pkg/mod
          key: gavel-${{ runner.os }}-${{ hashFiles('.ci/install-gavel.sh', 'gavel.yaml') }}
      - name: Install gavel
        run: sh .ci/install-gavel.sh
        env:
          GAVEL_SOURCE: ${{ vars.GAVEL_SOURCE }}
      - name: Judge the samples
        run: .ci/bin/gavel run
