import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformIterator, type ITerraformDependable } from "cdktf";
import { Construct } from "constructs";
import type { DatabaseConnection } from "../config/connections";
import { azureNameOfServer, keptServers } from "../config/database-servers";
import { MYSQL_ZONE_ENDING } from "../config/private-zones";
import { ORIGINAL_SERVER } from "../config/schema/database";
import { KeptValue, TerraformData } from "../terraform/kept-value";
import { expression } from "../terraform/text";
import type { ModuleProps } from "./context";
import { rolesPropagated } from "./identity";
import type { Monitoring } from "./monitoring";
import { MysqlServer } from "./mysql-server";
import type { Networking } from "./networking";
import type { PrivateAccess } from "./private-access";
import type { EncryptionKey } from "./vault";

export interface DatabaseProps extends ModuleProps {
  readonly resourceGroupId: string;
  readonly network: Networking;
  readonly privateAccess: PrivateAccess;
  readonly monitoring: Monitoring;
  readonly key?: EncryptionKey;
}

/** MySQL: the original server and its restores, one of which W&B uses. */
export class Database extends Construct {
  readonly connection: DatabaseConnection;
  readonly ready: ITerraformDependable[];

  constructor(scope: Construct, id: string, props: DatabaseProps) {
    super(scope, id);
    const { config, key, monitoring } = props;
    const { active, restores, passwordVersion } = config.database;
    const password = new Password(this, "password", {
      // Letters and digits only, because W&B puts it into a URL.
      length: 32,
      special: false,
      minLower: 1,
      minUpper: 1,
      minNumeric: 1,
      // A restored server has the password of its moment in time, so a switch sets a new one everywhere.
      keepers: { version: String(passwordVersion), server: active },
    });
    const zone = props.privateAccess.zone(this, {
      zoneName: `${config.name}.private${MYSQL_ZONE_ENDING}`,
      existingZoneId: config.network.privateDnsZoneIds.database,
    });
    const keyUsable = key ? [rolesPropagated(this, "key_propagated", [key.role])] : [];
    const shared = {
      ...props,
      subnetId: props.network.subnetId("database"),
      zoneId: zone.id,
      password: password.result,
      dependsOn: [...zone.links, ...keyUsable, this.refuseDowngrade(config.database.version)],
    };

    const build = (server: string): MysqlServer => {
      const source = server === ORIGINAL_SERVER ? undefined : restores[server];
      // The source's id is spelled out, so that it stays the same once the source is retired.
      const restore = source && {
        time: source.time,
        sourceId: `${props.resourceGroupId}/providers/Microsoft.DBforMySQL/flexibleServers/${azureNameOfServer(config, source.from)}`,
      };
      return new MysqlServer(this, restore ? `restore_${server}` : "Default", {
        ...shared,
        name: azureNameOfServer(config, server),
        restore,
      });
    };
    const inUse = build(active);
    keptServers(config)
      .filter((name) => name !== active)
      .forEach(build);

    if (config.deletionProtection) this.refuseUnlistedRestores(Object.keys(restores));
    monitoring.raiseAlerts(this, "mysql", inUse.id);
    this.connection = inUse.connection;
    this.ready = inUse.ready;
  }

  private refuseDowngrade(version: string): ITerraformDependable {
    const condition = expression(`tonumber(self.input.version) <= ${version}`);
    const errorMessage = `MySQL was created as ${expression("self.input.version")} and cannot be downgraded. Set database.version back.`;
    return new KeptValue(this, "first_version", {
      values: { version },
      conditions: { postcondition: [{ condition, errorMessage }] },
    });
  }

  /**
   * A restore that is deleted from the file takes its `prevent_destroy` with it. This resource is always there and
   * has an instance for each restore, so that edit stops the plan instead of deleting the server.
   */
  private refuseUnlistedRestores(names: string[]): void {
    new TerraformData(this, "restores_must_stay_listed", {
      forEach: TerraformIterator.fromList(names),
      lifecycle: { preventDestroy: true },
    });
  }
}
