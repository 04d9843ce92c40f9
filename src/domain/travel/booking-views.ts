import { z } from 'zod';
import {
  dossier,
  everyItem,
  pageOf,
  paging,
  partitionsFor,
  projection,
  query,
  shardOf,
  shards,
  type Page,
  type Reader,
  type Selection,
} from '../../kernel/index.ts';
import { keyByTime, mapPage } from '../shared/lists.ts';
import { money } from '../shared/money.ts';
import {
  booking,
  evolve,
  failureReason,
  isSettled,
  status,
  travelDetail,
  traveller,
  type Booking,
} from './booking.ts';

const shown = z.object({
  id: z.string(),
  version: z.int(),
  status,
  userId: z.string(),
  requestedAt: z.iso.datetime(),
  items: z.array(travelDetail.extend({ total: money })),
  total: money,
  traveller: traveller.nullable().describe('Null once erased'),
  failureReason: failureReason.optional(),
  cancellationFee: money.optional(),
  refundAmount: money.optional(),
});

export interface Row {
  readonly id: string;
  readonly version: number;
  readonly state: Booking;
}

async function show(
  { id, version, state }: Row,
  { reveal }: Reader,
): Promise<z.output<typeof shown>> {
  const { status, userId, requestedAt, totalAmount, currency, failureReason, cancellationFee } =
    state;
  return {
    id,
    version,
    status,
    userId,
    requestedAt,
    items: state.items.map(({ amount, fees, ...item }) => ({
      ...item,
      total: { amount, currency },
    })),
    total: { amount: totalAmount, currency },
    traveller: (await reveal(state.traveller, traveller)) ?? null,
    failureReason,
    ...(cancellationFee !== undefined && {
      cancellationFee: { amount: cancellationFee, currency },
      refundAmount: { amount: totalAmount - cancellationFee, currency },
    }),
  };
}

const isTracked = (state: Booking, partition: string): boolean =>
  shards.includes(partition) && !isSettled(state);

// The steps on the way to an outcome last a moment, and are not worth a write to two partitions.
const { BookingRequested, BookingConfirmed, CompensationStarted, BookingFailed, BookingCancelled } =
  evolve;

/** Each booking is listed for its readers, and in a shard for staff, where open ones are tracked. */
export const bookings = projection('bookings', {
  source: booking,
  forEachReader: true,
  partitions: ({ aggregateId }) => [shardOf(aggregateId)],
  initial: booking.initial,
  evolve: {
    BookingRequested,
    BookingConfirmed,
    CompensationStarted,
    BookingFailed,
    BookingCancelled,
  },
  rows(state, { id, version, partition }): Record<string, Row> {
    const key = keyByTime(state.requestedAt, id);
    const row = { id, version, state };
    return { [`all.${key}`]: row, ...(isTracked(state, partition) && { [`open.${key}`]: row }) };
  },
  totals: (state, { partition }): Record<string, Record<string, number>> =>
    isTracked(state, partition) ? { open: { count: 1 } } : {},
});

/** The view does not follow an unsettled booking step by step, so its stream is read. */
export async function listRows({ list, read }: Reader, selection: Selection): Promise<Page<Row>> {
  const rows = await list(bookings, selection);
  return mapPage(rows, async (row) => (isSettled(row.state) ? row : read(booking, row.id)));
}

export const getBooking = booking.query('getBooking', {
  route: 'GET bookings/{id}',
  summary: 'Read a booking',
  access: 'owner',
  output: shown,
  show: (stream, _, tools) => show(stream, tools),
});

export const listBookings = query('listBookings', {
  route: 'GET bookings',
  summary: 'List the bookings that you may read, newest first',
  access: 'signedIn',
  input: paging,
  output: pageOf(shown),
  csv: {
    columns: [
      'id',
      'requestedAt',
      'status',
      'userId',
      'traveller.name',
      'traveller.email',
      'total.amount',
      'total.currency',
      'cancellationFee.amount',
      'failureReason',
    ],
  },
  async show(page, tools) {
    const partitions = partitionsFor(tools.caller);
    const selection = { ...page, partitions, prefix: 'all.', descending: true };
    return mapPage(await listRows(tools, selection), (row) => show(row, tools));
  },
});

export const exportBookings = dossier('bookings', (tools) => everyItem(listBookings, tools));
