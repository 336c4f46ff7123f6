import type { Settings } from "./settings";

export type NameKey =
  | "resourceGroup"
  | "nodeResourceGroup"
  | "cluster"
  | "virtualNetwork"
  | "nodesSubnet"
  | "gatewaySubnet"
  | "databaseSubnet"
  | "endpointsSubnet"
  | "privateLinkSubnet"
  | "apiServerSubnet"
  | "gatewaySecurityGroup"
  | "internalSecurityGroup"
  | "natGateway"
  | "natPublicIp"
  | "gateway"
  | "publicIp"
  | "publicIpLabel"
  | "wafPolicy"
  | "database"
  | "redis"
  | "vault"
  | "storageAccount"
  | "queue"
  | "redisEndpoint"
  | "storageEndpoint"
  | "vaultEndpoint"
  | "clickhouseEndpoint"
  | "clusterIdentity"
  | "appIdentity"
  | "encryptionIdentity"
  | "certManagerIdentity"
  | "collectorIdentity"
  | "approverIdentity"
  | "workspace"
  | "actionGroup";

interface NameRule {
  readonly pattern: RegExp;
  readonly remedy: string;
}

export interface NameEntry extends NameRule {
  /** What bears the name. */
  readonly of: string;
  /** Whether the name must be unique in all of Azure. */
  readonly global?: boolean;
  generate(name: string, suffix: string): string;
  isUsed(settings: Settings): boolean;
}

function rule(min: number, max: number, pattern: string, characters: string): NameRule {
  return {
    pattern: new RegExp(`^(?=.{${min},${max}}$)${pattern}$`),
    remedy: `Azure takes ${min} to ${max} ${characters} here.`,
  };
}

const group = (max: number): NameRule => rule(1, max, "[\\w.()-]*[\\w()-]", "letters, digits and _ - . ( )");
const networkRule = (max: number): NameRule =>
  rule(2, max, "[A-Za-z0-9][\\w.-]*\\w", "letters, digits and inner _ . -");
const wordRule = (min: number, max: number): NameRule =>
  rule(min, max, "[A-Za-z0-9]+(-[A-Za-z0-9]+)*", "letters, digits and single inner hyphens");
const hostRule = (max: number): NameRule =>
  rule(3, max, "[a-z][a-z0-9]*(-[a-z0-9]+)*", "lower-case letters, digits and single inner hyphens, a letter first,");

type IsUsed = NameEntry["isUsed"];
const always: IsUsed = () => true;
const newNetwork: IsUsed = ({ network }) => !network.existing;
const ownNat: IsUsed = (settings) => newNetwork(settings) && settings.network.egress.type === "natGateway";

function local(of: string, ending: string, nameRule: NameRule, isUsed: IsUsed = always): NameEntry {
  return { of, ...nameRule, isUsed, generate: (name) => [name, ending].filter(Boolean).join("-") };
}

/** The name is cut, never the suffix, so that two long names that start alike still differ. */
function global(of: string, max: number, isUsed: IsUsed = always): NameEntry {
  const generate = (name: string, suffix: string): string =>
    `${name.slice(0, max - suffix.length - 1).replace(/-$/, "")}-${suffix}`;
  return { of, ...hostRule(max), global: true, isUsed, generate };
}

const subnet = (role: string, isUsed: IsUsed = always): NameEntry =>
  local(`the ${role} subnet`, role, networkRule(80), (settings) => newNetwork(settings) && isUsed(settings));
const endpoint = (role: string, isUsed: IsUsed): NameEntry =>
  local(`the ${role} private endpoint`, role, networkRule(64), isUsed);
const identity = (role: string, isUsed: IsUsed = always): NameEntry =>
  local(`the ${role} identity`, role, rule(3, 128, "[A-Za-z0-9][\\w-]*", "letters, digits, _ and -"), isUsed);

/** Every generated Azure name. None depends on a setting that can change. */
export const NAME_TABLE: Readonly<Record<NameKey, NameEntry>> = {
  resourceGroup: local("the resource group", "", group(90), (s) => !s.resourceGroupId),
  nodeResourceGroup: local("the group that AKS keeps its nodes in", "nodes", group(80)),
  cluster: local("the cluster", "cluster", wordRule(1, 54)),
  virtualNetwork: local("the network", "network", networkRule(64), newNetwork),
  nodesSubnet: subnet("nodes"),
  gatewaySubnet: subnet("gateway"),
  databaseSubnet: subnet("database"),
  endpointsSubnet: subnet("endpoints"),
  privateLinkSubnet: subnet("private-link"),
  apiServerSubnet: subnet("api-server", (s) => s.cluster.access.private),
  gatewaySecurityGroup: local("the gateway subnet's security group", "gateway", networkRule(80), newNetwork),
  internalSecurityGroup: local("the other subnets' security group", "internal", networkRule(80), newNetwork),
  natGateway: local("the NAT gateway", "egress", networkRule(80), ownNat),
  natPublicIp: local("the NAT gateway's address", "egress", networkRule(80), ownNat),
  gateway: local("the Application Gateway", "gateway", networkRule(80)),
  publicIp: local("the gateway's address", "gateway", networkRule(80)),
  publicIpLabel: global("that address's DNS label", 63),
  wafPolicy: local("the WAF policy", "waf", networkRule(80)),
  // Leaves room for a restore's name within Azure's 63 characters.
  database: global("the MySQL server", 50),
  redis: global("the Redis instance", 50, (s) => s.redis.type !== "external"),
  vault: global("the key vault", 24),
  storageAccount: {
    of: "the storage account",
    ...rule(3, 24, "[a-z0-9]+", "lower-case letters and digits"),
    global: true,
    isUsed: (s) => s.storage.type === "managed",
    generate: (name, suffix) => name.replaceAll("-", "").slice(0, 24 - suffix.length) + suffix,
  },
  queue: local("the queue and its Event Grid topic", "files", hostRule(63), (s) => !!s.managedStorage?.queue),
  redisEndpoint: endpoint("redis", (s) => s.redis.type !== "external"),
  storageEndpoint: endpoint("storage", (s) => (s.managedStorage?.access ?? "public") !== "public"),
  vaultEndpoint: endpoint("vault", (s) => s.vault.access !== "public"),
  clickhouseEndpoint: endpoint("clickhouse", (s) => !!s.clickhouse?.privateLink),
  clusterIdentity: identity("cluster"),
  appIdentity: identity("app"),
  encryptionIdentity: identity("encryption", (s) => s.database.customerKey || !!s.managedStorage?.customerKey),
  certManagerIdentity: identity("cert-manager", (s) => s.tls.type === "dns01"),
  collectorIdentity: identity("collector", (s) => s.monitoring.azureMetrics),
  approverIdentity: identity("approver", (s) => s.privateLink.allowedSubscriptions.length > 0),
  workspace: local("the log workspace", "logs", wordRule(4, 63), (s) => s.monitoring.logs && !s.monitoring.workspaceId),
  actionGroup: local("the action group", "alerts", networkRule(80), (s) => s.monitoring.alertEmails.length > 0),
};

export const NAME_KEYS = Object.keys(NAME_TABLE) as NameKey[];
