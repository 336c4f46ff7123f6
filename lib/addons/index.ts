import type { ITerraformDependable } from "cdktf";
import type { Construct } from "constructs";
import type { Placement } from "../azure/placement";
import type { ResolvedConfig } from "../config/validate";
import type { KubernetesCluster } from "../kubernetes/cluster";
import type { SecretSources } from "../kubernetes/secret-source";

export interface AddonContext {
  readonly config: ResolvedConfig;
  readonly cluster: KubernetesCluster;
  readonly azure: { readonly placement: Placement; readonly oidcIssuerUrl: string; readonly tenantId: string };
}

/** What W&B needs to know of the add-ons. */
export interface InstalledAddons {
  readonly secrets: SecretSources;
  /** What must exist before W&B. */
  readonly dependsOn: readonly ITerraformDependable[];
}

export function installAddons(scope: Construct, context: AddonContext): InstalledAddons {
  void [scope, context];
  return { secrets: {}, dependsOn: [] };
}
