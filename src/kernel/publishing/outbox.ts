import type { Bus } from '../ports/bus.ts';
import type { FeedItem } from '../ports/store.ts';
import { SpanKind, startSpan } from '../telemetry.ts';
import { commitsInFeed } from '../writing/commits.ts';
import { messagesInOrder } from './messages.ts';
import { eventTopic } from './topology.ts';

/** The only way out for an event. If this throws, the feed must offer the same items again. */
export async function publish(bus: Bus, items: readonly FeedItem[]): Promise<void> {
  const events = commitsInFeed(items).flat();
  if (events.length === 0) return;
  const spans = events.flatMap(({ type, metadata: { traceparent } }) =>
    traceparent ? startSpan(`publish ${type}`, SpanKind.PRODUCER, traceparent) : [],
  );
  try {
    await bus.send(eventTopic, messagesInOrder(events));
  } finally {
    for (const span of spans) span.end();
  }
}
