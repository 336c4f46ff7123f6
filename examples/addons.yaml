# yaml-language-server: $schema=../platform.schema.json
# Every add-on beside W&B. Each operator is installed only because an entry below needs it.
name: addons
subscriptionId: 00000000-0000-0000-0000-000000000000
location: eastus2
host: addons.example.com
tls: { email: ops@example.com }
cluster: { kubernetesVersion: "1.36" }
addons:
  postgres:
    backup: { schedule: "0 3 * * *", retentionDays: 30 }
    clusters:
      main:
        replicas: 2
        storageGb: 50
        storageClass: managed-csi-premium
        parameters: { max_connections: 200 }
        databases:
          labels:
            namespaces: [labelling]
            roles:
              analyst:
                namespaces: [analytics]
                grants: [{ privileges: [select] }]
  mariadb:
    clusters:
      wiki:
        replicas: 2
        backup: { schedule: "30 2 * * *", pitr: true }
        databases:
          pages:
            namespaces: [analytics]
            roles:
              indexer:
                grants: [{ privileges: [select, update], table: search_index }]
  neo4j:
    clusters:
      lineage:
        edition: enterprise
        backup: { schedule: "0 4 * * sun" }
        databases:
          models:
            namespaces: [analytics]
  minio:
    servers: { image: "registry.example.com/minio:2026-01-15" }
    buckets:
      scratch: { namespaces: [analytics] }
    ingress:
      host: s3.example.com
      tlsSecretName: s3-tls
      annotations: { cert-manager.io/cluster-issuer: cert-issuer }
  keyVault:
    id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/security/providers/Microsoft.KeyVault/vaults/acme-secrets
    variables:
      license: { from: wandb-license }
    secrets:
      smtp:
        namespaces: [labelling]
        keys: { password: { from: smtp-password } }
  reloader:
    highAvailability: true
  flux:
    shards: 2
    tenants:
      research: {}
      vision:
        shard: 1
        release:
          repository: oci://registry.example.com/charts
          chart: tenant
          version: 1.4.0
