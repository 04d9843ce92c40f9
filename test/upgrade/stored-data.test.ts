import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { startOnSqlite } from '../support/on-sqlite.ts';
import { available, balance, cancel, statusOf, traveller } from '../support/shop.ts';
import { temporaryFolder } from '../support/system.ts';

const stay = { offerId: 'room', from: '2040-01-30', to: '2040-02-02', quantity: 1 };

test('a data folder of format 1 opens whole, finishes its work, and fills the views that it lacks', async () => {
  const folder = temporaryFolder();
  const stored = readFileSync(new URL('format-1.sql', import.meta.url), 'utf8');
  new Sqlite(join(folder, 'waybill.db')).exec(stored).close();
  const system = await startOnSqlite({
    DATA_DIR: folder,
    HASH_KEY: 'the-hash-key-of-the-stored-sample-data',
  });
  const { customer, staff } = system;
  await expect.poll(() => staff.get('/reports/revenue')).toMatchObject({ status: 200 });
  await expect.poll(() => statusOf(system, 'unpublished')).toBe('confirmed');
  await system.idle();

  expect(await customer.list('/bookings')).toMatchObject([
    { id: 'unpublished', traveller },
    { id: 'cancelled', status: 'cancelled', traveller },
    { id: 'kept', status: 'confirmed', traveller },
  ]);
  const repeat = await customer.post(
    '/accounts/wallet/withdrawals',
    { amount: 1000 },
    { 'idempotency-key': 'key-1' },
  );
  expect(repeat.headers.get('idempotent-replayed')).toBe('true');
  expect([await balance(system), await available(system, stay)]).toEqual([69_000, [3, 3, 3]]);
  expect(await customer.list('/accounts')).toMatchObject([{ id: 'wallet', balance: 69_000 }]);
  expect(await customer.list('/accounts/wallet/statement')).toHaveLength(5);
  expect(await staff.list('/ops/dead-letters')).toMatchObject([{ classification: 'malformed' }]);
  const { items } = await staff.read<{ items: { net: number }[] }>('/reports/revenue');
  expect(items.reduce((net, day) => net + day.net, 0)).toBe(60_000);

  await cancel(customer, 'kept');
  await expect.poll(() => available(system, stay)).toEqual([4, 4, 4]);
});
