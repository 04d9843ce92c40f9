import { z } from 'zod';
import { money } from '../../shared/money.ts';
import { paymentIdIn } from '../reference.ts';
import type { Coverage } from './coverage.ts';
import type { Row } from './file/row.ts';
import type { Transaction } from './transactions.ts';

export const difference = z.object({
  kind: z.enum(['onlyOurs', 'onlyTheirs', 'amount', 'currency', 'duplicate']),
  line: z.int().optional().describe('In the file, counted from 1'),
  reference: z.string(),
  type: z.enum(['charge', 'refund']),
  transactionId: z.string(),
  paymentId: z.string().optional(),
  ours: money.optional(),
  theirs: money.optional(),
});
export type Break = z.output<typeof difference>;

export interface Comparison {
  matched: number;
  readonly breaks: Break[];
  /** References of ours that the file lacks, and that may belong to the day before or after. */
  readonly undecided: string[];
}

/** Rows are compared in groups: those of one payment, or else those of one transaction. */
export function groupOf([, transactionId, reference]: Row): string {
  return (paymentIdIn(reference) ?? (transactionId || reference)).toLowerCase();
}

const isSame = (ours: string | null, theirs: string): boolean =>
  ours?.toLowerCase() === theirs.toLowerCase();

function theirBreak(kind: Break['kind'], row: Row, ours?: Transaction): Break {
  const [line, transactionId, reference, type, amount, currency] = row;
  const theirs = { amount, currency };
  return { kind, line, reference, type, transactionId, ...(ours && ourSide(ours)), theirs };
}

function ourSide({ paymentId, amount, currency }: Transaction): Pick<Break, 'paymentId' | 'ours'> {
  return { paymentId, ours: { amount, currency } };
}

/** Compares one group's rows, in the file's order, with that group's transactions. */
export function compare(
  rows: readonly Row[],
  transactions: readonly Transaction[],
  coverage: Coverage,
): Comparison {
  const result: Comparison = { matched: 0, breaks: [], undecided: [] };
  const unpaired = new Set(transactions);
  const candidatesFor = ([, , , type, , , day]: Row): Transaction[] =>
    transactions.filter((ours) => ours.type === type && coverage.isNear(day, ours.made));

  function pair(row: Row, ours: Transaction): void {
    const [, , , , amount, currency] = row;
    if (!unpaired.delete(ours)) result.breaks.push(theirBreak('duplicate', row, ours));
    else if (currency !== ours.currency) result.breaks.push(theirBreak('currency', row, ours));
    else if (amount !== ours.amount) result.breaks.push(theirBreak('amount', row, ours));
    else result.matched++;
  }

  // By id first, so that a second charge under a reference cannot take the place of the first.
  const withUnknownIds = rows.filter((row) => {
    const ours = candidatesFor(row).find(({ transactionId }) => isSame(transactionId, row[1]));
    if (ours) pair(row, ours);
    return !ours;
  });
  const seen = new Set<string>();
  for (const row of withUnknownIds) {
    const [, transactionId, reference, type] = row;
    const named = candidatesFor(row).filter((ours) => isSame(ours.reference, reference));
    const ours = named.find((one) => unpaired.has(one)) ?? named[0];
    const identity = `${type} ${transactionId || reference}`.toLowerCase();
    if (seen.has(identity)) result.breaks.push(theirBreak('duplicate', row, ours));
    else if (ours) pair(row, ours);
    else result.breaks.push(theirBreak('onlyTheirs', row));
    seen.add(identity);
  }

  for (const ours of unpaired) {
    const { reference, type, transactionId, made } = ours;
    const expected = coverage.expects(made);
    if (expected === 'perhaps') result.undecided.push(reference);
    if (expected === 'yes' && transactionId !== null) {
      result.breaks.push({ kind: 'onlyOurs', reference, type, transactionId, ...ourSide(ours) });
    }
  }
  return result;
}
