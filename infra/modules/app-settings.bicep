// Every setting of the function app. None holds a secret.
import { Auth, Tuning, WebPush } from '../types.bicep'

param clientId string
param storageEndpoints object
param cosmosEndpoint string
param cosmosDatabase string
param serviceBusHost string
param insightsConnectionString string
param vaultName string
param auth Auth
param consoleClientId string
param consoleScope string
param gatewayUrl string
param mailFrom string
param smsFrom string
param webPush WebPush?
param tuning Tuning
param tracedPercent int

// Reading a secret's address fails the deployment if the secret was never given.
resource vault 'Microsoft.KeyVault/vaults@2023-07-01' existing = {
  name: vaultName

  resource gateway 'secrets' existing = {
    name: 'gateway-api-key'
  }

  resource hash 'secrets' existing = {
    name: 'hash-key'
  }

  resource smtp 'secrets' existing = if (!empty(mailFrom)) {
    name: 'smtp-url'
  }

  resource sms 'secrets' existing = if (!empty(smsFrom)) {
    name: 'sms-connection-string'
  }

  resource vapid 'secrets' existing = if (webPush != null) {
    name: 'vapid-private-key'
  }
}

// With its version in the address, a new secret is a changed setting and takes effect at once.
func fromVault(address string) string => '@Microsoft.KeyVault(SecretUri=${address})'

// The app takes an empty setting as unset.
output settings object = {
  AzureWebJobsStorage__blobServiceUri: storageEndpoints.blob
  AzureWebJobsStorage__queueServiceUri: storageEndpoints.queue
  AzureWebJobsStorage__tableServiceUri: storageEndpoints.table
  AzureWebJobsStorage__credential: 'managedidentity'
  AzureWebJobsStorage__clientId: clientId

  COSMOS__accountEndpoint: cosmosEndpoint
  COSMOS__credential: 'managedidentity'
  COSMOS__clientId: clientId
  COSMOS_DATABASE: cosmosDatabase

  SERVICE_BUS__fullyQualifiedNamespace: serviceBusHost
  SERVICE_BUS__credential: 'managedidentity'
  SERVICE_BUS__clientId: clientId

  APPLICATIONINSIGHTS_CONNECTION_STRING: insightsConnectionString
  APPLICATIONINSIGHTS_AUTHENTICATION_STRING: 'Authorization=AAD;ClientId=${clientId}'
  OTEL_TRACES_SAMPLER: 'parentbased_traceidratio'
  OTEL_TRACES_SAMPLER_ARG: '${tracedPercent / 100}.${padLeft(tracedPercent % 100, 2, '0')}'

  AUTH_ISSUER: auth.issuer
  AUTH_AUDIENCE: auth.audience
  AUTH_JWKS_URL: auth.jwksUrl
  CONSOLE_CLIENT_ID: consoleClientId
  CONSOLE_SCOPE: consoleScope
  GATEWAY_URL: gatewayUrl
  GATEWAY_API_KEY: fromVault(vault::gateway.properties.secretUriWithVersion)
  HASH_KEY: fromVault(vault::hash.properties.secretUriWithVersion)
  SMTP_URL: empty(mailFrom) ? '' : fromVault(vault::smtp!.properties.secretUriWithVersion)
  MAIL_FROM: mailFrom
  SMS_CONNECTION_STRING: empty(smsFrom) ? '' : fromVault(vault::sms!.properties.secretUriWithVersion)
  SMS_FROM: smsFrom
  VAPID_PRIVATE_KEY: webPush == null ? '' : fromVault(vault::vapid!.properties.secretUriWithVersion)
  VAPID_PUBLIC_KEY: webPush.?publicKey ?? ''
  VAPID_SUBJECT: webPush.?subject ?? ''
  PUSH_ORIGINS: webPush.?origins ?? ''

  GATEWAY_TIMEOUT_MS: tuning.?GATEWAY_TIMEOUT_MS ?? ''
  SAGA_TIMEOUT_MS: tuning.?SAGA_TIMEOUT_MS ?? ''
  RETRY_DELAYS_MS: tuning.?RETRY_DELAYS_MS ?? ''
  LOG_LEVEL: tuning.?LOG_LEVEL ?? ''
}
