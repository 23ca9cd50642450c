// Profiles the main thread from a worker, which can interrupt it, and prints a line for each sample.
const { Worker, isMainThread, workerData } = require("worker_threads");

if (isMainThread) {
  const started = new Int32Array(new SharedArrayBuffer(4));
  new Worker(__filename, { execArgv: [], workerData: started }).unref();
  // A loop that is optimised before the profiler starts has no lines.
  Atomics.wait(started, 0, 0, 2000);
} else {
  const session = new (require("inspector").Session)();
  session.connectToMainThread();
  session.post("Profiler.enable");
  session.post("Profiler.setSamplingInterval", { interval: 10000 });
  // While one profile stays open, V8 does not forget the code that it has optimised in the middle of a loop.
  session.post("Runtime.evaluate", { expression: "console.profile()" });
  session.post("Profiler.start", () => {
    Atomics.store(workerData, 0, 1);
    Atomics.notify(workerData, 0);
  });
  setInterval(() => {
    session.post("Profiler.stop", (error, result) => error || report(result.profile.nodes));
    session.post("Profiler.start");
  }, 250);
}

function print(count, callee, place) {
  require("fs").writeSync(2, `\ngavel-sample\t${callee}\t${place}\n`.repeat(count));
}

// V8 knows the lines of a function's own work, but not the line from which it called another.
function report(nodes) {
  const byID = new Map(nodes.map((node) => [node.id, node]));
  const visit = (node, callee) => {
    const { url } = node.callFrame;
    const isOwn = url.includes("/program/src/");
    if (isOwn) {
      for (const { line, ticks } of node.positionTicks || []) print(ticks, "", `${url}:${line}`);
    } else {
      print(node.hitCount || 0, callee || "", "");
    }
    for (const child of (node.children || []).map((id) => byID.get(id))) {
      visit(child, isOwn ? `${child.callFrame.url} ${child.callFrame.functionName}` : callee);
    }
  };
  visit(nodes[0], "");
}
