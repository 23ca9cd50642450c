      - uses: actions/cache/restore@v6
        id: gavel
        with:
          path: .ci/bin
          key: gavel-bin-${{ runner.arch }}-${{ hashFiles('.ci/install-gavel.sh') }}-${{ vars.GAVEL_SOURCE }}
      - name: Install gavel
        run: sh .ci/install-gavel.sh
        env:
          GAVEL_SOURCE: ${{ vars.GAVEL_SOURCE }}
      # This is saved at once, so that a failing run keeps it too.
      - uses: actions/cache/save@v6
        if: steps.gavel.outputs.cache-hit != 'true'
        with:
          path: .ci/bin
          key: ${{ steps.gavel.outputs.cache-primary-key }}
