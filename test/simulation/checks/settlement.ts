import { equal, ok } from 'node:assert/strict';
import { isPoison, type Letter } from '../workload/operations.ts';
import type { Fact } from './history.ts';
import type { Model } from './model.ts';

/** For each category: a stream that has begun something must have gone on to one of its ends. */
const endings: [category: string, begun: RegExp, ended: RegExp][] = [
  ['booking', /^BookingRequested$/, /^Booking(Confirmed|Failed)$/],
  ['transfer', /^TransferRequested$/, /^Transfer(Completed|Failed)$/],
  ['payment', /PaymentRequested$/, /^Payment(Processed|Failed)$/],
  ['registration', /^RegistrationRequested$/, /^Attendee|^RegistrationRefused$/],
  ['engagement', /^EngagementRequested$/, /^Engagement(Scheduled|Refused)$/],
  ['notification', /^Notification(Attempted|Queued)$/, /^Notification(Sent|Failed|Skipped)$/],
  ['erasure', /^ErasureRequested$/, /^PersonErased$/],
  ['dead-letter', /^Message(Held|Replayed)$/, /^Message(Handled|Parked|Discarded)$/],
  ['triage-run', /^RunRequested$/, /^Run(Finished|Stopped)$/],
];

/**
 * A known limit. An SMS or push that a crash cut short is never taken up again, and so has no line
 * in the delivery log, if its phone number or its last browser has gone by then.
 */
function hasLostItsAddress([{ type, data }, next]: [Fact, ...Fact[]], { history }: Model): boolean {
  if (type !== 'NotificationAttempted' || data.channel === 'email' || next) return false;
  const losses = history.ofType('ErasureRequested', 'PushSubscriptionRemoved');
  return losses.some(({ metadata }) => metadata.acl?.owner === data.userId);
}

/** Every booking has settled, and so has all other work that was begun. */
export async function settlement(model: Model) {
  const { history, listed, shown, done, world } = model;
  for (const [name, facts] of history.streams) {
    if (hasLostItsAddress(facts as [Fact], model)) continue;
    const [, begun, ended] = endings.find(([category]) => name.startsWith(`${category}:`)) ?? [];
    const types = facts.map(({ type }) => type);
    const last = (pattern?: RegExp) => types.findLastIndex((type) => pattern?.test(type));
    ok(last(begun) <= last(ended), `${name} has not settled: ${types.join(', ')}`);
    const ends = types.filter((type) =>
      /^(Booking|Transfer)(Confirmed|Completed|Failed)$/.test(type),
    );
    ok(ends.length <= 1, `${name} ended twice: ${ends.join(', ')}`);
  }
  type Refund = { refundId: string };
  const ends = history.ofType<Refund>('RefundCompleted', 'RefundFailed');
  for (const { aggregateId: id, data } of history.ofType<Refund>('RefundInitiated')) {
    const hasEnded = ends.some(
      (end) => end.aggregateId === id && end.data.refundId === data.refundId,
    );
    ok(hasEnded, `The refund "${data.refundId}" of ${id} has not settled`);
  }
  const jobs = [
    ...done('RepublicationRequested').map(({ streamId }) => `ops/republications/${streamId}`),
    ...history
      .ofType('SettlementFileReceived')
      .map(({ aggregateId }) => `reconciliations/${aggregateId}`),
  ];
  for (const path of jobs) {
    equal((await shown<{ status: string }>(path)).status, 'done', `${path} has not ended`);
  }
  const letter = (await listed<Letter>('ops/dead-letters')).find((letter) => !isPoison(letter));
  ok(!letter, `A message is still parked: ${JSON.stringify(letter)}`);
  for (const [name, { entries }] of world.bus.inboxes) equal(entries.length, 0, `${name} is stuck`);
}
