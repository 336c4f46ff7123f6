import { mergeTrees, type Tree } from "../../config/tree";
import type { ValuesContext } from "./context";

const GCS_CREDENTIALS_FOLDER = "/var/run/secrets/gcs";

function path(...parts: (string | undefined)[]): string | undefined {
  return parts.filter(Boolean).join("/") || undefined;
}

function azureValues({ config: { storage }, platform, secrets }: ValuesContext, keyless: boolean): Tree {
  const { account, container, queue } = platform.storage ?? {};
  const bucket = { provider: "az", name: account, path: path(container, storage.prefix) };
  const { tenantId, clientId } = platform;
  const access = keyless
    ? {
        azureStorageIdentity: { tenantId, clientId, serviceAccount: { mode: "component" } },
        bucket: storage.type === "azure" ? { azureAuthMethod: "workloadIdentity" } : undefined,
      }
    : { bucket: { secret: { secretName: secrets.bucket, accessKeyName: "ACCESS_KEY" } } };
  return {
    // An administrator can override the default bucket in W&B's console, but not the user's own.
    global: mergeTrees({ [storage.type === "managed" ? "defaultBucket" : "bucket"]: bucket }, access),
    app: queue && { env: { BUCKET_QUEUE: `az://${account}/${queue}` } },
  };
}

function providerValues(context: ValuesContext): Tree {
  const { storage } = context.config;
  const { bucket: secretName, gcsCredentials } = context.secrets;
  if (storage.type === "s3") {
    const { endpoint, bucket, prefix, region, kmsKey } = storage;
    const secret = { secretName, accessKeyName: "ACCESS_KEY", secretKeyName: "SECRET_KEY" };
    return {
      global: { bucket: { provider: "s3", name: path(endpoint, bucket), path: path(prefix), region, kmsKey, secret } },
    };
  }
  if (storage.type === "gcs") {
    const name = "gcs-credentials";
    return {
      global: {
        bucket: { provider: "gcs", name: storage.bucket, path: path(storage.prefix) },
        volumes: [{ name, secret: { secretName: gcsCredentials?.secretName } }],
        volumeMounts: [{ name, mountPath: GCS_CREDENTIALS_FOLDER, readOnly: true }],
        env: { GOOGLE_APPLICATION_CREDENTIALS: path(GCS_CREDENTIALS_FOLDER, gcsCredentials?.key) },
      },
    };
  }
  return azureValues(context, storage.keyless);
}

export function bucketValues(context: ValuesContext): Tree {
  const proxy = context.config.storage.proxy ? { global: { extraEnv: { BUCKET_PROXY: "true" } } } : {};
  return mergeTrees(providerValues(context), proxy);
}
