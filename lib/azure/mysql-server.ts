import { MysqlFlexibleDatabase } from "@cdktf/provider-azurerm/lib/mysql-flexible-database";
import { MysqlFlexibleServer, type MysqlFlexibleServerConfig } from "@cdktf/provider-azurerm/lib/mysql-flexible-server";
import { MysqlFlexibleServerConfiguration } from "@cdktf/provider-azurerm/lib/mysql-flexible-server-configuration";
import type { ITerraformDependable } from "cdktf";
import { Construct } from "constructs";
import type { DatabaseConnection } from "../config/connections";
import { WEEKDAYS } from "../config/schema/operations";
import { protection } from "../terraform/lifecycle";
import { literal } from "../terraform/text";
import type { ModuleProps } from "./context";
import { lock } from "./lock";
import type { Monitoring } from "./monitoring";
import type { EncryptionKey } from "./vault";

export interface MysqlServerProps extends ModuleProps {
  readonly name: string;
  readonly subnetId: string;
  readonly zoneId: string;
  readonly password: string;
  readonly key?: EncryptionKey;
  readonly restore?: { readonly sourceId: string; readonly time: string };
  readonly monitoring: Monitoring;
  readonly dependsOn: ITerraformDependable[];
}

const USER = "wandb";
const DATABASE = "wandb_local";
const AZURE_VERSIONS = { "8.0": "8.0.21", "8.4": "8.4" } as const;
const AVAILABILITY_MODES = { zoneRedundant: "ZoneRedundant", sameZone: "SameZone", none: undefined } as const;

function serverSettings(props: MysqlServerProps): MysqlFlexibleServerConfig {
  const { config, key, restore } = props;
  const { database, maintenance } = config;
  const mode = AVAILABILITY_MODES[database.highAvailability];
  return {
    name: props.name,
    ...props.placement,
    skuName: database.sku,
    version: AZURE_VERSIONS[database.version],
    administratorLogin: USER,
    administratorPassword: props.password,
    delegatedSubnetId: props.subnetId,
    privateDnsZoneId: props.zoneId,
    publicNetworkAccess: "Disabled",
    // No size: it grows by itself, and a size below the grown one would replace the server.
    storage: { autoGrowEnabled: true, ioScalingEnabled: true },
    highAvailability: mode && { mode },
    backupRetentionDays: database.backup.retentionDays,
    geoRedundantBackupEnabled: database.backup.geoRedundant,
    maintenanceWindow: maintenance && {
      dayOfWeek: WEEKDAYS.indexOf(maintenance.day),
      startHour: maintenance.startHour,
      startMinute: 0,
    },
    identity: key && { type: "UserAssigned", identityIds: [key.identityId] },
    customerManagedKey: key && { keyVaultKeyId: key.id, primaryUserAssignedIdentityId: key.identityId },
    ...(restore && {
      createMode: "PointInTimeRestore",
      sourceServerId: restore.sourceId,
      pointInTimeRestoreTimeInUtc: restore.time,
    }),
    dependsOn: props.dependsOn,
    lifecycle: {
      ...protection(config.deletionProtection),
      // Azure chooses the zones and swaps them in a failover. It does not report a restore's source afterwards.
      ignoreChanges: [
        "zone",
        "high_availability[0].standby_availability_zone",
        ...(restore ? ["source_server_id"] : []),
      ],
    },
  };
}

export class MysqlServer extends Construct {
  readonly id: string;
  readonly connection: DatabaseConnection;
  readonly ready: ITerraformDependable[];

  constructor(scope: Construct, id: string, props: MysqlServerProps) {
    super(scope, id);
    const { config, placement } = props;
    const server = new MysqlFlexibleServer(this, "server", serverSettings(props));
    const onServer = { resourceGroupName: placement.resourceGroupName, serverName: server.name };
    this.id = server.id;
    this.ready = Object.entries(config.database.parameters).map(
      ([name, value]) =>
        new MysqlFlexibleServerConfiguration(this, `parameter_${name}`, { ...onServer, name, value: literal(value) }),
    );
    // A restored server already holds the database.
    if (!props.restore) {
      const database = { ...onServer, name: DATABASE, charset: "utf8mb4", collation: "utf8mb4_general_ci" };
      this.ready.push(
        new MysqlFlexibleDatabase(this, "wandb", { ...database, lifecycle: protection(config.deletionProtection) }),
      );
    }
    props.monitoring.sendLogs(this, "mysql", server.id);
    if (config.deletionProtection) lock(this, server.id, props.name);
    // Read from the server, so that a rotated password reaches MySQL before it reaches the pods.
    this.connection = {
      host: server.fqdn,
      port: 3306,
      database: DATABASE,
      user: USER,
      password: server.administratorPassword,
    };
  }
}
