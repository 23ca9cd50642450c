# docs/languages.md lists the keys. A course changes these entries under `languages:` in gavel.yaml.

javascript:
  name: JavaScript
  extensions: [.js, .cjs, .mjs]
  dialect: javascript
  entry: 'require\.main\s*=='
  tools:
    node:
      find: [node, nodejs]
      install: nodejs
      locate: {args: [-p, process.execPath], pattern: '(?m)^(?P<path>/.*)$'}
  compile: "{node} --check {main}"
  run: >-
    {node} --v8-pool-size=1 --single-threaded-gc --max-old-space-size={memory_mb+16} --max-semi-space-size=8
    --stack-size={stack_kb} {flags} {main}
  overhead: 96MB
  out_of_memory: [out of memory, Array buffer allocation failed, Maximum call stack size exceeded, invalid size error]
  crash: '(?m)^(Node\.js v\d|    at .*:\d+:\d+)'
  # Node quotes the line that threw, with a mark below it.
  uncaught: {status: 1, report: '(?m)^Node\.js v\d|^\S.*:\d+\n.*\n\s*\^+$'}
  debug: {report: '(?m)^(\w*Error( \[\w+\])?(: |$)|Node\.js v\d|    at .*:\d+:\d+)'}
  errors:
    "Error: ": uncaught_exception
    "ENOENT: no such file": "Error: no_such_file"
    "RangeError: ": "RangeError: value_out_of_range"
    "ReferenceError: ": "ReferenceError: name_not_defined"
    "SyntaxError: ": "SyntaxError: text_cannot_be_parsed"
    "TypeError: ": "TypeError: value_undefined"
  starter: |
    const lines = require("fs").readFileSync(0, "utf8").split("\n");
