// A Helm post-renderer. CloudNativePG's chart has no value for its webhooks' time-outs, so this sets the longest.
const manifests = require("node:fs").readFileSync(0, "utf8");
const isConfiguration = /^kind: (Mutating|Validating)WebhookConfiguration$/m;
let found = 0;
const patched = manifests.split(/^(?=---$)/m).map((manifest) =>
  isConfiguration.test(manifest)
    ? manifest.replace(/^ {2}timeoutSeconds: .*\n/gm, "").replace(/^ {2}name: [\w.]+\.cnpg\.io$/gm, (line) => {
        found++;
        return line + "\n  timeoutSeconds: 30";
      })
    : manifest,
);
if (found === 0) {
  console.error("Found no webhook in this version of CloudNativePG's chart, so their time-outs cannot be raised.");
  process.exit(1);
}
process.stdout.write(patched.join(""));
