import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { findClashes } from "./clashes";
import { ConfigError, type KeyPath, type Problem } from "./problems";
import type { PlatformConfig } from "./schema";
import { fileError, readTextFile } from "./text-file";
import { resolveConfig, type ResolvedConfig } from "./validate";
import { parseYaml } from "./yaml-source";

export const MAX_CONFIG_BYTES = 2 ** 20;

export interface LoadedConfig {
  readonly file: string;
  /** The file's contents, known to be valid. */
  readonly input: PlatformConfig;
  readonly config: ResolvedConfig;
  lineOf(path: KeyPath): number;
}

/** The file or folder that `PLATFORM_CONFIG` names, or `platform.yaml`. */
export function defaultConfigPath(): string {
  return process.env.PLATFORM_CONFIG || "platform.yaml";
}

function problemsOf(action: () => void): readonly Problem[] {
  try {
    action();
    return [];
  } catch (error) {
    if (error instanceof ConfigError) return error.problems;
    throw error;
  }
}

export function loadConfigFile(file: string): LoadedConfig {
  const { value, lineOf, problems: repeats } = parseYaml(readTextFile(file, MAX_CONFIG_BYTES), file);
  let config: ResolvedConfig | undefined;
  const found = problemsOf(() => (config = resolveConfig(value)));
  const problems = [...repeats, ...found.map((problem) => ({ ...problem, file, line: lineOf(problem.path) }))];
  if (!config || problems.length > 0) throw new ConfigError(problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)));
  return { file, input: value as PlatformConfig, config, lineOf };
}

function configFilesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const files = readdirSync(path).filter(
    (name) => /^[^.].*\.(ya?ml|json)$/i.test(name) && !name.endsWith(".schema.json"),
  );
  if (files.length === 0) throw fileError(path, "This folder holds no .yaml, .yml or .json file. Add one.");
  return files.sort().map((name) => join(path, name));
}

/** Loads one file or a folder of them, and throws a `ConfigError` with every problem in all of them. */
export function loadConfigFiles(path: string = defaultConfigPath()): LoadedConfig[] {
  const loaded: LoadedConfig[] = [];
  const problems = configFilesAt(path).flatMap((file) => problemsOf(() => loaded.push(loadConfigFile(file))));
  problems.push(...findClashes(loaded));
  if (problems.length > 0) throw new ConfigError(problems);
  return loaded;
}
