// Runs a script once for each request, each time as a new module in this process. It must parse on Node 12.
const fs = require("fs");
const Module = require("module");

const requests = Number(process.argv[2]);
const replies = requests + 1;
process.argv.splice(1, 2);
const script = process.argv[1];
const ownGlobals = new Set(Object.getOwnPropertyNames(global));
const { fstatSync, readSync, writeSync } = fs;
const { log } = console;
const { stdout, reallyExit } = process;
const leaving = new Error("the script has called process.exit");

/** @type {fs.ReadStream | undefined} */
let stdin;
let isRunning = false;
/** How the last run ended, and how much it had written by then. */
let ending = { status: 0, written: written() };
let usedBefore = process.cpuUsage();

Object.defineProperty(process, "stdin", {
    get() {
        // Node makes the same for a file.
        if (!stdin) stdin = new fs.ReadStream(null, { fd: 0, autoClose: false });
        return stdin;
    },
});

function written() {
    return Array.from({ length: requests - 1 }, (_, i) => fstatSync(i + 1).size).join();
}

/** Leaves the run to an ordinary process. */
function giveUp() {
    reallyExit.call(process, 1);
}

/** Ends the script's run. What it still has queued can print nothing.
 * @param {number} status */
function end(status) {
    if (!isRunning) return;
    isRunning = false;
    process.exitCode = status;
    process.emit("exit", status);
    ending = { status: Number(process.exitCode || 0), written: written() };
    stdout.write = () => true;
    if (stdin) stdin.removeAllListeners();
}

process.exit = (status) => {
    if (status === undefined ? process.exitCode : status !== 0) giveUp();
    end(0);
    throw leaving;
};

process.on("uncaughtException", (error) => {
    if (error === leaving) return;
    if (!isRunning) giveUp();
    writeSync(2, `${error && error.stack}\n`);
    end(1);
});

/** @param {object} object @returns {any[]} its own properties' values and getters */
function contentsOf(object) {
    return Reflect.ownKeys(object).map((key) => {
        const { value, get } = Object.getOwnPropertyDescriptor(object, key);
        return get || value;
    });
}

/** What scripts add to or patch, with what each held at the start. */
const shared = [Object, Array, String, Number, BigInt, Function, Map, Set, Date, RegExp, Promise]
    .flatMap((type) => [type, type.prototype])
    .concat([Math, JSON, console, fs])
    .map((object) => ({ object, contents: contentsOf(object) }));

function hasPatchedNode() {
    return shared.some(({ object, contents }) => {
        const now = contentsOf(object);
        return now.length !== contents.length || now.some((value, i) => !Object.is(value, contents[i]));
    });
}

function forgetRun() {
    for (const name of Object.getOwnPropertyNames(global)) {
        if (!ownGlobals.has(name)) delete global[name];
    }
    for (const file of Object.keys(require.cache)) delete require.cache[file];
    process.removeAllListeners("exit");
    delete stdout.write;
    console.log = log;
    stdin = undefined;
    process.exitCode = 0;
}

function run() {
    if (readSync(requests, Buffer.alloc(1), 0, 1, null) === 0) reallyExit.call(process, 0);
    // The next run would not be a fresh one.
    if (hasPatchedNode()) giveUp();
    usedBefore = process.cpuUsage();
    isRunning = true;
    Module._load(script, null, true);
}

// Node says this whenever nothing is left to do: after the start, and after each run.
process.on("beforeExit", () => {
    if (process.listenerCount("beforeExit") > 1) giveUp();
    end(Number(process.exitCode || 0));
    // The script may have caught its own exit, and gone on.
    if (written() !== ending.written || !Number.isInteger(ending.status)) giveUp();
    forgetRun();
    const { user, system } = process.cpuUsage(usedBefore);
    writeSync(replies, Buffer.from([ending.status, Math.min((user + system) / 1000, 255)]));
    setImmediate(run);
});
