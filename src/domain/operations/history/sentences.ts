import type { z } from 'zod';
import type { Recorded } from '../../../kernel/index.ts';
import type { account } from '../../accounts/published.ts';
import type { payment } from '../../payments/published.ts';
import { decimalOf } from '../../shared/money.ts';
import type { booking, inventory } from '../../travel/published.ts';
import type { deadLetter } from '../dead-letters/dead-letter.ts';

type Events = typeof booking.events &
  typeof payment.events &
  typeof inventory.events &
  typeof account.events &
  typeof deadLetter.events;

/** `cash` words an amount in the booking's currency. */
type Sentence<Data> = (data: Data, cash: (amount: number) => string) => string;

const failures = {
  soldOut: 'it was sold out',
  paymentDeclined: 'the card was declined',
  declined: 'the card was declined',
  insufficientFunds: 'the wallet did not cover it',
  timeout: 'it did not finish in time',
  notCharged: 'nothing reached the gateway in time',
  abandoned: 'the booking had given up',
};

const counted = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? '' : 's'}`;

/** `bookingConfirmed` becomes `booking confirmed`. */
const inWords = (name: string): string => name.replace(/\B[A-Z]/g, ' $&').toLowerCase();

const facts: { [Type in keyof Events]?: Sentence<z.output<Events[Type]>> } = {
  BookingRequested: ({ items, totalAmount, payment }, cash) =>
    `The traveller asked for ${counted(items.length, 'item')}, at ${cash(totalAmount)}, to be paid by ${payment.method}.`,
  InventoryReserved: () => 'Everything on the itinerary was held.',
  PaymentStarted: () => 'The booking asked for its payment.',
  BookingConfirmed: () => 'The booking was confirmed.',
  CompensationStarted: ({ reason }) => `The booking began to be undone: ${failures[reason]}.`,
  BookingFailed: ({ reason }) => `The booking failed: ${failures[reason]}.`,
  BookingCancelled: ({ cancellationFee, refundAmount }, cash) =>
    `The booking was cancelled, with a fee of ${cash(cancellationFee)} and a refund of ${cash(refundAmount)}.`,
  SagaRestartRequested: () => 'The booking was given a new saga.',

  AllocationDone: ({ offerId, nights }) =>
    `Stock of "${offerId}" was held for ${counted(nights.length, 'day')}.`,
  AllocationFailed: () => 'There was too little stock to hold.',
  AllocationReleased: ({ offerId, nights }) =>
    nights.length === 0
      ? `No stock of "${offerId}" was left to release.`
      : `Stock of "${offerId}" was released for ${counted(nights.length, 'day')}.`,

  WalletPaymentRequested: ({ amount, accountId }, cash) =>
    `${cash(amount)} was asked of the wallet "${accountId}".`,
  CardPaymentRequested: ({ amount }, cash) => `${cash(amount)} was asked of the card.`,
  ChargeAttempted: () => 'The one attempt to charge the card began.',
  ChargeOutcomeUnknown: ({ cause }) => `The gateway gave no clear answer. ${cause}`,
  ChargeQuestioned: () => 'A settlement file cast doubt on the charge.',
  DuplicateChargeFound: () => 'The gateway was found to have charged the card again.',
  PaymentProcessed: ({ amount }, cash) => `${cash(amount)} was paid.`,
  PaymentFailed: ({ reason }) => `The payment failed: ${failures[reason]}.`,
  PaymentAbandoned: () => 'The payment was called off. Any money taken goes back.',
  RefundInitiated: ({ amount, reason }, cash) => `A refund of ${cash(amount)} began (${reason}).`,
  RefundAttempted: () => 'An attempt to refund the card began.',
  RefundCompleted: ({ amount }, cash) => `${cash(amount)} was refunded.`,
  RefundFailed: ({ amount }, cash) => `A refund of ${cash(amount)} failed.`,
  FailedRefundResolved: ({ resolution }) => `The failed refund was ${inWords(resolution)}.`,
  PaymentDebited: ({ amount }, cash) => `${cash(amount)} left the wallet.`,
  RefundCredited: ({ amount }, cash) => `${cash(amount)} came back to the wallet.`,

  MessageParked: ({ consumer, messageType = 'a message', error }) =>
    `"${consumer}" failed on ${messageType}, which was parked. ${error}`,
  MessageHeld: ({ consumer, messageType = 'a message' }) =>
    `"${consumer}" was paused, and held ${messageType}.`,
  MessageReplayed: ({ consumer }) => `The message was given to "${consumer}" again.`,
  MessageHandled: () => 'The replayed message was handled.',
  MessageDiscarded: () => 'The parked message was discarded.',
};

function notified(
  outcome: string,
): Sentence<{ template: string; channel: string; cause?: string }> {
  return ({ template, channel, cause = '' }) =>
    `The "${inWords(template)}" ${channel} ${outcome}. ${cause}`.trimEnd();
}

const sentences = new Map<string, Sentence<never>>(
  Object.entries({
    ...facts,
    NotificationQueued: notified('was queued'),
    NotificationAttempted: notified('was being sent'),
    NotificationAttemptFailed: notified('could not be sent yet'),
    NotificationRefused: notified('was refused'),
    NotificationSent: notified('was sent'),
    NotificationFailed: notified('could not be sent'),
    NotificationSkipped: notified('was not sent'),
    AccessGranted: ({ sub }: { sub: string }) => `The booking was shared with ${sub}.`,
    AccessRevoked: ({ sub }: { sub: string }) => `The booking is no longer shared with ${sub}.`,
    CommandRefused: ({ command, detail }: { command: string; detail: string }) =>
      `The command ${command} was refused. ${detail}`,
  }),
);

/** An event of a booking's timeline, in plain words. */
export function sentenceFor({ type, data, metadata }: Recorded, currency: string): string {
  const cash = (amount: number): string => `${decimalOf({ amount, currency })} ${currency}`;
  const said = sentences.get(type)?.(data as never, cash) ?? `Recorded: ${inWords(type)}.`;
  const { staffAction, actor } = metadata;
  if (!staffAction) return said;
  const why = staffAction.reason === undefined ? '.' : `: ${staffAction.reason}`;
  return `${said} By ${actor.replace(/^person:/, '')}, of staff${why}`;
}
