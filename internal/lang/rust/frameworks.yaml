# The frameworks that `suite:` can name. lang.Framework describes the keys.

- id: cargo
  aliases: [cargotest]
  order: 10
  name: Rust's tests
  dialect: rust
  drivers: [gavel-suite.rs]
  format: libtest
  # As in the profile of cargo test.
  flags: -C opt-level=1 -C overflow-checks=on -C debug-assertions=on
  holds: '#\[test\]'
  disables: '(#\[ignore\b[^\]]*\])'
  tampers: '#\[macro_export\]\s*macro_rules!\s*(?:assert\w*|panic)\b|\bfn\s+eq\s*\([^)]*\)\s*->\s*bool\s*\{\s*true\s*\}'
  repair:
    error_at: '(?m)^error.*\n\s*--> ([^:\n]+):(\d+)'
    body: 'let _ = std::io::Write::write_all(&mut std::io::stdout(), b"MESSAGE\n"); std::process::exit(1)'
    import: '\buse\s+([\w:]+)::(?:\{[^;]*\}|\w+(?:\s+as\s+\w+)?)\s*;'
    without: 'use $1::*;'
  trial:
    trial.rs: |
      #[test]
      fn trial() {}
