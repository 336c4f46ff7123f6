#!/usr/bin/env node
// Runs dist/cli.js. Compiling it takes a third of `check`'s time, so V8's compiled code is kept beside it.
const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");

const bundle = path.join(__dirname, "..", "dist", "cli.js");
const cacheFile = `${bundle}.${process.version}-${process.arch}.cache`;

function writeCache(script) {
  try {
    fs.writeFileSync(`${cacheFile}.${process.pid}`, script.createCachedData());
    fs.renameSync(`${cacheFile}.${process.pid}`, cacheFile);
  } catch {
    // A read-only installation still runs, a little more slowly.
  }
}

if (!fs.existsSync(bundle)) {
  console.error(`${bundle} is missing. Run npm run build in the checkout, or install without --ignore-scripts.`);
  process.exit(2);
}

const script = new vm.Script(fs.readFileSync(bundle, "utf8"), {
  filename: bundle,
  cachedData: fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : undefined,
});
// After a good `check`, because V8 compiles a function only when it is first called, and every command shares its path.
if (script.cachedDataRejected !== false && process.argv[2] === "check") {
  process.on("exit", () => process.exitCode === 0 && writeCache(script));
}
script.runInThisContext()(require);
