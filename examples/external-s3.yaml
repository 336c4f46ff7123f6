# yaml-language-server: $schema=../platform.schema.json
# An S3 bucket and a Redis behind Sentinel.
name: external-s3
subscriptionId: 00000000-0000-0000-0000-000000000000
location: eastus2
host: external-s3.example.com
tls: { email: ops@example.com }
storage: { type: s3, bucket: acme-wandb, region: us-east-1, prefix: azure }
redis:
  type: external
  host: sentinel.example.com
  port: 26379
  params: { master: gorilla }
