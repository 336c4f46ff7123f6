import type { Addons } from "./schema";

export { addonRules } from "./rules";
export { addons, usesSecretsProvider } from "./schema";

/** The Terraform variables that are not declared, because an add-on supplies their secrets. */
export function variablesSuppliedByAddons({ keyVault }: Addons): string[] {
  return Object.keys(keyVault?.variables ?? {});
}
