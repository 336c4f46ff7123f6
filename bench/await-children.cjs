// A child's CPU time counts only once its parent has waited for it, and esbuild leaves its own running.
const childProcess = require("node:child_process");

const { spawn } = childProcess;
childProcess.spawn = (...args) => {
  const child = spawn(...args);
  process.once("beforeExit", () => {
    child.ref();
    child.stdin.end();
  });
  return child;
};
