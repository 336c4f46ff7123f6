import type { Tree } from "../../lib/config/tree";
import type { Plan } from "./plan";
import type { Sandbox } from "./sandbox";

export const MYSQL = "Microsoft.DBforMySQL/flexibleServers";
export const REDIS = "Microsoft.Cache/redisEnterprise";
export const STORAGE = "Microsoft.Storage/storageAccounts";
export const GATEWAY = "Microsoft.Network/applicationGateways";
export const AKS = "Microsoft.ContainerService/managedClusters";

/** The changes in a plan that remove something, by address. */
export function removals({ changes }: Plan): string[] {
  return Object.keys(changes).filter((address) => ["delete", "replace"].includes(changes[address] ?? ""));
}

/** The values of the `WeightsAndBiases` resource, as the API server holds them. */
export async function deployedValues({ cluster }: Sandbox, namespace = "wandb"): Promise<Tree> {
  const resource = await cluster.get("apps.wandb.com/v1", "WeightsAndBiases", "wandb", namespace);
  if (!resource) throw new Error(`There is no WeightsAndBiases resource in ${namespace}.`);
  return (resource.spec as { values: Tree }).values;
}

/** The ids that Terraform has deleted since the sandbox started. */
export function deletedIds({ azure }: Sandbox): string[] {
  return azure.requests.filter(({ method }) => method === "DELETE").map(({ url }) => url.pathname);
}
