import { metrics, type Attributes, type MeterProvider } from '@opentelemetry/api';

/** The alerts in `infra/` read these by name. */
const instruments = {
  'waybill.http.responses': { kind: 'counter', unit: '{response}' },
  'waybill.command.request_units': { kind: 'histogram', unit: '{RU}' },
  'waybill.outbox.pending': { kind: 'gauge', unit: '{item}' },
  'waybill.outbox.oldest_age': { kind: 'gauge', unit: 's' },
  'waybill.consumer.deliveries': { kind: 'counter', unit: '{message}' },
  'waybill.dead_letters': { kind: 'counter', unit: '{message}' },
  'waybill.alerts': { kind: 'counter', unit: '{alert}' },
  'waybill.bookings.stuck': { kind: 'gauge', unit: '{booking}' },
  'waybill.payments.unknown': { kind: 'counter', unit: '{call}' },
  'waybill.gateway.breaker_open': { kind: 'gauge', unit: '1' },
} as const;

type Metric = keyof typeof instruments;
type Recorder = (value: number, attributes?: Attributes) => void;

export const metricNames = Object.keys(instruments);

// An instrument belongs for good to the provider that made it, and a host may set one at any time.
let made: { by?: MeterProvider; recorders: Partial<Record<Metric, Recorder>> } = { recorders: {} };

export function record(metric: Metric, value: number, attributes?: Attributes): void {
  const provider = metrics.getMeterProvider();
  if (made.by !== provider) made = { by: provider, recorders: {} };
  (made.recorders[metric] ??= recorderOf(provider, metric))(value, attributes);
}

function recorderOf(provider: MeterProvider, metric: Metric): Recorder {
  const meter = provider.getMeter('waybill');
  const { kind, unit } = instruments[metric];
  if (kind === 'counter') {
    const counter = meter.createCounter(metric, { unit });
    return counter.add.bind(counter);
  }
  const instrument =
    kind === 'gauge'
      ? meter.createGauge(metric, { unit })
      : meter.createHistogram(metric, { unit });
  return instrument.record.bind(instrument);
}
