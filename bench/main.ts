// `npm run bench [-- ID...]` prints the table of docs/performance.md, and exits 1 if a target is missed.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { CASES, type Case } from "./cases";
import { compare, type Comparison } from "./measure";

function verdict({ atMost, atLeast, underMb }: Case["target"], { ratio, peakMb }: Comparison): [string, boolean] {
  const words = [atMost && `at most ${atMost}`, atLeast && `at least ${atLeast}`, underMb && `under ${underMb} MB`];
  const met = ratio <= (atMost ?? Infinity) && ratio >= (atLeast ?? 0) && peakMb < (underMb ?? Infinity);
  return [words.filter(Boolean).join(", ") || "none", met];
}

function printRow(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

function runCase({ work, against, rounds, target, jobs }: Case): boolean {
  const dir = mkdtempSync(join(tmpdir(), "wandb-bench-"));
  try {
    const result = compare(...jobs(dir), rounds);
    const [goal, met] = verdict(target, result);
    printRow(
      work,
      result.seconds.toFixed(2),
      `${against}, ${result.baselineSeconds.toPrecision(2)}`,
      result.ratio.toFixed(1),
      result.peakMb.toFixed(0),
      met ? goal : `MISSED: ${goal}`,
    );
    return met;
  } finally {
    rmSync(dir, { recursive: true });
  }
}

const ids = process.argv.slice(2);
const chosen = CASES.filter(({ id }) => ids.length === 0 || ids.includes(id));
if (chosen.length < ids.length) {
  console.error(`Name any of: ${CASES.map(({ id }) => id).join(", ")}.`);
  process.exit(2);
}

console.log(`Node.js ${process.version} on ${process.platform}, ${cpus().length} cores of ${cpus()[0]?.model}\n`);
const header = ["Work", "CPU s", "Against, CPU s", "Ratio", "Peak MB", "Target"];
printRow(...header);
printRow(...header.map(() => "---"));
process.exitCode = chosen.map(runCase).every(Boolean) ? 0 : 1;
