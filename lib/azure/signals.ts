interface Alert {
  readonly metric: string;
  readonly aggregation: "Average" | "Maximum" | "Total";
  readonly above: number;
  readonly description: string;
}

interface Signals {
  readonly namespace: string;
  readonly logs: readonly string[];
  /** Whether metrics go to the workspace too. */
  readonly metrics: boolean;
  readonly alerts: Readonly<Record<string, Alert>>;
}

export type Service = "mysql" | "managedRedis" | "classicRedis" | "gateway" | "cluster" | "vault" | "blobs";

function percent(metric: string, above: number, subject: string, aggregation: Alert["aggregation"] = "Average"): Alert {
  return { metric, aggregation, above, description: `${subject} is above ${above} percent.` };
}

const REDIS_ALERTS = {
  memory: percent("usedmemorypercentage", 85, "Redis memory use", "Maximum"),
  load: percent("serverLoad", 85, "Redis server load", "Maximum"),
};

/** The log categories and metrics of each service, as Azure Monitor names them. */
export const SIGNALS: Readonly<Record<Service, Signals>> = {
  mysql: {
    namespace: "Microsoft.DBforMySQL/flexibleServers",
    logs: ["MySqlAuditLogs", "MySqlSlowLogs"],
    metrics: true,
    alerts: {
      cpu: percent("cpu_percent", 85, "MySQL CPU use"),
      memory: percent("memory_percent", 95, "MySQL memory use"),
      // Storage grows by itself well before this, so reaching it means that growth has stopped.
      storage: percent("storage_percent", 95, "MySQL storage use"),
    },
  },
  managedRedis: { namespace: "Microsoft.Cache/redisEnterprise", logs: [], metrics: true, alerts: REDIS_ALERTS },
  classicRedis: {
    namespace: "Microsoft.Cache/redis",
    logs: ["ConnectedClientList"],
    metrics: true,
    alerts: REDIS_ALERTS,
  },
  gateway: {
    namespace: "Microsoft.Network/applicationGateways",
    logs: ["ApplicationGatewayAccessLog", "ApplicationGatewayFirewallLog"],
    metrics: true,
    alerts: {
      unhealthy: {
        metric: "UnhealthyHostCount",
        aggregation: "Average",
        above: 0.5,
        description: "A W&B pod fails its probe.",
      },
      failures: {
        metric: "FailedRequests",
        aggregation: "Total",
        above: 100,
        description: "Over 100 requests failed in 15 minutes.",
      },
    },
  },
  cluster: {
    namespace: "Microsoft.ContainerService/managedClusters",
    logs: ["cluster-autoscaler", "guard", "kube-apiserver", "kube-audit-admin"],
    metrics: false,
    alerts: {
      cpu: percent("node_cpu_usage_percentage", 90, "Node CPU use"),
      memory: percent("node_memory_working_set_percentage", 90, "Node memory use"),
      disk: percent("node_disk_usage_percentage", 85, "A node's disk use", "Maximum"),
    },
  },
  vault: { namespace: "Microsoft.KeyVault/vaults", logs: ["AuditEvent"], metrics: false, alerts: {} },
  blobs: {
    namespace: "Microsoft.Storage/storageAccounts/blobServices",
    logs: ["StorageDelete", "StorageRead", "StorageWrite"],
    metrics: false,
    alerts: {},
  },
};
