import { describe, expect, it, vi } from 'vitest';
import { cardPayments } from '../../src/domain/payments/card-payments.ts';
import {
  attemptCharge,
  doubtCharge,
  recordFailure,
  recordSuccess,
} from '../../src/domain/payments/charging.ts';
import { nextLookUpAt, outcomeOf } from '../../src/domain/payments/gateway-attempt.ts';
import { gateway, type LookUpOutcome } from '../../src/domain/payments/gateway.ts';
import { attemptRefund, settleRefund } from '../../src/domain/payments/refunds/refunding.ts';
import {
  at,
  attempted,
  byCard,
  byWallet,
  charged,
  event,
  paymentFailed,
  processed,
  refundStarted,
  sum,
} from './fixtures.ts';

const id = 'booking-1';
/** With the id of the event that asked for the charge, which no customer can choose. */
const reference = 'booking-1.event-1';
const deadlineMs = 60_000;
/** The deadline, a margin to leave in, and a margin for clocks. */
const finalMs = deadlineMs + 20_000;
const approved = { status: 'approved', transactionId: 'txn-1' } as const;
const declined = { status: 'declined', transactionId: 'txn-1' } as const;
const unknown = { status: 'unknown', cause: 'A timeout' } as const;
const absent = { status: 'absent' } as const;

interface Scene {
  readonly answers?: LookUpOutcome;
  readonly shows?: LookUpOutcome;
  readonly afterMs?: number;
  readonly runs?: number;
  readonly personal?: Record<string, string>;
}

/** Delivers the payment's last request, for a charge or for a refund. */
function deliver(payment: typeof byCard, scene: Scene = {}) {
  const { answers = approved, shows = absent, afterMs = 0, ...rest } = scene;
  const send = vi.fn<(request: object) => Promise<LookUpOutcome>>().mockResolvedValue(answers);
  const find = vi.fn<(reference: string) => Promise<LookUpOutcome>>().mockResolvedValue(shows);
  const fake = { deadlineMs, charge: send, refund: send, findCharge: find, findRefund: find };
  const delivery = payment.whenProcessed(cardPayments, {
    version: payment.events.findLastIndex(({ type }) => [...cardPayments.types].includes(type)) + 1,
    now: at + afterMs,
    provisions: [gateway.providedBy(fake)],
    personal: { 'token-1': 'tok_ok' },
    ...rest,
  });
  return { ...delivery, sent: send.mock.calls, sought: find.mock.calls };
}

const later = (afterMs: number) => ({ againAt: nextLookUpAt(at, deadlineMs, at + afterMs) });

describe('a charge', () => {
  const attempt = [attemptCharge, id, {}] as const;
  const success = [recordSuccess, id, { gatewayTxnId: 'txn-1' }] as const;
  const failure = (reason: string) => [recordFailure, id, { reason }] as const;
  const notShown = [doubtCharge, id, { cause: 'The gateway does not show it yet.' }] as const;

  it.each([
    [approved, success],
    [declined, failure('declined')],
    [absent, failure('notCharged')],
  ])('is recorded, sent once and settled when it is $status', async (answers, end) => {
    const { thenEffects, sent } = deliver(byCard, { answers, runs: 2 });
    await thenEffects(attempt, end);
    expect(sent).toEqual([[{ reference, amount: 300, currency: 'EUR', token: 'tok_ok' }]]);
  });

  it('whose reply is lost is settled by a later look-up', async () => {
    const { thenEffects, sought } = deliver(byCard, { answers: unknown, shows: approved, runs: 2 });
    await thenEffects(attempt, [doubtCharge, id, { cause: 'A timeout' }], later(0), success);
    expect(sought).toEqual([[reference]]);
  });

  it('that times out is unknown, not declined, and is never sent again', async () => {
    const { thenEffects, sent } = deliver(byCard, { answers: unknown, runs: 2 });
    await thenEffects(attempt, [doubtCharge, id, { cause: 'A timeout' }], later(0), later(0));
    expect(sent).toHaveLength(1);
  });

  it('that another sender recorded counts as not charged only after the deadline and margins', async () => {
    const early = deliver(attempted, { afterMs: finalMs });
    await early.thenEffects(attempt, notShown, later(finalMs));
    const late = deliver(attempted, { afterMs: finalMs + 1 });
    await late.thenEffects(attempt, failure('notCharged'));
    expect([...early.sent, ...late.sent]).toEqual([]);
  });

  it('stays unknown for as long as the look-up fails', () =>
    deliver(attempted, { shows: unknown, afterMs: 10 * finalMs }).thenEffects(
      attempt,
      [doubtCharge, id, { cause: 'A timeout' }],
      later(10 * finalMs),
    ));

  it('is still looked up after its booking has given up', () =>
    deliver(attempted.and(event('PaymentAbandoned', {})), { shows: approved }).thenEffects(
      attempt,
      success,
    ));

  it('is not sent once the payment is abandoned, or its token erased', async () => {
    const abandoned = deliver(byCard.and(paymentFailed('abandoned')));
    await abandoned.thenEffects(attempt);
    const erased = deliver(byCard, { personal: {} });
    await erased.thenEffects(attempt, notShown, later(0));
    expect([...abandoned.sent, ...erased.sent]).toEqual([]);
  });
});

describe('a refund to a card', () => {
  const refundId = 'cancellation';
  const refunding = charged.and(refundStarted(refundId, 270));
  const sentOnce = refunding.and(event('RefundAttempted', { refundId }));
  const attempt = (number: number) => [attemptRefund, id, { refundId, attempt: number }] as const;
  const settle = (isPaid: boolean) =>
    [settleRefund, id, { refundId, isPaid, gatewayTxnId: 'txn-1' }] as const;
  const request = {
    reference: `${reference}.cancellation`,
    transactionId: 'charge-1',
    amount: 270,
  };

  it('is recorded, then sent once against its charge', async () => {
    const { thenEffects, sent } = deliver(refunding, { runs: 2 });
    await thenEffects(attempt(1), settle(true));
    expect(sent).toEqual([[request]]);
  });

  it('raises the alarm when it is declined', () =>
    deliver(refunding, { answers: declined }).thenEffects(
      attempt(1),
      { alert: 'refund_declined' },
      settle(false),
    ));

  it('that times out is looked up later', async () => {
    const { thenEffects, sent } = deliver(refunding, { answers: unknown, runs: 2 });
    await thenEffects(attempt(1), later(0), later(0));
    expect(sent).toHaveLength(1);
  });

  it('is sent again only after the deadline and margins', async () => {
    const early = deliver(sentOnce, { afterMs: finalMs });
    await early.thenEffects(later(finalMs));
    expect(early.sent).toEqual([]);
    const late = deliver(sentOnce, { afterMs: finalMs + 1 });
    await late.thenEffects(attempt(2), settle(true));
    expect(late.sent).toEqual([[request]]);
  });

  it.each([
    [approved, settle(true)],
    [unknown, later(10 * finalMs)],
  ])('is not sent again, however late, when the look-up is $status', async (shows, effect) => {
    const { thenEffects, sent, sought } = deliver(sentOnce, { shows, afterMs: 10 * finalMs });
    await thenEffects(effect);
    expect({ sent, sought }).toEqual({ sent: [], sought: [[request.reference]] });
  });

  it('is not sent when it has failed, or when a wallet paid', async () => {
    await deliver(sentOnce.and(event('RefundFailed', { ...sum, refundId }))).thenEffects();
    await deliver(byWallet.and(processed(null), refundStarted(refundId, 270))).thenEffects();
  });
});

describe('an attempt', () => {
  it('is not sent by a handler that stalled after recording it', async () => {
    const send = vi.fn(async () => approved);
    const find = async () => absent;
    const outcome = await outcomeOf(
      { attemptedAt: 0, request: send, find },
      deadlineMs,
      () => 10_000,
    );
    expect(outcome.status).toBe('unknown');
    expect(send).not.toHaveBeenCalled();
  });

  it('is not called absent on a look-up that began before the deadline', async () => {
    let now = deadlineMs - 1;
    const find = async () => ((now = 10 * finalMs), absent);
    expect((await outcomeOf({ attemptedAt: 0, find }, deadlineMs, () => now)).status).toBe(
      'unknown',
    );
  });

  it('is looked up ever less often, but at least once in each deadline', () => {
    const waits = [0, 1000, 8000, 3_600_000].map((now) => nextLookUpAt(0, deadlineMs, now) - now);
    expect(waits).toEqual([250, 1000, 8000, 30_000]);
  });
});
