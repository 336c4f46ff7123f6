// Bundles a TypeScript entry point in memory and runs it. That is several times cheaper than ts-node,
// and leaves no build output that could go stale or that two runs could fight over.
const { createRequire } = require("node:module");
const path = require("node:path");
const vm = require("node:vm");
const esbuild = require("esbuild");

const entry = path.resolve(process.argv[2]);
process.argv.splice(1, 2, entry);

function run({ outputFiles }) {
  const scope = { require: createRequire(entry), module: { exports: {} }, __dirname: path.dirname(entry) };
  vm.compileFunction(outputFiles[0].text, Object.keys(scope), { filename: entry })(...Object.values(scope));
}

esbuild
  .build({
    entryPoints: [entry],
    bundle: true,
    platform: "node",
    packages: "external",
    write: false,
    supported: { "dynamic-import": false },
  })
  // esbuild has already printed its errors.
  .then(run, () => (process.exitCode = 1));
