name: gavel examples
seed: bundled
