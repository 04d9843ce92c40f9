import { z } from 'zod';
import { aggregate, refuse, sharing } from '../../kernel/index.ts';
import { currency, positiveAmount } from '../shared/money.ts';

const movement = z.object({ amount: z.int() });
const transferLeg = movement.extend({ transferId: z.string() });

export const account = aggregate('account', {
  events: {
    AccountOpened: z.object({ currency: z.string(), overdraftLimit: z.int() }),
    MoneyDeposited: movement,
    MoneyWithdrawn: movement,
    PaymentDebited: movement.extend({ paymentId: z.string() }),
    RefundCredited: movement.extend({ paymentId: z.string() }),
    TransferDebited: transferLeg,
    TransferCredited: transferLeg,
    /** The receiver has the money, so it will not come back. */
    TransferCleared: transferLeg,
    TransferReturned: transferLeg,
  },
  initial: { currency: '', overdraftLimit: 0, balance: 0, inTransit: 0 },
  evolve: {
    AccountOpened: (state, terms) => ({ ...state, ...terms }),
    MoneyDeposited: (state, { amount }) => ({ ...state, balance: state.balance + amount }),
    MoneyWithdrawn: (state, { amount }) => ({ ...state, balance: state.balance - amount }),
    PaymentDebited: (state, { amount }) => ({ ...state, balance: state.balance - amount }),
    RefundCredited: (state, { amount }) => ({ ...state, balance: state.balance + amount }),
    TransferDebited: (state, { amount }) => ({
      ...state,
      balance: state.balance - amount,
      inTransit: state.inTransit + amount,
    }),
    TransferCredited: (state, { amount }) => ({ ...state, balance: state.balance + amount }),
    TransferCleared: (state, { amount }) => ({ ...state, inTransit: state.inTransit - amount }),
    TransferReturned: (state, { amount }) => ({
      ...state,
      balance: state.balance + amount,
      inTransit: state.inTransit - amount,
    }),
  },
});

type Account = typeof account.initial;

export const covers = (state: Account, amount: number): boolean =>
  amount <= state.balance + state.overdraftLimit;
/** Money in transit keeps its room, so that it can always come back. */
export const hasRoomFor = (state: Account, amount: number): boolean =>
  Number.isSafeInteger(state.balance + state.inTransit + amount);

export const insufficientFunds = {
  insufficient_funds: 'The balance and overdraft do not cover this.',
};
export const unsafeBalance = { unsafe_balance: 'The balance would be too large to count exactly.' };
const newBalance = z.object({ balance: z.int() });

export const openAccount = account.command('open', {
  route: 'POST accounts',
  summary: 'Open a wallet',
  access: 'signedIn',
  input: z.strictObject({
    currency,
    ownerId: z.string().min(1).max(1024).optional(),
    overdraftLimit: z.int().nonnegative().optional(),
  }),
  staffOnly: ['ownerId', 'overdraftLimit'],
  creates: 'always',
  owner: ({ ownerId }, caller) => ownerId ?? caller.sub,
  decide: (_, { currency, overdraftLimit = 0 }) => [
    { type: 'AccountOpened', data: { currency, overdraftLimit } },
  ],
});

export const deposit = account.command('deposit', {
  route: 'POST accounts/{id}/deposits',
  summary: 'Put money into a wallet',
  access: 'staff',
  input: z.strictObject({ amount: positiveAmount }),
  refusals: unsafeBalance,
  answer: newBalance,
  decide: (state, data) =>
    hasRoomFor(state, data.amount) ? [{ type: 'MoneyDeposited', data }] : refuse('unsafe_balance'),
});

export const withdraw = account.command('withdraw', {
  route: 'POST accounts/{id}/withdrawals',
  summary: 'Take money out of a wallet',
  access: 'owner',
  input: z.strictObject({ amount: positiveAmount }),
  refusals: insufficientFunds,
  answer: newBalance,
  decide: (state, data) =>
    covers(state, data.amount) ? [{ type: 'MoneyWithdrawn', data }] : refuse('insufficient_funds'),
});

export const debitPayment = account.command('debitPayment', {
  input: z.strictObject({ amount: positiveAmount, paymentId: z.string() }),
  refusals: insufficientFunds,
  decide: (state, data) =>
    covers(state, data.amount) ? [{ type: 'PaymentDebited', data }] : refuse('insufficient_funds'),
});

export const creditRefund = account.command('creditRefund', {
  input: z.strictObject({ amount: positiveAmount, paymentId: z.string() }),
  refusals: unsafeBalance,
  decide: (state, data) =>
    hasRoomFor(state, data.amount) ? [{ type: 'RefundCredited', data }] : refuse('unsafe_balance'),
});

export const accountSharing = sharing(account, 'accounts/{id}');
