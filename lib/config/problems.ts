export type KeyPath = readonly (string | number)[];

/** One mistake in a configuration. */
export interface Problem {
  readonly path: KeyPath;
  /** What is wrong, then the remedy. */
  readonly message: string;
  /** The offending value. Absent when the key is missing or may hold a secret. */
  readonly value?: unknown;
  readonly file?: string;
  readonly line?: number;
}

const LONGEST_VALUE_SHOWN = 160;

export function formatPath(path: KeyPath): string {
  const parts = path.map((part) => {
    if (typeof part === "number") return `[${part}]`;
    return /^[\w-]+$/.test(part) ? `.${part}` : `[${JSON.stringify(part.slice(0, LONGEST_VALUE_SHOWN))}]`;
  });
  return parts.join("").replace(/^\./, "");
}

function formatProblem({ file, line, path, value, message }: Problem): string {
  const place = [file, line].filter((part) => part !== undefined).join(":");
  const json = value === undefined ? "" : JSON.stringify(value);
  const shown = json.length > LONGEST_VALUE_SHOWN ? `${json.slice(0, LONGEST_VALUE_SHOWN)}...` : json;
  const subject = [formatPath(path), shown].filter(Boolean).join(" = ");
  return `${[place, subject].filter(Boolean).join(": ")}\n  ${message}`;
}

/** Every mistake found in a configuration. Its message is meant to be printed as it is. */
export class ConfigError extends Error {
  override readonly name = "ConfigError";

  constructor(readonly problems: readonly Problem[]) {
    const count = problems.length === 1 ? "1 problem" : `${problems.length} problems`;
    super([`The configuration has ${count}.`, ...problems.map(formatProblem)].join("\n\n"));
  }
}
