import type { Release } from "@cdktf/provider-helm/lib/release";
import { CERT_MANAGER } from "../config/components";
import { CERT_MANAGER_CHART } from "../config/schema/app";
import type { Tree } from "../config/tree";
import type { KubernetesCluster } from "./cluster";
import { installChart } from "./release";
import { workloadIdentity } from "./workload-identity";

export interface CertManagerProps {
  readonly repository: string;
  readonly version: string;
  /** The identity that writes DNS-01 records. */
  readonly clientId?: string;
}

function values(cluster: KubernetesCluster, clientId: string | undefined): Tree {
  const image = (part: string): Tree => ({ image: { repository: cluster.image(`jetstack/cert-manager-${part}`) } });
  const mirrored = cluster.imageRegistry && {
    ...image("controller"),
    ...Object.fromEntries(
      ["webhook", "cainjector", "acmesolver", "startupapicheck"].map((part) => [part, image(part)]),
    ),
  };
  return {
    crds: { enabled: true },
    ...mirrored,
    ...(clientId && workloadIdentity(clientId)),
  };
}

/** Installs cert-manager once in a cluster. The first caller's settings hold. */
export function requireCertManager(cluster: KubernetesCluster, props: CertManagerProps = CERT_MANAGER_CHART): Release {
  return cluster.once("cert_manager", (scope, id) =>
    installChart(scope, id, {
      cluster,
      name: CERT_MANAGER,
      namespace: cluster.namespace(CERT_MANAGER),
      chart: { repository: props.repository, name: "cert-manager", version: props.version },
      values: values(cluster, props.clientId),
    }),
  );
}
