import { declaredSecrets } from "../config/secrets";
import type { ResolvedConfig } from "../config/validate";

/** The environment variables that a deploy needs. */
export function secretVariables(config: ResolvedConfig): string[] {
  return declaredSecrets(config).map(([name]) => `TF_VAR_${name}`);
}
