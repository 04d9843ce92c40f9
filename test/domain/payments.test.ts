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
import {
  attemptRefund,
  refundCancellation,
  settleRefund,
} from '../../src/domain/payments/refunding.ts';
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

  it('is the only kind that is refunded to a wallet', () =>
    charged.and(reversal).whenProcessed(walletPayments).thenEffects());
});
