# yaml-language-server: $schema=../platform.schema.json
# A Google Cloud Storage bucket, with Let's Encrypt's staging service.
name: external-gcs
subscriptionId: 00000000-0000-0000-0000-000000000000
location: eastus2
host: external-gcs.example.com
tls: { email: ops@example.com, staging: true }
storage: { type: gcs, bucket: acme-wandb }
