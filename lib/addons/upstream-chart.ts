import type { Release } from "@cdktf/provider-helm/lib/release";
import type { Tree } from "../config/tree";
import type { KubernetesCluster } from "../kubernetes/cluster";
import { installChart, type ChartReleaseProps } from "../kubernetes/release";
import { literalTree } from "../terraform/text";
import { ensureNamespace } from "./namespaces";

export interface ChartSettings {
  readonly repository: string;
  readonly version: string;
  readonly values: Tree;
}

export interface OperatorSettings extends ChartSettings {
  readonly namespace: string;
}

/** Installs an upstream chart once in a cluster, under its own name unless `name` is given. */
export function requireChart(
  cluster: KubernetesCluster,
  chart: string,
  { repository, version, values, namespace }: OperatorSettings,
  { name = chart, ...more }: Partial<Pick<ChartReleaseProps, "name" | "dependsOn" | "options">> = {},
): Release {
  return cluster.once(name.replaceAll("-", "_"), (scope, id) =>
    installChart(scope, id, {
      cluster,
      name,
      namespace: ensureNamespace(cluster, namespace),
      chart: { repository, name: chart, version },
      values: literalTree(values),
      ...more,
    }),
  );
}
