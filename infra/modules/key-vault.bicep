param name string
param location string
param principalId string

@secure()
param gatewayApiKey string

@secure()
param hashKey string

@secure()
param smtpUrl string

@secure()
param smsConnectionString string

@secure()
param vapidPrivateKey string

var keyVaultSecretsUser = '4633458b-17de-408a-b874-0445c86b69e6'

resource vault 'Microsoft.KeyVault/vaults@2023-07-01' = {
  name: name
  location: location
  properties: {
    tenantId: tenant().tenantId
    sku: { family: 'A', name: 'standard' }
    enableRbacAuthorization: true
  }

  resource gateway 'secrets' = if (!empty(gatewayApiKey)) {
    name: 'gateway-api-key'
    properties: { value: gatewayApiKey }
  }

  resource hash 'secrets' = if (!empty(hashKey)) {
    name: 'hash-key'
    properties: { value: hashKey }
  }

  resource smtp 'secrets' = if (!empty(smtpUrl)) {
    name: 'smtp-url'
    properties: { value: smtpUrl }
  }

  resource sms 'secrets' = if (!empty(smsConnectionString)) {
    name: 'sms-connection-string'
    properties: { value: smsConnectionString }
  }

  resource vapid 'secrets' = if (!empty(vapidPrivateKey)) {
    name: 'vapid-private-key'
    properties: { value: vapidPrivateKey }
  }
}

resource access 'Microsoft.Authorization/roleAssignments@2022-04-01' = {
  scope: vault
  name: guid(vault.id, principalId, keyVaultSecretsUser)
  properties: {
    principalId: principalId
    principalType: 'ServicePrincipal'
    roleDefinitionId: subscriptionResourceId('Microsoft.Authorization/roleDefinitions', keyVaultSecretsUser)
  }
}

output name string = vault.name
