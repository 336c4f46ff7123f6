import type { Settings } from "./settings";

/** The Azure resource providers that a deployment uses, in Azure's own letter case, which Terraform compares exactly. */
export function neededProviders({ redis, managedStorage, monitoring }: Omit<Settings, "names">): string[] {
  const alerts = monitoring.alertEmails.length > 0 || monitoring.actionGroupId !== undefined;
  const needed = {
    "Microsoft.Cache": redis.type !== "external",
    "Microsoft.Compute": true,
    "Microsoft.ContainerService": true,
    "Microsoft.DBforMySQL": true,
    "Microsoft.EventGrid": managedStorage?.queue,
    "microsoft.insights": monitoring.logs || alerts || monitoring.azureMetrics,
    "Microsoft.KeyVault": true,
    "Microsoft.ManagedIdentity": true,
    "Microsoft.Network": true,
    "Microsoft.OperationalInsights": monitoring.logs && !monitoring.workspaceId,
    "Microsoft.OperationsManagement": monitoring.containerLogs,
    // For the cluster's Azure Policy add-on.
    "Microsoft.PolicyInsights": true,
    // Even with a bucket elsewhere, since backups and team buckets are accounts too.
    "Microsoft.Storage": true,
  };
  return Object.entries(needed).flatMap(([name, isNeeded]) => (isNeeded ? [name] : []));
}
