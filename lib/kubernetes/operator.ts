import type { Release } from "@cdktf/provider-helm/lib/release";
import type { Construct } from "constructs";
import type { ResolvedConfig } from "../config/validate";
import type { KubernetesCluster } from "./cluster";
import { installChart } from "./release";

export function installOperator(
  scope: Construct,
  id: string,
  cluster: KubernetesCluster,
  app: ResolvedConfig["app"],
): Release {
  const { repository, chartVersion, version } = app.operator;
  return installChart(scope, id, {
    cluster,
    name: "operator",
    namespace: cluster.namespace(app.namespace),
    chart: { repository, name: "operator", version: chartVersion },
    values: { image: { repository: cluster.image("wandb/controller"), tag: version }, airgapped: app.airgapped },
  });
}
