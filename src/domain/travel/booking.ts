import { z } from 'zod';
import { aggregate, personalRef, sharing, type Evolve } from '../../kernel/index.ts';
import { tender } from '../payments/published.ts';
import { email, text } from '../shared/text.ts';
import { listing } from './offers/offer.ts';

export const longestStay = 366;

export const status = z.enum([
  'requested',
  'inventoryReserved',
  'paymentProcessing',
  'confirmed',
  'compensating',
  'failed',
  'cancelled',
]);
export type Status = z.output<typeof status>;

export const failureReason = z.enum(['soldOut', 'paymentDeclined', 'insufficientFunds', 'timeout']);
export type FailureReason = z.output<typeof failureReason>;

export const traveller = z.strictObject({
  name: text(200),
  email: email('traveller@example.com'),
  phone: text(40).optional(),
});

export const travelDetail = z.object({
  offerId: z.string(),
  ...listing.pick({ supplierId: true, kind: true, title: true, location: true }).shape,
  from: z.string(),
  to: z.string(),
  quantity: z.int(),
});

/** Prices and fee deadlines are frozen when the booking is requested. */
const item = travelDetail.extend({
  amount: z.int(),
  /** Each applies after its instant, in epoch milliseconds. */
  fees: z.array(z.object({ after: z.number(), percent: z.number() })),
});
export type Item = z.output<typeof item>;

const ids = z.object({ bookingId: z.string(), userId: z.string() });
const total = z.object({ totalAmount: z.int(), currency: z.string() });

const events = {
  BookingRequested: ids.extend({
    ...total.shape,
    items: z.array(item.extend({ dayPrices: z.array(z.int()) })),
    traveller: personalRef,
    payment: tender,
  }),
  InventoryReserved: z.object({}),
  PaymentStarted: z.object({}),
  BookingConfirmed: ids.extend({
    ...total.shape,
    travelDetails: z.array(travelDetail),
    paymentRef: z.string(),
  }),
  CompensationStarted: ids.extend({
    ...total.shape,
    reason: failureReason,
    mayBePaid: z.boolean(),
  }),
  BookingFailed: ids.extend({ reason: failureReason }),
  /** By staff, for a booking that is stuck. */
  SagaRestartRequested: z.object({}),
  BookingCancelled: ids.extend({
    reason: z.string(),
    cancellationFee: z.int(),
    refundAmount: z.int(),
    currency: z.string(),
    originalPaymentId: z.string(),
  }),
};

export interface Booking extends z.output<typeof total> {
  readonly status: Status;
  readonly userId: string;
  readonly requestedAt: string;
  readonly correlationId: string;
  readonly items: readonly Item[];
  readonly traveller: string;
  readonly payment: z.output<typeof tender>;
  readonly failureReason?: FailureReason;
  readonly cancellationFee?: number;
}

const initial: Booking = {
  status: 'failed',
  userId: '',
  requestedAt: '',
  correlationId: '',
  items: [],
  totalAmount: 0,
  currency: '',
  traveller: '',
  payment: { method: 'wallet', accountId: '' },
};

export const evolve: Evolve<typeof events, Booking> = {
  BookingRequested: (_, { bookingId, items, ...requested }, { occurredAt, metadata }) => ({
    status: 'requested',
    requestedAt: occurredAt,
    correlationId: metadata.correlationId,
    items: items.map(({ dayPrices, ...item }) => item),
    ...requested,
  }),
  InventoryReserved: (state) => ({ ...state, status: 'inventoryReserved' }),
  PaymentStarted: (state) => ({ ...state, status: 'paymentProcessing' }),
  BookingConfirmed: (state) => ({ ...state, status: 'confirmed' }),
  CompensationStarted: (state, { reason }) => ({
    ...state,
    status: 'compensating',
    failureReason: reason,
  }),
  BookingFailed: (state) => ({ ...state, status: 'failed' }),
  SagaRestartRequested: (state) => state,
  BookingCancelled: (state, { cancellationFee }) => ({
    ...state,
    status: 'cancelled',
    cancellationFee,
  }),
};

/** The record of what happened to a booking. It alone decides between confirming and timing out. */
export const booking = aggregate('booking', {
  events,
  initial,
  evolve,
  needsPersonalData: (state) => !isSettled(state),
});

export const bookingSharing = sharing(booking, 'bookings/{id}');

export function isSettled({ status }: Booking): boolean {
  return status === 'confirmed' || status === 'failed' || status === 'cancelled';
}
