// Node's runner tells this how each test went.
const assert = require("assert");
const { setTimeout } = require("timers");
const { isListing, tokens, report, describe, allFail } = require("./gavel-report.cjs");

const comparisons = ["equal", "strictEqual", "deepEqual", "deepStrictEqual"];

/** @returns {boolean} */
function assertionsWork() {
    return [assert, assert.strict].every((/** @type {any} */ each) =>
        allFail([...comparisons.map((name) => () => each[name](1, 2)), () => each.ok(false), () => each.throws(() => {})]));
}

/** @param {AsyncIterable<any>} events */
module.exports = async function* (events) {
    let passed = "";
    for await (const { type, data } of events) {
        if (type !== "test:pass" && type !== "test:fail") continue;
        const { fileOf, lastGroup } = require("./gavel-node-test.cjs").state;
        const file = fileOf.get(data.name);
        if (data.name === lastGroup) {
            // The runner ends once nothing is left to do, which a submission's timer can put off for ever.
            setTimeout(() => process.emit("beforeExit", 0), 100).unref();
        } else if (isListing) {
            if (file) report(data.skip || data.todo ? "skip" : "test", data.name, file);
        } else if (type === "test:fail" && !data.todo) {
            // It may be one of the test's own subtests, or a hook.
            const error = data.details.error.cause || data.details.error;
            report(error.code === "ERR_ASSERTION" ? "fail" : "error", [...tokens.keys()][0], describe(error));
        } else if (file && (data.skip || data.todo)) {
            report("skip", data.name);
        } else if (file) {
            passed = data.name;
        }
    }
    if (passed) report(assertionsWork() ? "pass" : "tamper", passed, assertionsWork() ? tokens.get(passed) : "assert");
    // The runner's own status would pass for a crash.
    // @ts-ignore
    process.reallyExit(0);
};
