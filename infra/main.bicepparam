// Read by `azd up` and by the deploy workflow. Commit the choices that your team makes here.
using 'main.bicep'

param authAudience = readEnvironmentVariable('AUTH_AUDIENCE')
param gatewayUrl = readEnvironmentVariable('GATEWAY_URL')
param operationsEmail = readEnvironmentVariable('OPERATIONS_EMAIL')
param runbookUrl = readEnvironmentVariable('RUNBOOK_URL')

// Named apart from the app's settings, so that a developer's own can never replace Key Vault's.
param gatewayApiKey = readEnvironmentVariable('NEW_GATEWAY_API_KEY', '')
param hashKey = readEnvironmentVariable('FIRST_HASH_KEY', '')
param smtpUrl = readEnvironmentVariable('NEW_SMTP_URL', '')
param smsConnectionString = readEnvironmentVariable('NEW_SMS_CONNECTION_STRING', '')
param vapidPrivateKey = readEnvironmentVariable('NEW_VAPID_PRIVATE_KEY', '')

param alwaysReadyInstances = 1
param cosmosMaxThroughput = 0
param serviceBusUnits = 0
