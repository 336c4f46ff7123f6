import type { Construct } from "constructs";
import { type KubernetesCluster, createOperator } from "../../lib";

/** Never run: `tsc` checks that each type of operator offers its own methods and keys, and no others. */
export function operatorsAreTyped(scope: Construct, cluster: KubernetesCluster): void {
  const postgres = createOperator(scope, "cloudnative-pg", { cluster, backup: { schedule: "0 3 * * *" } });
  const minio = createOperator(scope, "minio", { cluster, servers: { image: "example.com/minio:1" } });
  const graph = createOperator(scope, "neo4j", { cluster }).createCluster("graph", { edition: "enterprise" });
  postgres
    .createCluster("main")
    .createDatabase("app")
    .addRole("reader", { grants: [{ privileges: ["select"] }] });
  minio.createBucket("files", { namespaces: ["web"] });
  // @ts-expect-error A database operator has no buckets.
  postgres.createBucket("files");
  // @ts-expect-error MinIO has no clusters.
  minio.createCluster("main");
  // @ts-expect-error Neo4j's roles take no grants.
  graph.createDatabase("models").addRole("reader", { grants: [] });
  // @ts-expect-error MinIO takes no backups.
  createOperator(scope, "minio", { cluster, backup: {} });
}
