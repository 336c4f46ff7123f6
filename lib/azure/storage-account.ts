import type { StorageAccountConfig } from "@cdktf/provider-azurerm/lib/storage-account";
import type { ITerraformDependable } from "cdktf";
import type { Construct } from "constructs";
import { grant, type Identity } from "./identity";
import type { Placement } from "./placement";

export interface BucketAccountProps {
  readonly name: string;
  readonly placement: Placement;
  /** W&B's address, from which browsers fetch files. */
  readonly origin: string;
  readonly zoneRedundant: boolean;
  readonly geoRedundant: boolean;
  readonly keyless: boolean;
  readonly softDeleteDays: number;
  readonly versioning: boolean;
}

/** The settings of a storage account that holds W&B's files. */
export function bucketAccount(props: BucketAccountProps): StorageAccountConfig {
  const [local, geo] = props.zoneRedundant ? ["ZRS", "GZRS"] : ["LRS", "GRS"];
  const retention = { days: props.softDeleteDays };
  return {
    name: props.name,
    ...props.placement,
    accountTier: "Standard",
    accountReplicationType: props.geoRedundant ? geo : local,
    minTlsVersion: "TLS1_2",
    httpsTrafficOnlyEnabled: true,
    allowNestedItemsToBePublic: false,
    crossTenantReplicationEnabled: false,
    infrastructureEncryptionEnabled: true,
    localUserEnabled: false,
    sharedAccessKeyEnabled: !props.keyless,
    blobProperties: {
      versioningEnabled: props.versioning,
      deleteRetentionPolicy: retention,
      containerDeleteRetentionPolicy: retention,
      corsRule: [
        {
          allowedOrigins: [props.origin],
          allowedMethods: ["GET", "HEAD", "PUT"],
          allowedHeaders: ["*"],
          exposedHeaders: ["*"],
          maxAgeInSeconds: 3600,
        },
      ],
    },
  };
}

/** The roles that W&B documents for keyless access. Signing URLs needs the first on the account, not the container. */
export function grantKeylessAccess(scope: Construct, accountId: string, to: Identity): ITerraformDependable[] {
  return [
    grant(scope, "blob_contributor", { role: "Storage Blob Data Contributor", on: accountId, to }),
    grant(scope, "reader", { role: "Reader", on: accountId, to }),
  ];
}
