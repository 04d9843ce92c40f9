import { z } from 'zod';
import type { Message, MessageProperties } from '../ports/bus.ts';
import type { Aggregate } from '../slices/aggregate.ts';
import { metadata, type Recorded } from '../slices/events.ts';
import { streamId, streamName } from '../slices/ids.ts';
import { cursorAfter } from '../slices/paging.ts';
import { compiled } from '../support/compiled.ts';
import { PermanentError } from '../support/errors.ts';
import { isoTime } from '../support/iso-time.ts';
import { everyone, opening } from './topology.ts';

const traceId = z.string().min(1).max(128);

/** The body of a message on the topic. */
export const eventEnvelope = z.object({
  eventId: z.string(),
  eventType: z.string(),
  schemaVersion: z.int().positive().optional().describe("Of the payload's shape. Absent: 1"),
  category: z.string(),
  aggregateId: streamId,
  version: z.int().positive(),
  occurredAt: z.iso.datetime({ offset: true }),
  correlationId: z.string(),
  payload: z.unknown(),
  metadata: metadata.omit({ correlationId: true }),
});

/** The body of a message on the command queue. */
export const commandEnvelope = z.strictObject({
  commandId: traceId,
  commandType: z.string(),
  aggregateId: streamId,
  payload: z.unknown(),
  correlationId: traceId.optional(),
  causationId: traceId.nullish(),
  traceparent: traceId.optional(),
});
export type CommandEnvelope = z.output<typeof commandEnvelope>;

interface Dispatch {
  readonly messageId?: string;
  readonly audience?: string;
  /** A version, at the end of a commit, that the stream is known to have reached. */
  readonly head?: number;
  readonly deliverAt?: number;
  /** Where the one consumer that it is for has got to. */
  readonly cursor?: string;
}

export function eventMessage(event: Recorded, dispatch: Dispatch): Message {
  const { id: eventId, type: eventType, category, aggregateId, version, occurredAt } = event;
  const { correlationId, ...metadata } = event.metadata;
  const { messageId = eventId, audience = everyone, head = 0, deliverAt, cursor } = dispatch;
  const envelope: z.output<typeof eventEnvelope> = {
    eventId,
    eventType,
    schemaVersion: event.schemaVersion,
    category,
    aggregateId,
    version,
    occurredAt,
    correlationId,
    payload: event.data,
    metadata,
  };
  const properties: Record<string, string | number> = { eventType, category, audience, head };
  if (version === 1) Object.assign(properties, opening);
  if (cursor !== undefined) properties.cursor = cursorAfter(cursor);
  return {
    messageId,
    sessionId: streamName(category, aggregateId),
    correlationId,
    properties: withTrace(properties, metadata.traceparent),
    body: JSON.stringify(envelope),
    deliverAt,
  };
}

/** Sorts each stream's events, since the feed gives the commits of one batch in any order. */
export function messagesInOrder(events: readonly Recorded[], idSuffix = ''): Message[] {
  const streams = new Map<string, Recorded[]>();
  for (const event of events) {
    const name = streamName(event.category, event.aggregateId);
    const stream = streams.get(name);
    if (stream) stream.push(event);
    else streams.set(name, [event]);
  }
  return [...streams.values()].flatMap((stream) => {
    const head = stream.sort((one, other) => one.version - other.version).at(-1)?.version;
    return stream.map((event) => eventMessage(event, { messageId: event.id + idSuffix, head }));
  });
}

export function commandMessage(envelope: CommandEnvelope): Message {
  const { commandId: messageId, commandType, correlationId, traceparent } = envelope;
  const properties = withTrace({ commandType }, traceparent);
  return { messageId, correlationId, properties, body: JSON.stringify(envelope) };
}

/** Azure's SDKs and the Functions host join a trace by this property. */
function withTrace(properties: MessageProperties, traceparent?: string): MessageProperties {
  return traceparent ? { ...properties, 'Diagnostic-Id': traceparent } : properties;
}

/** Undefined for an event of another category, which a stray rule may let through. */
export function eventFrom(body: unknown, source: Aggregate): Recorded | undefined {
  const envelope = wellFormed(eventEnvelope, body, 'envelope');
  const { eventId: id, category, aggregateId, version, correlationId } = envelope;
  if (category !== source.category) return undefined;
  const {
    type,
    schemaVersion,
    data: payload,
  } = source.upcast({
    type: envelope.eventType,
    schemaVersion: envelope.schemaVersion,
    data: envelope.payload,
  });
  const schema = source.schemaOf(type);
  if (!schema) throw new PermanentError('unknownType', `"${category}" has no event "${type}".`);
  const data = wellFormed(schema, payload, 'payload');
  // The Functions host may have respelled the date.
  const occurredAt = isoTime(Date.parse(envelope.occurredAt));
  const metadata = { correlationId, ...envelope.metadata };
  return { id, type, schemaVersion, data, category, aggregateId, version, occurredAt, metadata };
}

export function commandFrom(body: unknown): CommandEnvelope {
  return wellFormed(commandEnvelope, body, 'envelope');
}

export function wellFormed<Value>(schema: z.ZodType<Value>, value: unknown, part: string): Value {
  const parsed = compiled(schema).safeParse(value);
  if (parsed.success) return parsed.data;
  throw new PermanentError('malformed', `The ${part} is invalid: ${z.prettifyError(parsed.error)}`);
}
