// Runs a TypeScript entry point, several times more cheaply than ts-node. esbuild bundles it, and the bundle is kept
// in node_modules/.cache with V8's compiled code until one of its sources changes.
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const v8 = require("node:v8");
const vm = require("node:vm");

/** Packages of many small files, which load slowly one by one. All others stay outside the bundle. */
const INLINED = /^(commander|ip-address|yaml|zod)(\/|$)/;

const root = path.dirname(__dirname);
const entry = path.resolve(process.argv[2]);
const entryRequire = createRequire(entry);
const cacheName = `${encodeURIComponent(path.relative(root, entry))}-${process.version}`;
const cacheFile = path.join(root, "node_modules", ".cache", "run-ts", cacheName);
process.argv.splice(1, 2, entry);

/** The time of a file's last change. No program can set it back, as it can the modification time. */
const changedAt = (file) => fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;

function readCache() {
  try {
    const cached = v8.deserialize(fs.readFileSync(cacheFile));
    const current = cached.entry === entry && cached.sources.every(([file, time]) => changedAt(file) === time);
    return current ? cached : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(bundle) {
  try {
    fs.mkdirSync(path.dirname(cacheFile), { recursive: true });
    fs.writeFileSync(`${cacheFile}.${process.pid}`, v8.serialize(bundle));
    fs.renameSync(`${cacheFile}.${process.pid}`, cacheFile);
  } catch {
    // A read-only project still runs, a little more slowly.
  }
}

async function build() {
  const startedAt = Date.now();
  const leaveOut = ({ path, kind }) => (kind === "entry-point" || INLINED.test(path) ? undefined : { external: true });
  const { outputFiles, metafile } = await require("esbuild").build({
    entryPoints: [entry],
    bundle: true,
    platform: "node",
    write: false,
    metafile: true,
    supported: { "dynamic-import": false },
    plugins: [{ name: "packages", setup: (build) => build.onResolve({ filter: /^[^./#]/ }, leaveOut) }],
  });
  const inputs = Object.keys(metafile.inputs).map((file) => path.resolve(file));
  // A new x.ts would take the place of x.js or x/index.ts.
  const rivals = inputs.map((file) => file.replace(/([\\/]index)?\.\w+$/, ".ts"));
  const settings = ["package.json", "tsconfig.json"].map((file) => path.join(root, file));
  const watched = new Set([...inputs, ...rivals, ...settings, __filename]);
  const sources = [...watched].map((file) => [file, changedAt(file)]);
  // A file saved just now could be saved again under the same coarse timestamp, or be newer than the bundle.
  const settled = sources.every(([, time]) => time < startedAt - 2000);
  return { entry, sources, settled, code: outputFiles[0].text };
}

/** cdktf loads a zip library that only archive assets use, and spends two fifths of its start-up on that. */
function deferZipLibrary() {
  try {
    const id = createRequire(entryRequire.resolve("cdktf")).resolve("archiver");
    if (!id.includes(path.join("cdktf", "node_modules"))) return;
    const exports = (...args) => Reflect.deleteProperty(require.cache, id) && require(id)(...args);
    require.cache[id] = { id, filename: id, loaded: true, exports };
  } catch {
    // Without cdktf or its own copy of the library there is nothing to defer.
  }
}

function run(bundle) {
  deferZipLibrary();
  const { code, cachedData, settled } = bundle;
  const script = new vm.Script(`(function (require, module, __dirname) {${code}\n})`, { filename: entry, cachedData });
  // At exit, because V8 compiles a function only when it is first called.
  if (settled && script.cachedDataRejected !== false) {
    process.on("exit", () => writeCache({ ...bundle, cachedData: script.createCachedData() }));
  }
  script.runInThisContext()(entryRequire, { exports: {} }, path.dirname(entry));
}

function reportBuildFailure(error) {
  // esbuild has already printed the errors that it found in the sources.
  if (!error.errors) console.error(error.message);
  process.exitCode = 1;
}

const cached = readCache();
if (cached) run(cached);
else build().then(run, reportBuildFailure);
