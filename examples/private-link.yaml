# yaml-language-server: $schema=../platform.schema.json
# Private link, with automatic approval for two subscriptions.
name: private-link
subscriptionId: 00000000-0000-0000-0000-000000000000
location: eastus2
host: private-link.example.com
tls: { email: ops@example.com }
privateLink:
  allowedSubscriptions:
    - 11111111-1111-1111-1111-111111111111
    - 22222222-2222-2222-2222-222222222222
