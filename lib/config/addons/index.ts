import * as z from "zod";
import type { Rule } from "../rules/rule";

export const addons = z.strictObject({});

export const addonRules: readonly Rule[] = [];

/** Whether an add-on reads Key Vault through AKS's secrets add-on. */
export function usesSecretsProvider(config: z.output<typeof addons>): boolean {
  return Object.keys(config).length > 0;
}

/** The Terraform variables that are not declared, because an add-on supplies their secrets. */
export function variablesSuppliedByAddons(config: z.output<typeof addons>): string[] {
  return Object.keys(config);
}
