import { digest, shardOf, type Note, type Recorded } from '../../../kernel/index.ts';
import { bookingNamedIn, isNamedAfterBooking } from '../dead-letters/message-subject.ts';

/** An event that names a booking, in a stream that is not the booking's own or its payment's. */
export type Mention = [category: string, id: string, version: number];

export function placeOfMentions(bookingId: string): { partition: string; prefix: string } {
  return { partition: `mentions.${shardOf(bookingId)}`, prefix: `${bookingId}.` };
}

/** One note for each booking, so that its timeline never has to search a wallet or a month. */
export function mentionNotes(events: readonly Recorded[]): Note[] {
  const byBooking = new Map<string, Mention[]>();
  for (const { category, aggregateId, version, data } of events) {
    const bookingId = isNamedAfterBooking(category) ? undefined : bookingNamedIn(data);
    if (bookingId === undefined) continue;
    const mention: Mention = [category, aggregateId, version];
    if (!byBooking.get(bookingId)?.push(mention)) byBooking.set(bookingId, [mention]);
  }
  return [...byBooking].map(([bookingId, value]) => {
    const { partition, prefix } = placeOfMentions(bookingId);
    return { partition, key: prefix + digest(value), value };
  });
}
