import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { sum } from '../support/numbers.ts';
import { untilIdle, type Waybill } from '../support/waybill.ts';
import type { Check } from './checks.ts';

type Column = 'transaction_id' | 'reference' | 'type' | 'amount' | 'currency' | 'date';
/** A row of the gateway's settlement file. */
export type Transaction = Readonly<Record<Column, string>>;

export interface Break {
  readonly kind: string;
  readonly line?: number;
  readonly reference: string;
}

interface Reconciliation {
  readonly status: string;
  readonly matched: number;
  readonly breaks: readonly Break[];
}

const pollMs = 100;
const mostPolls = 1200;

export const transactionsIn = (file: string) => parse<Transaction>(file, { columns: true });

/** The replay trades in euros, which have two decimals. */
export const centsKept = (transactions: readonly Transaction[]): number =>
  sum(
    transactions.map(
      ({ type, amount }) => Number(amount.replace('.', '')) * (type === 'refund' ? -1 : 1),
    ),
  );

/** The file with a fault of each kind, and the breaks that they must cause. It takes four rows. */
export function withFaults(transactions: readonly Transaction[]) {
  const [repeated, wrongAmount, wrongCurrency, dropped, ...rest] = transactions;
  if (!repeated || !wrongAmount || !wrongCurrency || !dropped) return undefined;
  const faults: [kind: string, row: Transaction][] = [
    ['amount', { ...wrongAmount, amount: `1${wrongAmount.amount}` }],
    ['currency', { ...wrongCurrency, currency: 'USD' }],
    ['duplicate', repeated],
    ['onlyTheirs', { ...dropped, transaction_id: 'txn_unknown', reference: 'unknown' }],
  ];
  const sound = [repeated, ...rest];
  // The header is line 1.
  const firstLine = sound.length + 2;
  const planted: Break[] = [
    ...faults.map(([kind, { reference }], index) => ({ kind, line: firstLine + index, reference })),
    { kind: 'onlyOurs', reference: dropped.reference },
  ];
  return {
    file: stringify([...sound, ...faults.map(([, row]) => row)], { header: true }),
    planted,
  };
}

export function faultChecks(planted: readonly Break[], found: readonly Break[]): Check[] {
  const timesFound = ({ kind, line, reference }: Break) =>
    found.filter((one) => one.kind === kind && one.line === line && one.reference === reference)
      .length;
  return [
    ...planted.map((fault): Check => [`Planted: ${fault.kind}`, 1, timesFound(fault)]),
    ['Breaks that were not planted', 0, found.length - sum(planted.map(timesFound))],
  ];
}

async function reconcile(waybill: Waybill, file: string): Promise<Reconciliation> {
  const { id } = await waybill.staff.upload<{ id: string }>('/reconciliations', file);
  await untilIdle(waybill);
  for (let poll = 0; poll < mostPolls; poll++) {
    const result = await waybill.staff.get<Reconciliation>(`/reconciliations/${id}`);
    if (result.status === 'done') return result;
    await sleep(pollMs);
  }
  throw new Error(`Reconciliation ${id} did not finish`);
}

/** Reconciles the file as it is, and then with faults. `expectedRows` is counted from the stays. */
export async function settlementChecks(
  waybill: Waybill,
  file: string,
  expectedRows: number,
): Promise<Check[]> {
  const transactions = transactionsIn(file);
  const checks: Check[] = [['Charges and refunds in the file', expectedRows, transactions.length]];
  if (transactions.length === 0) return checks;
  const { matched, breaks } = await reconcile(waybill, file);
  checks.push(['Matched', expectedRows, matched], ['Breaks', 0, breaks.length]);

  const faulty = withFaults(transactions);
  if (!faulty) return checks;
  return [
    ...checks,
    ...faultChecks(faulty.planted, (await reconcile(waybill, faulty.file)).breaks),
  ];
}
