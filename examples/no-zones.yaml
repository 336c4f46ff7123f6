# yaml-language-server: $schema=../platform.schema.json
# A region without availability zones.
name: no-zones
subscriptionId: 00000000-0000-0000-0000-000000000000
location: westus
host: no-zones.example.com
tls: { email: ops@example.com }
zoneRedundant: false
