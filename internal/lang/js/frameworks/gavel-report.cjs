// What the drivers for JavaScript share: the request, which is read before any of the submission's code runs, and the report.
const fs = require("fs");
const path = require("path");
const { writeSync } = fs;

const root = path.join(__dirname, "..", "src");
/** Each file of tests has its own name, and then its path here. @type {string[]} */
const listed = /*FILES*/ [] || [];
const files = new Map(listed.flatMap((name, i) => (i % 2 ? [] : [[path.join(root, listed[i + 1]), name]])));
const requests = fs.readFileSync(0, "utf8").split("\n").filter(Boolean).map((line) => line.split("\t"));
const tokens = new Map(requests.map(([token, test]) => [test, token]));

/** @param {string} kind @param {string} test @param {string} text */
function report(kind, test, text = "") {
    writeSync(3, [kind, test, text.replace(/\0/g, "").slice(0, 8000), ""].join("\0"));
}

/** Names a test by its file, its groups and itself. A name that comes again gets a number.
 * @param {Map<string, number>} uses @param {string} file @param {string[]} names @returns {string} */
function nameOf(uses, file, names) {
    const stem = String(files.get(file)).replace(/^[^/]*\//, "").replace(/(\.(test|spec))?\.[cm]?js$/, "");
    const name = [stem, ...names].join(" > ").replace(/[\t\r\n\0]/g, " ");
    uses.set(name, (uses.get(name) || 0) + 1);
    return uses.get(name) === 1 ? name : `${name} (${uses.get(name)})`;
}

/** An error with only the frames of the tests and the submission. @param {any} error @returns {string} */
function describe(error) {
    const isOwn = (/** @type {string} */ line) => !/^\s+at /.test(line) || line.includes(root);
    return String((error && error.stack) || error).replace(/\x1b\[[\d;]*m/g, "").split("\n").filter(isOwn).join("\n");
}

/** Reports whether each of some assertions fails, as it must. @param {(() => void)[]} assertions @returns {boolean} */
function allFail(assertions) {
    return assertions.every((assertion) => {
        try {
            assertion();
            return false;
        } catch (_) {
            return true;
        }
    });
}

const isListing = requests.length === 0;
const wantedFiles = [...files.keys()].filter((file) => isListing || requests.some((request) => request[2] === files.get(file)));
module.exports = { root, files, wantedFiles, isListing, requests, tokens, report, nameOf, describe, allFail };
