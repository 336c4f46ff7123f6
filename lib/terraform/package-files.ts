import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { AssetType, TerraformAsset, TerraformStack } from "cdktf";
import type { Construct } from "constructs";
import { parse } from "yaml";

/** A file that ships with this package. `__dirname` would not do, because it moves when an app is bundled. */
export function packageFile(...path: string[]): string {
  return join(dirname(require.resolve("cdktf-azure-wandb/package.json")), ...path);
}

const chartVersions = new Map<string, string>();

/** Read once, because most releases use the same chart. */
function chartVersion(name: string): string {
  const version =
    chartVersions.get(name) ??
    (parse(readFileSync(packageFile("charts", name, "Chart.yaml"), "utf8")) as { version: string }).version;
  chartVersions.set(name, version);
  return version;
}

/** Copies one of our charts into the stack's folder, once, and gives its path there and its version. */
export function localChart(scope: Construct, name: string): { chart: string; version: string } {
  const stack = TerraformStack.of(scope);
  const id = `chart_${name}`;
  const asset =
    (stack.node.tryFindChild(id) as TerraformAsset | undefined) ??
    new TerraformAsset(stack, id, { path: packageFile("charts", name), type: AssetType.DIRECTORY });
  return { chart: asset.path, version: chartVersion(name) };
}
