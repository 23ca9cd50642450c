// jest gives each run of a file a context of its own, with new globals and modules. So a file is run once for each
// test that is asked for, which is that test's turn. This is both jest's sequencer and its reporter.
const { writeSync } = require("fs");
const v8 = require("v8");
const { files, requests, isListing, report, describe } = require("./gavel-report.cjs");

const waiting = [...requests];
const isBatch = requests.length > 1;

/** Divides what a batch prints. @param {string} heading */
function mark(heading) {
    if (isBatch) for (const descriptor of [1, 2]) writeSync(descriptor, `#gavel# ${heading}\n`);
}

/** @param {any} object @returns {unknown[]} the values of its own properties, with no getter called */
function valuesOf(object) {
    return Object.values(Object.getOwnPropertyDescriptors(object || {})).map(({ value }) => value);
}

/** The contents of Node's global classes, such as Buffer, which jest lends to every context. @returns {unknown[]} */
function surroundings() {
    const classes = valuesOf(globalThis).concat(Buffer).filter((each) => typeof each === "function");
    return classes.flatMap((/** @type {any} */ each) => [...valuesOf(each), ...valuesOf(each.prototype)]);
}

/** Reports a timer or a request that is still under way, or a Node too old to tell. @returns {boolean} */
function mayBeBusy() {
    // @ts-ignore
    return !process.getActiveResourcesInfo || process.getActiveResourcesInfo().some((kind) => kind !== "PipeWrap");
}

class Turns {
    /** The environment fills this in. A listing has no test. */
    static now = { test: "", token: "", hasStarted: false, hasPassed: false };
    /** No timer or exit handler of the submission's has a say. @type {(status: number) => never} */
    // @ts-ignore
    static leave = process.reallyExit.bind(process);

    /** @type {unknown[]} */
    static before = [];

    /** The environment calls this once jest has made the context, which loads some of those classes. */
    static noteSurroundings() {
        if (isBatch) Turns.before = surroundings();
    }

    /** The seconds that starting jest took, and the moment at which this turn began. */
    startup = 0;
    began = 0;

    /** @param {{path: string}[]} found */
    sort(found) {
        return isListing ? found : requests.flatMap((request) => found.filter((each) => files.get(each.path) === request[2]));
    }

    cacheResults() {}

    /** @param {{path: string}} file */
    onTestStart(file) {
        const place = waiting.findIndex((request) => request[2] === files.get(file.path));
        const [token, test] = isListing ? ["", ""] : waiting.splice(place, 1)[0];
        Turns.now = { test, token, hasStarted: false, hasPassed: false };
        this.began = process.uptime();
        this.startup = this.startup || this.began;
        mark(`test ${test}`);
    }

    /** A pass is only reported here, after the hooks that follow the test. @param {unknown} _ @param {any} result */
    onTestResult(_, { testExecError }) {
        const { test, token, hasStarted, hasPassed } = Turns.now;
        const millis = Math.round(1000 * (this.startup + process.uptime() - this.began));
        if (testExecError && !hasStarted) report("error", test, describe(testExecError.stack ? testExecError : testExecError.message));
        if (hasPassed) report("pass", test, `${token} ${millis}`);
        else if (isBatch) report("time", test, String(millis));
        mark("end");
        if (isBatch && !this.isFitForAnother()) Turns.leave(0);
    }

    /** Old contexts are freed late, so they could take the next test's memory. @returns {boolean} */
    isFitForAnother() {
        const after = surroundings();
        const isUnchanged = after.length === Turns.before.length && after.every((each, i) => Object.is(each, Turns.before[i]));
        return isUnchanged && !mayBeBusy() && process.memoryUsage().rss < 0.75 * v8.getHeapStatistics().heap_size_limit;
    }
}

module.exports = Turns;
