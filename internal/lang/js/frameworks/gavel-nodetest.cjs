// Lists the staff's tests, or runs one of them with Node's own runner.
const { pathToFileURL } = require("url");
const { wantedFiles, isListing, tokens, report, describe } = require("./gavel-report.cjs");
const { state } = require("./gavel-node-test.cjs");

(async () => {
    for (const file of wantedFiles) {
        state.file = file;
        try {
            await import(pathToFileURL(file).href);
        } catch (error) {
            report("error", isListing ? "" : [...tokens.keys()][0], describe(error));
        }
    }
    // Groups run in order, so the reporter knows by this one that all the tests have ended.
    require("node:test").describe(state.lastGroup, () => {});
})();
