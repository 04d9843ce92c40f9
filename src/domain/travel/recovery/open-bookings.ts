import { shards, sortable, type Page, type Reader } from '../../../kernel/index.ts';
import type { Paging } from '../../shared/lists.ts';
import { bookings, listRows, type Row } from '../booking-views.ts';

/** A booking that is open for longer than this needs someone's attention. */
export const stuckAfterMs = 5 * 60_000;

export async function countOpenBookings({ totals }: Reader): Promise<number> {
  return (await totals(bookings, shards)).get('open')?.count ?? 0;
}

/** Those that were requested before a time and have not settled, oldest first. */
export function openBookingsBefore(
  tools: Reader,
  time: number,
  page: Paging = { limit: 200 },
): Promise<Page<Row>> {
  return listRows(tools, { ...page, partitions: shards, prefix: 'open.', before: sortable(time) });
}
