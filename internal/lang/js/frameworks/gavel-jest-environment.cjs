// Chooses and reports each test. jest runs this outside the context of the tests and the submission.
const { TestEnvironment } = require("jest-environment-node");
const Turns = require("./gavel-jest-turns.cjs");
const { files, isListing, report, nameOf, describe, allFail } = require("./gavel-report.cjs");

const comparisons = ["toBe", "toEqual", "toStrictEqual", "toBeCloseTo", "toBeGreaterThan"];

class Environment extends TestEnvironment {
    /** @param {any} config @param {any} context */
    constructor(config, context) {
        super(config, context);
        this.file = context.testPath;
        this.names = new Map();
        this.uses = new Map();
    }

    /** Names the tests, and takes out all but that of this turn. @param {any} block @param {string[]} above */
    choose(block, above) {
        for (const child of block.children) {
            if (child.type === "test") this.names.set(child, nameOf(this.uses, this.file, [...above, child.name]));
            else this.choose(child, [...above, child.name]);
        }
        const isWanted = (/** @type {any} */ child) => isListing || child.type !== "test" || this.names.get(child) === Turns.now.test;
        block.children = block.children.filter(isWanted);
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
        if (event.name === "setup") {
            this.expect = this.global.expect;
            Turns.noteSurroundings();
        }
        if (event.name === "run_start") this.choose(state.rootDescribeBlock, []);
        if (name === undefined) return;
        if (isListing) {
            const kind = { test_done: "test", test_skip: "skip", test_todo: "skip" }[/** @type {string} */ (event.name)];
            if (kind) report(kind, name, files.get(this.file));
        } else if (event.name === "test_start") {
            Turns.now.hasStarted = true;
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
            Turns.now.hasPassed = true;
        } else {
            report("tamper", name, "expect");
        }
    }
}

module.exports = Environment;
