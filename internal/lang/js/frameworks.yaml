# The frameworks that `suite:` can name. lang.Framework describes the keys.

- id: jest
  order: 8
  name: jest
  dialect: javascript
  script: jest
  drivers: [gavel-jest.cjs, gavel-jest-environment.cjs, gavel-jest-turns.cjs, gavel-report.cjs]
  batches: contexts
  # Node's own modules and streams. So any import counts, unless it is of a file or of jest.
  shares: '\b(?:from\s*["'']|import\s*["'']|(?:import|require\w*)\s*\(\s*["''`])[^.@]|\b(?:import|require\w*)\s*\(\s*[^\s"''`]|\b(?:stdin|stdout|stderr|getBuiltinModule)\b'
  separator: " > "
  holds: &holds '(?m)^\s*[xf]?(test|it)(\.\w+)?\s*\('
  disables: &disables '\b(x)(?:test|it|describe)\s*[(.]|\b(?:test|it|describe|suite)(\.skip)\b'
  tampers: '\basymmetricMatch\b|\bexpect\s*\.\s*(?:any(?:thing)?|extend|addEqualityTesters)\b'
  trial:
    trial.test.js: |
      import { expect, test } from "@jest/globals";
      test("trial", () => expect(1 + 1).toBe(2));

- id: nodetest
  aliases: [node, "node:test"]
  order: 9
  name: Node's test runner
  dialect: javascript
  drivers: [gavel-nodetest.cjs, gavel-node-test.cjs, gavel-node-reporter.cjs, gavel-report.cjs]
  separator: " > "
  holds: *holds
  disables: *disables
  trial:
    trial.test.js: |
      require("node:test")("trial", () => {});
