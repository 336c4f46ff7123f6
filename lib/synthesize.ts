import { App } from "cdktf";
import { loadConfigFile, loadConfigFiles } from "./config/load";
import { ConfigError } from "./config/problems";
import type { PlatformConfig } from "./config/schema";
import { WandbStack } from "./stack";

/** Reads a YAML or JSON configuration. Throws a `ConfigError` with the line of every problem. */
export function loadConfig(file = "platform.yaml"): PlatformConfig {
  return loadConfigFile(file).input;
}

/**
 * A whole `main.ts`: synthesizes a stack for each configuration at `path`, by default `PLATFORM_CONFIG` or
 * `platform.yaml`. On any problem it prints them all, sets exit status 1 and writes nothing.
 */
export function synthesize(path?: string): void {
  try {
    const deployments = loadConfigFiles(path);
    const app = new App();
    for (const { config, input } of deployments) new WandbStack(app, config.name, input);
    app.synth();
    const [only, ...more] = deployments;
    const what =
      more.length > 0
        ? `${deployments.length} stacks in ${app.outdir}/stacks`
        : `${app.outdir}/stacks/${only?.config.name}`;
    console.log(`Synthesized ${what}`);
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
