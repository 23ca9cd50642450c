typescript:
  name: TypeScript
  extensions: [.ts]
  imports: '\b(from|import|require)[ (]*["'']\.\S*'
  allowance_of: javascript
  tools:
    tsc: {find: [tsc], install: node-typescript}
    node:
      find: [node, nodejs]
      install: nodejs
      locate: {args: [-p, process.execPath], pattern: '(?m)^(?P<path>/.*)$'}
  standard: es2020
  flags: --strict false
  compile: >-
    {node} {lib}/build.js {tsc} --target {standard} --lib {standard} --module commonjs --esModuleInterop --skipLibCheck
    --pretty false --inlineSourceMap --sourceRoot ../src --rootDir {src} --outDir . {flags} {lib}/node.d.ts {sources}
  run: >-
    {node} --v8-pool-size=1 --single-threaded-gc --max-old-space-size={memory_mb+16} --max-semi-space-size=8
    --stack-size={stack_kb} --enable-source-maps {bin}/{module}.js
  overhead: 96MB
  out_of_memory: [out of memory, Array buffer allocation failed, Maximum call stack size exceeded, invalid size error]
  crash: '(?m)^(Node\.js v\d|    at .*:\d+:\d+)'
  uncaught: {status: 1, report: '(?m)^Node\.js v\d|^\S.*:\d+\n.*\n\s*\^+$'}
  errors:
    "Error: ": uncaught_exception
    "ENOENT: no such file": "Error: no_such_file"
    "RangeError: ": "RangeError: value_out_of_range"
    "ReferenceError: ": "ReferenceError: name_not_defined"
    "SyntaxError: ": "SyntaxError: text_cannot_be_parsed"
    "TypeError: ": "TypeError: value_undefined"
  files:
    build.js: |
      // Runs tsc, and passes over the errors that only say that @types/node is missing. Node's names then have any type.
      const [tsc, ...args] = process.argv.slice(2);
      const run = require("child_process").spawnSync(tsc, args, { encoding: "utf8", maxBuffer: 1 << 26 });
      if (run.error) throw run.error;
      if (run.signal) process.kill(process.pid, run.signal);
      const globals = ["require", "module", "exports", "__dirname", "__filename", "NodeJS", "BufferEncoding"];
      function isAboutNode(error) {
        const [, name] = /: Cannot find (?:name|namespace|module|type definition file for) '(?:node:)?([^']+)'/.exec(error) || [];
        if (!name) return /(Module|Namespace) '"(node:)?fs"' has no |does not exist on type 'typeof import\("(node:)?fs"\)'/.test(error);
        if (/Cannot find module/.test(error)) return require("module").builtinModules.includes(name);
        return name === "node" || globals.includes(name) || Object.getOwnPropertyNames(globalThis).includes(name) && !(name in languageNames);
      }
      const languageNames = require("vm").runInNewContext("delete globalThis.console, globalThis");
      const all = run.stdout.split(/^(?=\S)/m).filter(Boolean);
      const errors = all.filter((error) => !isAboutNode(error));
      if (errors.length > 0 || (run.status !== 0 && all.length === 0)) {
        process.stdout.write(errors.join("") + run.stderr);
        process.exitCode = 1;
      }
    node.d.ts: |
      // The types of a program's own values are mostly inferred from that of its input.
      declare module "fs" {
        export function readFileSync(file: any, options: string | { encoding: string; flag?: string }): string;
        export function readFileSync(file: any, options?: any): { toString(...args: any[]): string; [key: string]: any };
      }
      declare module "node:fs" {
        export * from "fs";
      }
  starter: |
    import * as fs from "fs";

    const lines = fs.readFileSync(0, "utf8").split("\n");
