# yaml-language-server: $schema=../platform.schema.json
# W&B keeps its files in MinIO, inside the cluster. Azure Blob, the default, is the safer choice.
name: addons-minio-bucket
subscriptionId: 00000000-0000-0000-0000-000000000000
location: eastus2
host: addons-minio-bucket.example.com
tls: { email: ops@example.com }
storage:
  type: s3
  bucket: wandb
  region: us-east-1
  endpoint: minio.minio.svc.cluster.local:80
  secretName: minio-wandb
  proxy: true
addons:
  minio:
    servers: { image: "registry.example.com/minio:2026-01-15", replicas: 4, storageGb: 500 }
    buckets:
      wandb: { namespaces: [wandb] }
