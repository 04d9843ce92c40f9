import { z } from 'zod';
import { id, streamId, type Reader } from '../../../kernel/index.ts';
import { payment } from '../../payments/published.ts';
import { booking, inventory } from '../../travel/published.ts';
import type { Letter } from './dead-letter.ts';

type About = Pick<Letter['subject'], 'messageType' | 'stream' | 'bookingId'>;

const name = streamId.optional().catch(undefined);

const envelope = z
  .object({
    eventType: name,
    commandType: name,
    category: name,
    aggregateId: name,
    payload: z.unknown().optional(),
  })
  .catch({});

/** A payment has its booking's id. */
export const isNamedAfterBooking = (category: string): boolean =>
  category === booking.category || category === payment.category;

/** The booking that the data of an event or a command names. */
export function bookingNamedIn(data: unknown): string | undefined {
  const { bookingId, paymentId } = Object(data) as Record<string, unknown>;
  const named = bookingId ?? paymentId;
  return named === undefined ? undefined : id.safeParse(named).data;
}

/** A stream whose first event names a booking is all about it. A month is many bookings'. */
export function opensForBooking(category: string, version: number): boolean {
  return version === 1 && category !== inventory.category;
}

/** What a body is about, however broken the rest of it is. */
export async function aboutMessage(body: unknown, { system }: Reader): Promise<About> {
  const { eventType, commandType, aggregateId: id, payload, ...said } = envelope.parse(body);
  const { category = commandType?.split('.')[0] } = said;
  const about = { messageType: eventType ?? commandType, bookingId: bookingNamedIn(payload) };
  if (category === undefined || id === undefined) return about;

  const stream = { category, id };
  if (isNamedAfterBooking(category)) return { ...about, stream, bookingId: id };
  if (about.bookingId || !system.catalog.aggregates.has(category)) return { ...about, stream };
  // The stream may be unreadable, which can be why the message failed.
  const [first] = await system.events(category, id, 0, 1).catch(() => []);
  const isDedicated = first && opensForBooking(category, first.version);
  return { ...about, stream, bookingId: isDedicated ? bookingNamedIn(first.data) : undefined };
}
