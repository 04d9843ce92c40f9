import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { creditRefund, debitPayment } from '../../src/domain/accounts/account.ts';
import {
  abandonPayment,
  attemptCharge,
  doubtCharge,
  recordFailure,
  recordSuccess,
  takePayment,
} from '../../src/domain/payments/charging.ts';
import { isKept } from '../../src/domain/payments/payment.ts';
import {
  attemptRefund,
  refundCancellation,
  settleRefund,
} from '../../src/domain/payments/refunds/refunding.ts';
import { refundPayment, resolveRefund } from '../../src/domain/payments/refunds/staff-refunds.ts';
import { walletPayments } from '../../src/domain/payments/wallet-payments.ts';
import type { Command } from '../../src/kernel/slices/command.ts';
import {
  asService,
  attempted,
  byCard,
  byWallet,
  charged,
  due,
  eur,
  event,
  fromWallet,
  noPayment,
  paymentFailed,
  processed,
  refundStarted,
  seeded,
  sum,
  wallet,
} from './fixtures.ts';

const withCard = { ...due, tender: { method: 'card', token: 'token-1' } } as const;
const success = { gatewayTxnId: 'charge-1' };
const abandoned = event('PaymentAbandoned', {});
const reversal = refundStarted('reversal', 300);

describe('a payment', () => {
  it('is asked of a wallet or a card, once for a booking', async () => {
    const withWallet = { ...due, tender: fromWallet };
    await noPayment.when(takePayment, withWallet, asService).thenEvents(...byWallet.events);
    await noPayment.when(takePayment, withCard, asService).thenEvents(...byCard.events);
    await byWallet.when(takePayment, withCard, asService).thenRefused('id_taken');
  });

  it('of nothing succeeds at once, and has nothing to reverse', async () => {
    const free = await noPayment.after(takePayment, { ...withCard, total: eur(0) }, asService);
    expect(free.events).toMatchObject([{ type: 'PaymentProcessed', data: { amount: 0 } }]);
    await free.when(abandonPayment, { ...due, total: eur(0) }, asService).thenEvents(abandoned);
  });

  it('that has succeeded is not undone by a late doubt or failure', async () => {
    await charged.when(doubtCharge, { cause: 'A timeout' }, asService).thenNothing();
    await charged.when(recordFailure, { reason: 'notCharged' }, asService).thenNothing();
  });
});

describe('abandoning a payment', () => {
  it('before it is asked for blocks it', async () => {
    const blocked = await noPayment.after(abandonPayment, due, asService);
    expect(blocked.events).toEqual([abandoned, paymentFailed('abandoned')]);
    await blocked.when(takePayment, withCard, asService).thenRefused('id_taken');
  });

  it('before the card is charged keeps it from being charged', async () => {
    const stopped = await byCard.after(abandonPayment, due, asService);
    expect(stopped.events.slice(1)).toEqual([abandoned, paymentFailed('abandoned')]);
    await stopped.when(attemptCharge, {}, asService).thenNothing();
  });

  it.each([
    ['card', attempted],
    ['wallet', byWallet],
  ])(
    'while a %s may be paying leaves it open, and reverses a late success once',
    async (_, open) => {
      await open.when(abandonPayment, due, asService).thenEvents(abandoned);
      const late = [processed('charge-1'), reversal];
      await open
        .and(abandoned)
        .when(recordSuccess, success, asService)
        .thenEvents(...late);
      await open
        .and(abandoned, ...late)
        .when(recordSuccess, success, asService)
        .thenNothing();
    },
  );

  it('after the charge reverses it once', async () => {
    await charged.when(abandonPayment, due, asService).thenEvents(abandoned, reversal);
    await charged.and(abandoned, reversal).when(abandonPayment, due, asService).thenNothing();
  });

  it('after a decline does nothing', () =>
    attempted.and(paymentFailed('declined')).when(abandonPayment, due, asService).thenNothing());

  it('leaves at most one charge, and one reversal if it is unwanted, in any order', async () => {
    const command = fc.constantFrom<[Command, object]>(
      [attemptCharge, {}],
      [doubtCharge, { cause: 'A timeout' }],
      [recordSuccess, success],
      [recordFailure, { reason: 'notCharged' }],
      [abandonPayment, due],
    );
    const property = fc.asyncProperty(fc.array(command, { minLength: 3 }), async (commands) => {
      let payment = byCard;
      for (const [next, input] of commands) payment = await payment.after(next, input, asService);
      const count = (type: string) => payment.events.filter((one) => one.type === type).length;
      const isUnwanted = count('PaymentAbandoned') + count('PaymentFailed') > 0;
      const isCharged = commands.some(([sent]) => sent === recordSuccess);
      expect(count('ChargeAttempted')).toBeLessThanOrEqual(1);
      expect(count('PaymentProcessed')).toBe(isCharged ? 1 : 0);
      expect(payment.state.refunds).toMatchObject(isCharged && isUnwanted ? [{ amount: 300 }] : []);
    });
    await fc.assert(property, { ...seeded, numRuns: 200 });
  });
});

describe('a refund', () => {
  const refundId = 'cancellation';
  const refunding = charged.and(refundStarted(refundId, 270));

  it('never exceeds the charge, counting refunds that are pending', async () => {
    const asking = (payment: typeof charged, amount: number) =>
      payment.when(refundCancellation, { amount }, asService);
    await asking(charged, 300).thenEvents(refundStarted(refundId, 300));
    await asking(charged, 301).thenEvents(refundStarted(refundId, 300));
    await asking(attempted, 1).thenNothing();
    await asking(charged.and(abandoned, reversal), 1).thenNothing();
    await asking(refunding, 270).thenNothing();
  });

  it('gives each attempt to one sender', async () => {
    const once = await refunding.after(attemptRefund, { refundId, attempt: 1 }, asService);
    await once
      .when(attemptRefund, { refundId, attempt: 1 }, asService)
      .thenRefused('already_attempted');
    await once
      .when(attemptRefund, { refundId, attempt: 2 }, asService)
      .thenEvents(event('RefundAttempted', { refundId }));
  });

  it.each([
    [
      true,
      event('RefundCompleted', {
        ...sum,
        amount: 270,
        refundId,
        gatewayTxnId: 'refund-1',
        reason: refundId,
      }),
    ],
    [false, event('RefundFailed', { ...sum, amount: 270, refundId })],
  ])('is settled once (paid: %s)', async (isPaid, end) => {
    const settling = { refundId, isPaid, gatewayTxnId: 'refund-1' };
    await refunding.when(settleRefund, settling, asService).thenEvents(end);
    const settled = refunding.and(end);
    await settled.when(settleRefund, { ...settling, isPaid: !isPaid }, asService).thenNothing();
    await settled
      .when(attemptRefund, { refundId, attempt: 1 }, asService)
      .thenRefused('already_attempted');
  });
});

describe('a charge that the gateway made twice', () => {
  const twice = { gatewayTxnId: 'charge-1', duplicates: ['charge-2'] };

  it('is given back once, whichever of the two a look-up names first', async () => {
    const found = await attempted.after(recordSuccess, twice, asService);
    expect(found.state.refunds).toMatchObject([{ amount: 300, duplicateTxnId: 'charge-2' }]);
    const reordered = { gatewayTxnId: 'charge-2', duplicates: ['charge-1'] };
    await found.when(recordSuccess, reordered, asService).thenNothing();
  });

  it('takes nothing from what a cancellation or a reversal gives back', async () => {
    const found = await charged.after(recordSuccess, twice, asService);
    expect(isKept(found.state)).toBe(true);
    await found
      .when(refundCancellation, { amount: 300 }, asService)
      .thenEvents(refundStarted('cancellation', 300));
    const late = await attempted.and(abandoned).after(recordSuccess, twice, asService);
    expect(late.state.refunds).toMatchObject([{ amount: 300 }, { amount: 300 }]);
    expect(isKept(late.state)).toBe(false);
  });
});

describe('a refund by staff', () => {
  const reason = 'Goodwill';
  const goodwill = (amount: number) => charged.after(refundPayment, { amount, reason }, asService);
  const decline = { refundId: 'refund-1', isPaid: false, gatewayTxnId: 'declined-1' };
  const declined = async () => (await goodwill(200)).after(settleRefund, decline, asService);
  const by = (resolution: 'retried' | 'paidOtherwise' | 'dismissed', refundId = 'refund-1') =>
    [resolveRefund, { refundId, resolution, reason }, asService] as const;

  it('needs a charge, and room in it', async () => {
    const more = [refundPayment, { amount: 101, reason }, asService] as const;
    await attempted.when(...more).thenRefused('not_charged');
    await (await goodwill(200)).when(...more).thenRefused('exceeds_charge');
  });

  it.each([
    [90, 150],
    [200, 100],
  ])('of %i leaves %i for a cancellation that owes 150', async (given, left) => {
    await (
      await goodwill(given)
    )
      .when(refundCancellation, { amount: 150 }, asService)
      .thenEvents(refundStarted('cancellation', left));
  });

  it('leaves the rest for a reversal', async () => {
    await (
      await goodwill(90)
    )
      .when(abandonPayment, due, asService)
      .thenEvents(abandoned, refundStarted('reversal', 210));
  });

  it.each([
    ['retried', [{ status: 'failed' }, { refundId: 'refund-2', amount: 200, status: 'pending' }]],
    ['paidOtherwise', [{ status: 'done', gatewayTxnId: null }]],
    ['dismissed', [{ status: 'failed' }]],
  ] as const)('that was declined can be %s, once', async (resolution, refunds) => {
    const resolved = await (await declined()).after(...by(resolution));
    expect(resolved.state.refunds).toMatchObject(refunds);
    await resolved.when(...by('retried')).thenRefused('not_failed');
    await resolved.when(...by('retried', 'refund-9')).thenRefused('not_found');
  });

  it('never brings done and pending refunds past the charge, in any order', async () => {
    const amount = fc.integer({ min: 1, max: 300 });
    const refundId = fc.constantFrom('refund-1', 'refund-2', 'cancellation', 'reversal');
    const resolution = fc.constantFrom('retried', 'paidOtherwise');
    const step = (command: Command, input: object) =>
      fc.tuple(fc.constant(command), fc.record(input));
    const command = fc.oneof(
      step(refundPayment, { amount, reason: fc.constant(reason) }),
      step(refundCancellation, { amount }),
      step(settleRefund, { refundId, isPaid: fc.boolean(), gatewayTxnId: fc.constant(null) }),
      step(resolveRefund, { refundId, resolution, reason: fc.constant(reason) }),
      fc.constant<[Command, object]>([abandonPayment, due]),
    );
    const commands = fc.array(command, { minLength: 12, maxLength: 20 });
    const property = fc.asyncProperty(commands, async (steps) => {
      let payment = charged;
      for (const [next, input] of steps) payment = await payment.after(next, input, asService);
      const standing = payment.state.refunds.filter(({ status }) => status !== 'failed');
      expect(standing.reduce((total, one) => total + one.amount, 0)).toBeLessThanOrEqual(300);
    });
    await fc.assert(property, { ...seeded, numRuns: 150 });
  });
});

describe('a payment by wallet', () => {
  const debit = [debitPayment, 'wallet-1', { amount: 300, paymentId: 'booking-1' }] as const;

  it('is debited once, though the wallet would now refuse', () =>
    byWallet
      .whenProcessed(walletPayments, { beside: [wallet(300)], runs: 2 })
      .thenEffects(debit, [recordSuccess, 'booking-1', { gatewayTxnId: null }]));

  it('fails when the wallet is short', () =>
    byWallet
      .whenProcessed(walletPayments, { beside: [wallet(299)] })
      .thenEffects(debit, [recordFailure, 'booking-1', { reason: 'insufficientFunds' }]));

  it('is refunded to its wallet once', () =>
    byWallet
      .and(processed(null), reversal)
      .whenProcessed(walletPayments, { beside: [wallet(0)], runs: 2 })
      .thenEffects(
        [creditRefund, 'wallet-1', debit[2]],
        [settleRefund, 'booking-1', { refundId: 'reversal', isPaid: true, gatewayTxnId: null }],
      ));

  it('shows a refund as failed when the wallet refuses it', () =>
    byWallet
      .and(processed(null), reversal)
      .whenProcessed(walletPayments, { beside: [wallet(Number.MAX_SAFE_INTEGER)] })
      .thenEffects([creditRefund, 'wallet-1', debit[2]], { alert: 'refund_declined' }, [
        settleRefund,
        'booking-1',
        { refundId: 'reversal', isPaid: false, gatewayTxnId: null },
      ]));

  it('is the only kind that is refunded to a wallet', () =>
    charged.and(reversal).whenProcessed(walletPayments).thenEffects());
});
