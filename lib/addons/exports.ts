export type { AddonAzureProps } from "./azure-site";
export { createOperator, type Operator, type OperatorConfig, type OperatorType } from "./data/create-operator";
export { FluxShards, type FluxShardsProps } from "./flux/shards";
export { Reloader, type ReloaderProps } from "./rotation/reloader";
export { VaultSecrets, type VaultSecretsProps } from "./rotation/vault-secrets";
