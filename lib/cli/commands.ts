import { check } from "./check";
import type { CommandDefinition } from "./command";
import { importCommand } from "./import";
import { init } from "./init";

/** In the order of `--help`, which is the order a new user needs them in. */
export const COMMANDS: readonly CommandDefinition[] = [init, check, importCommand];
