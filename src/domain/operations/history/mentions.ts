import { digest, shardOf, type Note, type Recorded } from '../../../kernel/index.ts';
import { groupBy } from '../../shared/collections.ts';
import { bookingNamedIn, isNamedAfterBooking } from '../dead-letters/message-subject.ts';

/** An event that names a booking, in a stream that is not the booking's own or its payment's. */
export type Mention = [category: string, id: string, version: number];

export function placeOfMentions(bookingId: string): { partition: string; prefix: string } {
  return { partition: `mentions.${shardOf(bookingId)}`, prefix: `${bookingId}.` };
}

/** One note for each booking, so that its timeline never has to search a wallet or a month. */
export function mentionNotes(events: readonly Recorded[]): Note[] {
  const byBooking = groupBy(events, ({ category, data }) =>
    isNamedAfterBooking(category) ? undefined : bookingNamedIn(data),
  );
  return [...byBooking].map(([bookingId, named]) => {
    const value = named.map(({ category, aggregateId, version }): Mention => [
      category,
      aggregateId,
      version,
    ]);
    const { partition, prefix } = placeOfMentions(bookingId);
    return { partition, key: prefix + digest(value), value };
  });
}
