// The tests import this in place of node:test. It gives the runner only the test that is asked for, under its whole name.
const real = require("node:test");
const { AsyncLocalStorage } = require("async_hooks");
const { files, isListing, tokens, report, nameOf } = require("./gavel-report.cjs");

/** fileOf has the file of each test that the runner was given. */
const state = { file: "", fileOf: new Map(), lastGroup: "gavel: the end" };
/** @type {AsyncLocalStorage<{file: string, names: string[], isSkipped: boolean}>} */
const groups = new AsyncLocalStorage();
const uses = new Map();

/** @param {any[]} args @param {object} preset */
function parse(args, preset) {
    const body = args.find((arg) => typeof arg === "function");
    const options = { ...args.find((arg) => arg && typeof arg === "object"), ...preset };
    const above = groups.getStore() || { file: state.file, names: [], isSkipped: false };
    const title = typeof args[0] === "string" ? args[0] : (body && body.name) || "<anonymous>";
    const isSkipped = above.isSkipped || Boolean(options.skip || options.todo);
    return { body, options, title, place: { file: above.file, names: [...above.names, title], isSkipped } };
}

/** @param {object} preset */
const testWith = (preset) => (/** @type {any[]} */ ...args) => {
    const { body, options, place } = parse(args, preset);
    const name = nameOf(uses, place.file, place.names);
    if (isListing && place.isSkipped) report("skip", name, files.get(place.file));
    if (place.isSkipped || !(isListing || tokens.has(name))) return Promise.resolve();
    state.fileOf.set(name, files.get(place.file));
    if (!isListing) report("start", name);
    return real.test(name, options, body);
};

/** @param {object} preset */
const groupWith = (preset) => (/** @type {any[]} */ ...args) => {
    const { body, options, title, place } = parse(args, preset);
    return real.describe(title, { ...options, skip: false, todo: false }, (...given) => groups.run(place, body || (() => {}), ...given));
};

/** @param {(preset: object) => Function} make @returns {any} */
const withModes = (make) => Object.assign(make({}), { skip: make({ skip: true }), todo: make({ todo: true }), only: make({}) });

// Node finds the names for an import by these assignments.
module.exports = withModes(testWith);
module.exports.test = module.exports;
module.exports.it = module.exports;
module.exports.describe = withModes(groupWith);
module.exports.suite = module.exports.describe;
module.exports.before = real.before;
module.exports.after = real.after;
module.exports.beforeEach = real.beforeEach;
module.exports.afterEach = real.afterEach;
module.exports.mock = real.mock;
module.exports.state = state;
