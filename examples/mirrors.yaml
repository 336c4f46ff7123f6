# yaml-language-server: $schema=../platform.schema.json
# A closed network: pinned versions, chart and image mirrors, and plain HTTP on an internal gateway.
name: mirrors
subscriptionId: 00000000-0000-0000-0000-000000000000
location: eastus2
host: mirrors.example.com
tls: { type: none }
gateway: { internal: true }
app:
  airgapped: true
  version: 0.82.2
  imageRegistry: mirror.example.com
  chart: { repository: https://mirror.example.com/charts, version: 0.43.8 }
  operator: { repository: https://mirror.example.com/charts }
