import { DataAzurermKeyVaultKey } from "@cdktf/provider-azurerm/lib/data-azurerm-key-vault-key";
import { KeyVault } from "@cdktf/provider-azurerm/lib/key-vault";
import { KeyVaultKey } from "@cdktf/provider-azurerm/lib/key-vault-key";
import type { ITerraformDependable } from "cdktf";
import { Construct } from "constructs";
import { PRIVATE_ZONES } from "../config/private-zones";
import { forget, protection } from "../terraform/lifecycle";
import type { ModuleProps } from "./context";
import type { Deployers } from "./deployers";
import { grant, rolesPropagated, type Identity } from "./identity";
import type { Monitoring } from "./monitoring";
import type { PrivateAccess } from "./private-access";

export interface VaultProps extends ModuleProps {
  readonly deployers: Deployers;
  readonly appIdentity: Identity;
  readonly privateAccess: PrivateAccess;
  readonly monitoring: Monitoring;
}

/** A key that its service can use. */
export interface EncryptionKey {
  readonly id: string;
  readonly identityId: string;
  /** The role on the key. It takes a while to work, so wait for it with `rolesPropagated`. */
  readonly role: ITerraformDependable;
}

export class Vault extends Construct {
  readonly id: string;
  readonly uri: string;
  /** What the application needs before it can keep its secrets here. */
  readonly ready: ITerraformDependable[];
  private readonly keysCanBeCreated: ITerraformDependable[];

  constructor(
    scope: Construct,
    id: string,
    private readonly props: VaultProps,
  ) {
    super(scope, id);
    const { config, placement, deployers } = props;
    const { access, allowedIpRanges, hsm } = config.vault;
    const vault = new KeyVault(this, "vault", {
      name: config.names.vault,
      ...placement,
      tenantId: deployers.tenantId,
      skuName: hsm ? "premium" : "standard",
      rbacAuthorizationEnabled: true,
      // MySQL takes a customer key only from a vault with these two.
      purgeProtectionEnabled: true,
      softDeleteRetentionDays: 90,
      publicNetworkAccessEnabled: access !== "private",
      networkAcls: {
        bypass: "AzureServices",
        defaultAction: access === "public" ? "Allow" : "Deny",
        ipRules: allowedIpRanges,
      },
      lifecycle: protection(config.deletionProtection),
    });
    this.id = vault.id;
    this.uri = vault.vaultUri;
    props.monitoring.sendLogs(this, "vault", vault.id);
    const endpoint =
      access === "public"
        ? []
        : props.privateAccess.endpoint(this, {
            name: config.names.vaultEndpoint,
            targetId: vault.id,
            subresource: "vault",
            zoneName: PRIVATE_ZONES.vault,
            existingZoneId: config.network.privateDnsZoneIds.vault,
          });
    const officers = deployers.grant(this, "deployers", "Key Vault Crypto Officer", vault.id);
    this.keysCanBeCreated = [rolesPropagated(this, "deployers_propagated", [officers]), ...endpoint];
    this.ready = [
      grant(this, "app", { role: "Key Vault Secrets Officer", on: vault.id, to: props.appIdentity }),
      ...endpoint,
    ];
  }

  /**
   * A key that only `user` may use. Without a user there is none, and while protection is on an earlier key and its
   * role are left in place: backups that were made with the key cannot be read without it.
   */
  key(purpose: "etcd" | "database" | "storage", user: Identity | undefined): EncryptionKey | undefined {
    const { config, placement } = this.props;
    const [keyId, roleId] = [`${purpose}_key`, `${purpose}_key_user`];
    if (!user) {
      if (config.deletionProtection)
        forget(this, { [keyId]: "azurerm_key_vault_key", [roleId]: "azurerm_role_assignment" });
      return undefined;
    }
    // AKS can read Secrets under only its last two versions, so that key never rotates by itself.
    const forEtcd = purpose === "etcd";
    const key = new KeyVaultKey(this, keyId, {
      name: purpose,
      keyVaultId: this.id,
      keyType: config.vault.hsm ? "RSA-HSM" : "RSA",
      keySize: 3072,
      keyOpts: forEtcd ? ["decrypt", "encrypt", "unwrapKey", "wrapKey"] : ["unwrapKey", "wrapKey"],
      rotationPolicy: forEtcd ? undefined : { automatic: { timeAfterCreation: `P${config.vault.keyRotationDays}D` } },
      tags: keyTags(placement.tags),
      dependsOn: this.keysCanBeCreated,
      lifecycle: protection(config.deletionProtection),
    });
    const role = forEtcd ? "Key Vault Crypto User" : "Key Vault Crypto Service Encryption User";
    // Storage follows new versions. MySQL and AKS must be told, and the key resource only ever knows its first.
    const newest = (): string =>
      new DataAzurermKeyVaultKey(this, `${keyId}_newest`, { name: key.name, keyVaultId: key.keyVaultId }).id;
    return {
      id: purpose === "storage" ? key.versionlessId : newest(),
      identityId: user.id,
      role: grant(this, roleId, { role, on: key.resourceVersionlessId, to: user }),
    };
  }
}

const MAX_KEY_TAGS = 15;

function keyTags(tags: Record<string, string> | undefined): Record<string, string> | undefined {
  return tags && Object.fromEntries(Object.entries(tags).slice(0, MAX_KEY_TAGS));
}
