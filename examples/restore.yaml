# yaml-language-server: $schema=../platform.schema.json
# A point-in-time restore that W&B has switched to, with the first server retired.
name: restore
subscriptionId: 00000000-0000-0000-0000-000000000000
location: eastus2
host: restore.example.com
tls: { email: ops@example.com }
database:
  restores:
    dec24: { time: 2026-12-24T10:00:00Z }
  active: dec24
  retired: [original]
