import { z } from 'zod';
import type { Reader, Recorded } from '../../../kernel/index.ts';
import { payment } from '../../payments/published.ts';
import { countedPage, countedPaging } from '../../shared/lists.ts';
import { booking } from '../../travel/published.ts';
import { opensForBooking } from '../dead-letters/message-subject.ts';
import { catchUpHistory, notesDescending } from './history-index.ts';
import { placeOfMentions, type Mention } from './mentions.ts';
import { sentenceFor } from './sentences.ts';
import { storedEvent, storedEventOf } from './stream-events.ts';

/** Bounds what one booking's timeline reads, however long it has been failing. */
const mostEventsPerStream = 1000;
const mostMentions = 2000;

async function mentionsOf(bookingId: string, tools: Reader): Promise<Mention[]> {
  const { partition, prefix } = placeOfMentions(bookingId);
  const mentions = new Map<string, Mention>();
  for await (const { value } of notesDescending(tools, partition, {
    from: prefix,
    to: `${prefix}~`,
  })) {
    for (const mention of value as Mention[]) mentions.set(mention.join(), mention);
    if (mentions.size >= mostMentions) break;
  }
  return [...mentions.values()];
}

/** A stream keeps its own order, even where its clocks disagree. */
function inOrder(events: readonly Recorded[]): Recorded[] {
  const latest = new Map<string, string>();
  const timed = [...new Map(events.map((event) => [event.id, event])).values()]
    .sort((one, other) => one.version - other.version)
    .map((event) => {
      const stream = `${event.category}:${event.aggregateId}`;
      const before = latest.get(stream) ?? '';
      const at = event.occurredAt > before ? event.occurredAt : before;
      latest.set(stream, at);
      return { at: Date.parse(at), event };
    });
  return timed.sort((one, other) => one.at - other.at).map(({ event }) => event);
}

export const getTimeline = booking.query('getTimeline', {
  route: 'GET ops/bookings/{id}/timeline',
  summary: 'Read what happened to a booking in every context, oldest first',
  access: 'staff',
  live: false,
  input: countedPaging,
  output: z.object({
    items: z.array(
      z.object({
        at: z.iso.datetime(),
        sentence: z.string(),
        stream: z.object({ category: z.string(), id: z.string() }),
        version: z.int(),
        event: storedEvent,
      }),
    ),
    next: z.string().nullable(),
    complete: z.boolean().describe('False while streams of other contexts are still being indexed'),
  }),
  async show({ id, state }, page, tools) {
    const complete = await catchUpHistory(tools);
    const own = [booking, payment].map(({ category }): Mention => [category, id, 1]);
    const reads = [...own, ...(await mentionsOf(id, tools))].map(([category, id, version]) => {
      const count = opensForBooking(category, version) ? mostEventsPerStream : 1;
      return tools.system
        .events(category, id, version - 1, count)
        .then((events) => events.filter((event) => event.version < version + count));
    });
    const { items: events, next } = countedPage(inOrder((await Promise.all(reads)).flat()), page);
    return {
      items: events.map((event) => ({
        at: event.occurredAt,
        sentence: sentenceFor(event, state.currency),
        stream: { category: event.category, id: event.aggregateId },
        version: event.version,
        event: storedEventOf(event),
      })),
      next,
      complete,
    };
  },
});
