# Judges each push on the samples. That is a check, and not a grade.
name: Samples
on: push
permissions:
  contents: read
jobs:
  samples:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - uses: actions/cache@v4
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
