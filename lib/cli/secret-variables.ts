import { variablesSuppliedByAddons } from "../config/addons";
import { requiredSecrets } from "../config/secrets";
import type { ResolvedConfig } from "../config/validate";

/** The environment variables that a deploy needs. */
export function secretVariables(config: ResolvedConfig): string[] {
  const supplied = variablesSuppliedByAddons(config.addons);
  return [...requiredSecrets(config).keys()].filter((name) => !supplied.includes(name)).map((name) => `TF_VAR_${name}`);
}
