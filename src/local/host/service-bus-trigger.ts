import type {
  ServiceBusQueueTriggerOptions,
  ServiceBusTopicTriggerOptions,
  TriggerMetadata,
} from '@azure/functions';
import type { Delivery, MessageSource } from '../../adapters/sqlite/sources.ts';
import type { Inbox, Topology } from '../../kernel/ports/bus.ts';
import { isoTime } from '../../kernel/support/iso-time.ts';
import type { HostSettings } from './host-json.ts';
import type { Invoker } from './invocation.ts';
import type { RegisteredFunction } from './registrations.ts';

type Options = Partial<ServiceBusQueueTriggerOptions & ServiceBusTopicTriggerOptions>;

export function serviceBusTrigger(
  fn: RegisteredFunction,
  invoker: Invoker,
  source: MessageSource,
  topology: Topology,
  { maxConcurrentCalls, maxConcurrentSessions }: HostSettings['serviceBus'],
): () => Promise<void> {
  const { name, sessions } = inboxOf(fn, topology);
  const concurrency = sessions ? maxConcurrentSessions : maxConcurrentCalls;
  return () =>
    source.receive({ inbox: name, concurrency, signal: invoker.signal }, (delivery) =>
      invoker.attempt(fn, coerce(delivery.body), metadataOf(delivery)),
    );
}

/** Refuses here what would otherwise first fail on Azure. */
function inboxOf(fn: RegisteredFunction, { topic, subscriptions, queues }: Topology): Inbox {
  const options = fn.trigger as Options;
  const { queueName, topicName, subscriptionName, isSessionsEnabled = false } = options;
  const path = queueName ?? `${String(topicName)}/${String(subscriptionName)}`;
  const inbox =
    queueName === undefined
      ? subscriptions.find(({ name }) => topicName === topic.name && name === subscriptionName)
      : queues.find(({ name }) => name === queueName);
  const refusal = (why: string): Error => new Error(`Function ${fn.name} ${why}`);

  if (!inbox) throw refusal(`listens to ${path}, which is not in the topology`);
  if (isSessionsEnabled !== inbox.sessions) {
    throw refusal(`needs isSessionsEnabled: ${String(inbox.sessions)} to listen to ${path}`);
  }
  if (fn.retry) throw refusal('has a retry policy, which Service Bus triggers do not support');
  if (options.cardinality === 'many') throw refusal('takes batches, which this host does not give');
  return inbox;
}

function metadataOf(delivery: Delivery): TriggerMetadata {
  const { properties, deadLetter } = delivery;
  return {
    messageId: coerce(delivery.messageId),
    correlationId: coerce(delivery.correlationId),
    sessionId: coerce(delivery.sessionId),
    deliveryCount: delivery.deliveryCount,
    applicationProperties: deadLetter
      ? {
          ...properties,
          deadLetterReason: deadLetter.reason,
          deadLetterErrorDescription: deadLetter.description,
        }
      : properties,
    enqueuedTimeUtc: isoTime(delivery.enqueuedAt),
    deadLetterSource: deadLetter?.source,
  };
}

/** Spares most ids the cost of a parse that throws. */
const mayBeJson = /^\s*(?:[{["]|(?:[-\d][\d.eE+-]*|true|false|null)\s*$)/;

/** On Azure any string that is valid JSON arrives parsed, so the id `123` becomes a number. */
function coerce(text: string | undefined): unknown {
  if (text === undefined || !mayBeJson.test(text)) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
