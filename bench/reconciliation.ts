import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { decimalOf } from '../src/domain/shared/money.ts';
import type { Settings } from './load.ts';
import { connections } from './support/api.ts';
import { figure, printTable } from './support/terminal.ts';
import { untilIdle, withWaybill, type Waybill } from './support/waybill.ts';
import { openTown } from './town.ts';

const sizes = [50_000, 125_000, 250_000, 500_000];
const bookingsToReconcile = 1000;
const probeMs = 50;

interface Payment {
  readonly gatewayReference: string;
  readonly gatewayTxnId: string;
  readonly amount: { readonly amount: number; readonly currency: string };
}

interface Result {
  readonly status: string;
  readonly matched: number;
  readonly breakCount: number;
}

/**
 * The real payments, then rows that look like ours and are not. Each of those costs a read of the
 * store, as a match does, and a stored break besides.
 */
function fileOf(payments: readonly Payment[], rows: number): string {
  const today = new Date().toISOString().slice(0, 10);
  const lines = payments.map(({ gatewayTxnId, gatewayReference, amount }) =>
    [gatewayTxnId, gatewayReference, 'charge', decimalOf(amount), amount.currency, today].join(),
  );
  while (lines.length < rows) {
    const id = String(lines.length).padStart(32, '0');
    lines.push(`txn_${id}_00000000,${id}.0123abcd-0123,charge,123.45,EUR,${today}`);
  }
  return ['transaction_id,reference,type,amount,currency,date', ...lines].join('\n');
}

async function reconcile(waybill: Waybill, rows: number, bookings: number): Promise<string[]> {
  const { staff } = waybill;
  const { bookNext } = await openTown(waybill, 'card');
  await pMap(Array(bookings).keys(), bookNext, { concurrency: connections });
  await untilIdle(waybill);
  const payments = await staff.list<Payment>('/payments');
  const file = fileOf(payments, rows);

  const startedAt = performance.now();
  const seconds = () => (performance.now() - startedAt) / 1000;
  const upload = { id: '', seconds: 0 };
  let slowestMs = 0;
  let result: Result | undefined;
  await Promise.all([
    staff.upload<{ id: string }>('/reconciliations', file).then(({ id }) => {
      Object.assign(upload, { id, seconds: seconds() });
    }),
    (async () => {
      for (; result?.status !== 'done'; await sleep(probeMs)) {
        const askedAt = performance.now();
        if (upload.id) result = await staff.get<Result>(`/reconciliations/${upload.id}?breaks=0`);
        else await staff.get('/reconciliations');
        slowestMs = Math.max(slowestMs, performance.now() - askedAt);
      }
    })(),
  ]);
  const total = seconds();

  const { matched, breakCount } = await staff.get<Result>(`/reconciliations/${upload.id}`);
  if (matched !== payments.length || breakCount !== rows - payments.length) {
    throw new Error(`${rows} rows gave ${matched} matches and ${breakCount} breaks`);
  }
  return [
    figure(rows),
    figure(file.length / 1e6),
    figure(upload.seconds, 1),
    figure(total, 1),
    figure((total * 1e6) / rows),
    figure(slowestMs),
    figure(waybill.peakMegabytes()),
  ];
}

/** Each size has a server of its own, so that the peak memory is that size's. */
export async function benchReconciliation({ sized }: Settings): Promise<void> {
  const results = [];
  for (const rows of sizes.map(sized)) {
    results.push(
      await withWaybill((waybill) => reconcile(waybill, rows, sized(bookingsToReconcile))),
    );
  }
  printTable(
    ['Rows', 'File MB', 'Request s', 'Done s', 'µs a row', 'Slowest other request ms', 'Peak MB'],
    results,
  );
}
