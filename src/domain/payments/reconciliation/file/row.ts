import { exponentOf } from '../../../shared/money.ts';
import { readAmount, type Decimals } from './amounts.ts';
import { readDay, type DateOrder } from './days.ts';
import type { Cells } from './table.ts';
import { badCell, Unreadable } from './unreadable.ts';

/** A transaction as the gateway reports it. The amount is in minor units, and never negative. */
export type Row = readonly [
  line: number,
  transactionId: string,
  reference: string,
  type: 'charge' | 'refund',
  amount: number,
  currency: string,
  day: string,
];

export function readCurrency(text: string): { currency: string; exponent: number } {
  const currency = text.toUpperCase();
  const exponent = exponentOf(currency);
  if (exponent === undefined) throw badCell('currency', text, 'is not an ISO 4217 code');
  return { currency, exponent };
}

export function rowOf(cells: Cells, decimals: Decimals, order: DateOrder | undefined): Row {
  const [line, transactionId, reference, typeText, amountText, currencyText, dateText] = cells;
  if (!transactionId && !reference) {
    throw new Unreadable('it has neither a transaction_id nor a reference');
  }
  const type = typeText.toLowerCase();
  if (type !== 'charge' && type !== 'refund') {
    throw badCell('type', typeText, 'is neither charge nor refund');
  }
  const unit = readCurrency(currencyText);
  const amount = readAmount(amountText, unit, decimals);
  if (type === 'charge' && amount < 0) {
    throw badCell('amount', amountText, 'is negative, which only that of a refund may be');
  }
  const day = readDay(dateText, order);
  return [line, transactionId, reference, type, Math.abs(amount), unit.currency, day];
}
