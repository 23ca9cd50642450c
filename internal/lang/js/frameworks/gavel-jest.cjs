// Lists the staff's tests, or runs some of them with jest. The argument is the folder that jest is installed in.
const path = require("path");
const { root, wantedFiles } = require("./gavel-report.cjs");
const Turns = require("./gavel-jest-turns.cjs");

// Debian keeps its packages in a folder that not every Node searches.
process.env.NODE_PATH = [process.argv[2], path.dirname(process.argv[2]), path.join(process.argv[2], "jest", "node_modules")].join(":");
// @ts-ignore
require("module")._initPaths();

const modules = "@babel/plugin-transform-modules-commonjs";
/** @returns {string} */
function modulesPlugin() {
    try {
        return require.resolve(modules);
    } catch (_) {
        throw new Error(`${modules} was not found; install it beside jest, as with: npm install -g ${modules}`);
    }
}

const config = {
    rootDir: root,
    cacheDirectory: path.resolve(".jest"),
    haste: { forceNodeFilesystemAPI: true },
    testRegex: ".",
    testEnvironment: path.join(__dirname, "gavel-jest-environment.cjs"),
    transform: { "\\.[cm]?js$": [require.resolve("babel-jest"), { babelrc: false, configFile: false, plugins: [modulesPlugin()] }] },
};
const turns = require.resolve("./gavel-jest-turns.cjs");
const options = {
    _: wantedFiles, config: JSON.stringify(config), runTestsByPath: true, runInBand: true, watchman: false, ci: true,
    testSequencer: turns, reporters: [turns],
    // Otherwise jest keeps what the tests log for its own reporter.
    verbose: true,
    // The problem's own time limit is the one that counts.
    testTimeout: 1e9,
};
// jest takes these over while tests run. Whether a later error comes before the process ends is chance, so it has no say.
for (const event of ["uncaughtException", "unhandledRejection"]) process.on(event, () => {});
require("jest").runCLI(options, [root]).then(
    () => Turns.leave(0),
    (/** @type {unknown} */ error) => {
        console.error(error);
        Turns.leave(1);
    },
);
