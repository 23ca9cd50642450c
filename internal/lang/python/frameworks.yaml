# The frameworks that `suite:` can name. lang.Framework describes the keys.

- id: pytest
  aliases: [unittest]
  order: 1
  name: pytest
  dialect: python
  needs: [{name: pytest, install: python3-pytest}]
  drivers: [gavel-suite.py, gavel_unfinished.py, gavel_watch.py]
  holds: '(?m)^[ \t]*(async\s+)?def\s+test\w*\s*\('
  disables: '(?m)^[ \t]*(@(?:\w+\.)*skip\b(?:\s*\([^()]*\))?)'
  batches: forks
  trial:
    test_trial.py: |
      def test_trial():
          assert 1 + 1 == 2
