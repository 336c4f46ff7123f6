import fs from "node:fs";
import path from "node:path";
import { PROJECT_ROOT } from "./paths";

const FOLDER = path.join(PROJECT_ROOT, "examples");

export function exampleFile(name: string): string {
  return path.join(FOLDER, `${name}.yaml`);
}

/** The names of the configurations in `examples/`. */
export const EXAMPLES = fs
  .readdirSync(FOLDER)
  .filter((file) => file.endsWith(".yaml"))
  .map((file) => path.basename(file, ".yaml"));
