// Waybill in one resource group. See docs/azure.md.
import { ApiManagement, FrontDoor, Tuning, WebPush } from 'types.bicep'

param location string = resourceGroup().location

@minLength(1)
@description('The `aud` of access tokens: in Entra ID, the client id of the API.')
param authAudience string

param authIssuer string = '${environment().authentication.loginEndpoint}${tenant().tenantId}/v2.0'
param authJwksUrl string = '${environment().authentication.loginEndpoint}${tenant().tenantId}/discovery/v2.0/keys'

@description('The client id that the console signs in with. Give consoleScope too.')
param consoleClientId string = ''

param consoleScope string = ''

@minLength(1)
param gatewayUrl string

@secure()
@description('Needed the first time. Empty keeps the value in Key Vault.')
param gatewayApiKey string = ''

@secure()
@description('32 characters or more, needed the first time. Empty keeps the value in Key Vault, which must never change.')
param hashKey string = ''

@secure()
@description('Needed with mailFrom, the first time. Empty keeps the value in Key Vault.')
param smtpUrl string = ''

@secure()
@description('Of Azure Communication Services. Needed with smsFrom, the first time. Empty keeps the value in Key Vault.')
param smsConnectionString string = ''

@secure()
@description('Needed with webPush, the first time. Empty keeps the value in Key Vault.')
param vapidPrivateKey string = ''

param mailFrom string = ''
param smsFrom string = ''
param webPush WebPush?
param tuning Tuning = {}

@minValue(0)
@description('Instances kept warm for each scale group that a booking waits for.')
param alwaysReadyInstances int = 1

@minValue(1)
@maxValue(1000)
param maximumInstances int = 40

@minValue(0)
@description('The autoscale ceiling of each container in RU/s, a multiple of 1000. 0 is serverless. Choose one kind before the first deployment.')
param cosmosMaxThroughput int = 0

@allowed([0, 1, 2, 4, 8, 16])
@description('Premium messaging units. 0 is the Standard tier. Choose the tier before the first deployment.')
param serviceBusUnits int = 0

@minValue(1)
@maxValue(100)
param tracedPercent int = 100

@minLength(3)
@description('Receives the alerts, and the notices of API Management.')
param operationsEmail string

@minLength(1)
@description('Where docs/runbook.md can be read. Each alert links to its section.')
param runbookUrl string

param apiManagement ApiManagement?
param frontDoor FrontDoor?

var name = 'waybill-${uniqueString(resourceGroup().id)}'
var auth = { issuer: authIssuer, audience: authAudience, jwksUrl: authJwksUrl }
var hasGateway = apiManagement != null
var hasFrontDoor = frontDoor != null

resource identity 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' = {
  name: name
  location: location
}

module monitoring 'modules/monitoring.bicep' = {
  name: 'monitoring'
  params: { name: name, location: location, principalId: identity.properties.principalId }
}

module storage 'modules/storage.bicep' = {
  name: 'storage'
  params: { name: replace(name, '-', ''), location: location, principalId: identity.properties.principalId }
}

module vault 'modules/key-vault.bicep' = {
  name: 'key-vault'
  params: {
    name: name
    location: location
    principalId: identity.properties.principalId
    gatewayApiKey: gatewayApiKey
    hashKey: hashKey
    smtpUrl: smtpUrl
    smsConnectionString: smsConnectionString
    vapidPrivateKey: vapidPrivateKey
  }
}

module cosmos 'modules/cosmos.bicep' = {
  name: 'cosmos'
  params: {
    name: name
    location: location
    principalId: identity.properties.principalId
    maxThroughput: cosmosMaxThroughput
  }
}

module bus 'modules/service-bus.bicep' = {
  name: 'service-bus'
  params: { name: name, location: location, principalId: identity.properties.principalId, units: serviceBusUnits }
}

// The edge comes in two steps: the app must know who may call it, and the edge where the app is.
module waf 'modules/front-door.bicep' = if (hasFrontDoor) {
  name: 'front-door'
  params: { name: name, options: frontDoor!, workspaceId: monitoring.outputs.workspaceId }
}

module gateway 'modules/api-management.bicep' = if (hasGateway) {
  name: 'api-management'
  params: { name: name, location: location, options: apiManagement!, publisherEmail: operationsEmail }
}

module settings 'modules/app-settings.bicep' = {
  name: 'app-settings'
  params: {
    clientId: identity.properties.clientId
    storageEndpoints: storage.outputs.endpoints
    cosmosEndpoint: cosmos.outputs.endpoint
    cosmosDatabase: cosmos.outputs.database
    serviceBusHost: bus.outputs.host
    insightsConnectionString: monitoring.outputs.connectionString
    vaultName: vault.outputs.name
    auth: auth
    consoleClientId: consoleClientId
    consoleScope: consoleScope
    gatewayUrl: gatewayUrl
    mailFrom: mailFrom
    smsFrom: smsFrom
    webPush: webPush
    tuning: tuning
    tracedPercent: tracedPercent
  }
}

module app 'modules/function-app.bicep' = {
  name: 'function-app'
  params: {
    name: name
    location: location
    identityId: identity.id
    packageContainerUrl: storage.outputs.packageContainerUrl
    settings: settings.outputs.settings
    alwaysReadyInstances: alwaysReadyInstances
    maximumInstances: maximumInstances
    admitted: hasGateway ? gateway!.outputs.accessRules : hasFrontDoor ? waf!.outputs.accessRules : []
  }
}

module facade 'modules/facade.bicep' = if (hasGateway) {
  name: 'facade'
  params: {
    serviceName: name
    appHost: app.outputs.host
    auth: auth
    options: apiManagement!
    frontDoorId: hasFrontDoor ? waf!.outputs.frontDoorId : 'none'
  }
}

var innerHost = hasGateway ? gateway!.outputs.host : app.outputs.host

module route 'modules/front-door-route.bicep' = if (hasFrontDoor) {
  name: 'front-door-route'
  params: { name: name, originHost: innerHost }
}

module alerts 'modules/alerts.bicep' = {
  name: 'alerts'
  params: {
    location: location
    workspaceId: monitoring.outputs.workspaceId
    serviceBusId: bus.outputs.id
    email: operationsEmail
    runbookUrl: runbookUrl
  }
}

@description('The one address that callers can reach.')
output waybillUrl string = 'https://${hasFrontDoor ? waf!.outputs.host : innerHost}'
output waybillApp string = name
output waybillPackageUrl string = '${storage.outputs.packageContainerUrl}/released-package.zip'
