// Chooses and reports each test. jest runs this outside the context of the tests and the submission.
const { TestEnvironment } = require("jest-environment-node");
const { files, isListing, tokens, report, nameOf, describe, allFail } = require("./gavel-report.cjs");

/** @type {Set<string>} */
const started = new Set();
const comparisons = ["toBe", "toEqual", "toStrictEqual", "toBeCloseTo", "toBeGreaterThan"];

class Environment extends TestEnvironment {
    /** @param {any} config @param {any} context */
    constructor(config, context) {
        super(config, context);
        this.file = context.testPath;
        this.names = new Map();
        this.uses = new Map();
    }

    /** @param {any} block @param {string[]} above */
    nameAll(block, above) {
        for (const child of block.children) {
            if (child.type === "test") this.names.set(child, nameOf(this.uses, this.file, [...above, child.name]));
            else this.nameAll(child, [...above, child.name]);
        }
    }

    /** @returns {boolean} */
    assertionsWork() {
        const { expect } = this.global;
        const failing = comparisons.map((matcher) => () => expect(1)[matcher](2));
        return expect === this.expect && allFail([...failing, () => expect(() => {}).toThrow(), () => expect(0).toBeTruthy()]);
    }

    /** @param {any} event @param {any} state */
    handleTestEvent(event, state) {
        const name = this.names.get(event.test);
        if (event.name === "setup") this.expect = this.global.expect;
        if (event.name === "run_start") this.nameAll(state.rootDescribeBlock, []);
        if (name === undefined) return;
        if (isListing) {
            const kind = { test_done: "test", test_skip: "skip", test_todo: "skip" }[/** @type {string} */ (event.name)];
            if (kind) report(kind, name, files.get(this.file));
        } else if (!tokens.has(name)) {
            event.test.mode = "skip";
        } else if (event.name === "test_start") {
            started.add(name);
            report("start", name);
        } else if (event.name === "test_skip") {
            report("skip", name);
        } else if (event.name === "test_done") {
            this.reportEnd(name, event.test.errors.map((/** @type {any} */ error) => (Array.isArray(error) ? error[0] : error)));
        }
    }

    /** @param {string} name @param {any[]} errors */
    reportEnd(name, errors) {
        if (errors.length > 0) {
            const isAssertion = errors[0] && ("matcherResult" in Object(errors[0]) || errors[0].name === "AssertionError");
            report(isAssertion ? "fail" : "error", name, errors.map(describe).join("\n"));
        } else if (this.assertionsWork()) {
            report("pass", name, `${tokens.get(name)} ${Math.round(1000 * process.uptime())}`);
        } else {
            report("tamper", name, "expect");
        }
    }

    /** Reports the files that could not be loaded. @param {any[]} results */
    static reportFiles(results) {
        for (const { testExecError } of results.filter((result) => result.testExecError)) {
            for (const name of isListing ? [""] : [...tokens.keys()].filter((each) => !started.has(each))) {
                report("error", name, describe(testExecError.stack ? testExecError : testExecError.message));
            }
        }
    }
}

module.exports = Environment;
