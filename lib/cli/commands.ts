import type { CommandDefinition } from "./command";

/** In the order of `--help`, which is the order a new user needs them in. */
export const COMMANDS: readonly CommandDefinition[] = [];
