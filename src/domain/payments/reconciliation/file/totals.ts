import { decimalOf } from '../../../shared/money.ts';
import { readAmount, type Decimals } from './amounts.ts';
import { readCurrency, type Row } from './row.ts';
import type { Cells } from './table.ts';
import { badCell, Unreadable } from './unreadable.ts';

const label = /^(?:grand |net )?(?:totals?|sum|net)\b/i;

export function isTotal([, ...cells]: Cells): boolean {
  return !/^(?:charge|refund)$/i.test(cells[2]) && cells.some((cell) => label.test(cell));
}

/** Holds a row of totals to the rows above it, which shows up a file that has lost some. */
export class Totals {
  readonly #sums = new Map<string, Record<Row[3], number>>();

  count(row: Row): Row {
    const [, , , type, amount, currency] = row;
    const sums = this.#sums.get(currency) ?? { charge: 0, refund: 0 };
    sums[type] += amount;
    this.#sums.set(currency, sums);
    return row;
  }

  /** A total may take the refunds off, or be the plain sum of a column where they have no sign. */
  check([, , , , text, code]: Cells, decimals: Decimals): void {
    if (text === '' || label.test(text)) return;
    const [only = '', another] = this.#sums.keys();
    const isNamed = code !== '' && !label.test(code);
    if (another && !isNamed) throw new Unreadable('a total needs a currency, as there are several');
    const unit = readCurrency(isNamed ? code : only);
    const { charge = 0, refund = 0 } = this.#sums.get(unit.currency) ?? {};
    if ([charge - refund, charge + refund].includes(readAmount(text, unit, decimals))) return;
    const net = decimalOf({ amount: charge - refund, currency: unit.currency });
    throw badCell('total', text, `is not that of the rows above, which come to ${net}`);
  }
}
