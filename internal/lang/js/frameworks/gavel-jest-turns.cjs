// jest gives each run of a file a context of its own, with new globals and modules. So a file is run once for each
// test that is asked for, which is that test's turn. This is both jest's sequencer and its reporter.
const fs = require("fs");
const path = require("path");
const v8 = require("v8");
const { files, requests, isListing, report, describe } = require("./gavel-report.cjs");

const { writeSync, readdirSync, lstatSync } = fs;
const waiting = [...requests];
const isBatch = requests.length > 1;
const cache = path.resolve(".jest");

/** Divides what a batch prints. @param {string} heading */
function mark(heading) {
    if (isBatch) for (const descriptor of [1, 2]) writeSync(descriptor, `#gavel# ${heading}\n`);
}

/** @param {string} file @returns {unknown[]} */
function stateOfFiles(file) {
    const status = lstatSync(file);
    if (!status.isDirectory()) return [file, status.size, status.mtimeMs];
    return [file, ...readdirSync(file).map((name) => path.join(file, name)).filter((each) => each !== cache).flatMap(stateOfFiles)];
}

/** What one context can leave to the next: files and a patched fs. @returns {unknown[]} */
function surroundings() {
    return [...stateOfFiles(process.cwd()), ...Object.values(fs)];
}

/** Reports a timer or a request that is still under way, or a Node too old to tell. @returns {boolean} */
function mayBeBusy() {
    // @ts-ignore
    return !process.getActiveResourcesInfo || process.getActiveResourcesInfo().some((kind) => kind !== "PipeWrap");
}

class Turns {
    static cache = cache;
    /** The environment fills this in. A listing has no test. */
    static now = { test: "", token: "", hasStarted: false, hasPassed: false };
    /** No timer or exit handler of the submission's has a say. @type {(status: number) => never} */
    // @ts-ignore
    static leave = process.reallyExit.bind(process);

    /** @type {unknown[]} */
    before = [];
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
        if (isBatch) this.before = surroundings();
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
        const isUnchanged = after.length === this.before.length && after.every((each, i) => each === this.before[i]);
        return isUnchanged && !mayBeBusy() && process.memoryUsage().rss < 0.75 * v8.getHeapStatistics().heap_size_limit;
    }
}

module.exports = Turns;
