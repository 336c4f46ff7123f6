# yaml-language-server: $schema=../platform.schema.json
# Your own storage account, a classic cache and your own certificate.
name: own-account
subscriptionId: 00000000-0000-0000-0000-000000000000
location: eastus2
host: own-account.example.com
tls: { type: certificate }
storage: { type: azure, account: acmeresearch, container: wandb }
redis: { type: classic }
