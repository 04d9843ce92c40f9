param location string
param workspaceId string
param serviceBusId string
param email string
param runbookUrl string

// Each fires while its query has a row. In AppMetrics, Sum is a gauge's reading or a counter's
// increase since the last export. `section` is the anchor in docs/runbook.md.
var alerts = [
  {
    section: 'dead-letter'
    summary: 'A message was parked.'
    severity: 2
    query: 'where Name == "waybill.dead_letters" and Sum > 0'
  }
  {
    section: 'outbox-behind'
    summary: 'Over 100 events are unpublished, or one is over 60 s old.'
    severity: 1
    query: 'where (Name == "waybill.outbox.pending" and Sum > 100) or (Name == "waybill.outbox.oldest_age" and Sum > 60)'
  }
  {
    section: 'booking-stuck'
    summary: 'A booking has been unsettled for 5 minutes.'
    severity: 1
    query: 'where Name == "waybill.bookings.stuck" and Sum > 0'
  }
  {
    section: 'payment-unknown'
    summary: 'The card gateway left the outcome of a payment unknown.'
    severity: 2
    query: 'where Name == "waybill.payments.unknown" and Sum > 0'
  }
  {
    section: 'money-to-check'
    summary: 'A refund was declined, the gateway acted twice, or a settlement file has breaks.'
    severity: 2
    query: '''
where Name == "waybill.alerts" and Sum > 0
| where tostring(Properties.alert) in ("refund_declined", "duplicate_charge", "duplicate_refund", "reconciliation_breaks")'''
  }
  {
    section: 'breaker-open'
    summary: 'Calls to the card gateway are suspended.'
    severity: 1
    query: 'where Name == "waybill.gateway.breaker_open" and Sum > 0'
  }
  {
    section: 'consumer-slow'
    summary: 'The p99 of a consumer is over 2 s.'
    severity: 3
    query: '''
where Name == "waybill.consumer.deliveries"
| summarize slow = sumif(Sum, tostring(Properties.slow) == "true"), total = sum(Sum) by consumer = tostring(Properties.consumer)
| where slow > 0.01 * total'''
  }
  {
    section: 'server-errors'
    summary: 'Over 1% of HTTP responses are 5xx.'
    severity: 1
    query: '''
where Name == "waybill.http.responses"
| summarize failed = sumif(Sum, tostring(Properties.status_class) == "5xx"), total = sum(Sum)
| where failed > 0.01 * total'''
  }
  {
    section: 'app-silent'
    summary: 'The app reports no metrics, so the other alerts cannot fire.'
    severity: 1
    query: 'where Name == "waybill.outbox.pending" | summarize readings = count() | where readings == 0'
  }
]

resource operations 'Microsoft.Insights/actionGroups@2023-01-01' = {
  name: 'waybill'
  location: 'global'
  properties: {
    enabled: true
    groupShortName: 'waybill'
    emailReceivers: [{ name: 'operations', emailAddress: email, useCommonAlertSchema: true }]
  }
}

resource rule 'Microsoft.Insights/scheduledQueryRules@2021-08-01' = [
  for alert in alerts: {
    name: 'waybill-${alert.section}'
    location: location
    properties: {
      description: '${alert.summary} ${runbookUrl}#${alert.section}'
      severity: alert.severity
      enabled: true
      scopes: [workspaceId]
      evaluationFrequency: 'PT5M'
      // Longer than the frequency, since telemetry can arrive minutes late.
      windowSize: 'PT15M'
      autoMitigate: true
      // A new workspace has no AppMetrics table to check the query against.
      skipQueryValidation: true
      criteria: {
        allOf: [
          {
            query: 'AppMetrics | ${alert.query}'
            timeAggregation: 'Count'
            operator: 'GreaterThan'
            threshold: 0
            failingPeriods: { numberOfEvaluationPeriods: 1, minFailingPeriodsToAlert: 1 }
          }
        ]
      }
      actions: { actionGroups: [operations.id] }
    }
  }
]

// The broker's own count, for the dead letters that never reach the app.
var stranded = {
  section: 'dead-letter-stranded'
  summary: 'Service Bus holds a dead letter that it has not forwarded.'
}

resource strandedRule 'Microsoft.Insights/metricAlerts@2018-03-01' = {
  name: 'waybill-${stranded.section}'
  location: 'global'
  properties: {
    description: '${stranded.summary} ${runbookUrl}#${stranded.section}'
    severity: 2
    enabled: true
    scopes: [serviceBusId]
    evaluationFrequency: 'PT5M'
    windowSize: 'PT5M'
    criteria: {
      'odata.type': 'Microsoft.Azure.Monitor.SingleResourceMultipleMetricCriteria'
      allOf: [
        {
          criterionType: 'StaticThresholdCriterion'
          name: 'stranded'
          metricName: 'DeadletteredMessages'
          timeAggregation: 'Maximum'
          operator: 'GreaterThan'
          threshold: 0
        }
      ]
    }
    actions: [{ actionGroupId: operations.id }]
  }
}
