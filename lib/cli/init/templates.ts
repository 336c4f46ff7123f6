import { readFileSync } from "node:fs";
import { join } from "node:path";
import { devDependencies, name as PACKAGE, overrides } from "../../../package.json";
import type { ResolvedConfig } from "../../config/validate";
import { packageRoot } from "./source";
import { workflow } from "./workflow";

const APP = "node scripts/run-ts.cjs main.ts";

/** A project uses these as this package does. npm reads overrides from the root only, so it needs its own terminal. */
const COPIED = ["scripts/run-ts.cjs", "tools/pipe-terminal/index.js", "tools/pipe-terminal/package.json"];

const TOOLS = [
  "@cdktf/node-pty-prebuilt-multiarch",
  "@swc/core",
  "@swc/jest",
  "@types/jest",
  "@types/node",
  "cdktf-cli",
  "esbuild",
  "jest",
  "typescript",
] as const;

const MAIN = `import { synthesize } from "${PACKAGE}";

// Reads platform.yaml, or the file or folder that PLATFORM_CONFIG names.
synthesize();
`;

const SNAPSHOT_TEST = `import { App, Testing } from "cdktf";
import { WandbStack, loadConfig } from "${PACKAGE}";

// After a change that you meant, run \`npm test -- -u\` and commit the snapshot: its diff is what reviewers read.
test("the deployment matches its snapshot", () => {
  const config = loadConfig("platform.yaml");
  // A fixed outdir, because the path of a local state file is relative to it.
  const stack = new WandbStack(new App({ outdir: "cdktf.out" }), config.name, config);
  expect(Testing.synth(stack, true)).toMatchSnapshot();
});
`;

const TSCONFIG = {
  compilerOptions: {
    target: "ES2023",
    module: "preserve",
    types: ["node", "jest"],
    strict: true,
    noEmit: true,
    skipLibCheck: true,
  },
  include: ["*.ts", "__tests__"],
};

const JEST_CONFIG = { roots: ["<rootDir>/__tests__"], transform: { "\\.ts$": "@swc/jest" } };

/** State, variable files and plans all hold secrets. */
export const IGNORED = [
  "node_modules/",
  "cdktf.out/",
  ".terraform/",
  "*.tfstate",
  "*.tfstate.*",
  "*.tfvars",
  "*.tfvars.json",
  "tfplan",
  "plan.json",
];

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export type Manifest = Record<string, unknown>;

export function manifestOf(name: string, source: string): Manifest {
  return {
    name,
    private: true,
    scripts: { synth: APP, test: "jest", typecheck: "tsc" },
    dependencies: { cdktf: devDependencies.cdktf, [PACKAGE]: source, constructs: devDependencies.constructs },
    devDependencies: Object.fromEntries(TOOLS.map((tool) => [tool, devDependencies[tool]])),
    overrides,
  };
}

/** The files that are written whole, by their paths in the project. */
export function projectFiles(config: ResolvedConfig): Record<string, string> {
  return {
    "cdktf.json": json({ language: "typescript", app: APP, projectId: config.name, sendCrashReports: "false" }),
    "main.ts": MAIN,
    "tsconfig.json": json(TSCONFIG),
    "jest.config.json": json(JEST_CONFIG),
    "__tests__/platform.test.ts": SNAPSHOT_TEST,
    ".github/workflows/wandb.yml": workflow(config),
    ...Object.fromEntries(COPIED.map((path) => [path, readFileSync(join(packageRoot(), path), "utf8")])),
  };
}
