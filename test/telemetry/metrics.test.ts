import { pino } from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openDatabase } from '../../src/adapters/sqlite/index.ts';
import { deposit, openAccount } from '../../src/domain/accounts/account.ts';
import { catalog } from '../../src/domain/index.ts';
import * as parking from '../../src/domain/operations/dead-letters/parking.ts';
import { registerTimers } from '../../src/functions/timers.ts';
import { topology } from '../../src/functions/index.ts';
import { Kernel } from '../../src/kernel/kernel.ts';
import type { Bus } from '../../src/kernel/ports/bus.ts';
import type { Store } from '../../src/kernel/ports/store.ts';
import { collectRegistrations } from '../../src/local/host/registrations.ts';
import { startAzure } from '../stand-ins/azure.ts';
import { flatCharge } from '../stand-ins/cosmos/server.ts';
import { cards } from '../support/gateway.ts';
import { startOnSqlite } from '../support/on-sqlite.ts';
import { byCard, listOffer, request, times } from '../support/shop.ts';
import { exportToMemory } from './in-memory.ts';

function kernelOn({ store, bus }: { store: Store; bus: Bus }) {
  const log = pino({ level: 'silent' });
  return new Kernel({
    catalog,
    store,
    bus,
    log,
    parking,
    provisions: [],
    hashKey: 'a key for tests',
    retryDelaysMs: [],
    mostBacklogAgeMs: 1000,
  });
}

const actorOf = (kernel: Kernel) =>
  kernel.actor('test', { correlationId: 'test', causationId: null });

test('answers, deliveries, dead letters and gateway trouble are counted', async () => {
  const exported = exportToMemory();
  const system = await startOnSqlite();
  await listOffer(system, { capacity: 20 });
  await system.customer.get('/bookings/none');
  await system.database.bus.send('commands', [{ messageId: 'bad', properties: {}, body: '{}' }]);
  await system.idle();
  await Promise.all(times(10, () => request(system.customer, byCard(cards.failing))));
  await expect.poll(() => system.logs.map(({ alert }) => alert)).toContain('breaker_open');

  const { points } = await exported();
  expect(points('waybill.http.responses')).toContainEqual({ status_class: '4xx', value: 1 });
  expect(points('waybill.consumer.deliveries')).toContainEqual(
    expect.objectContaining({ consumer: 'spread-availability', value: 1 }),
  );
  expect(points('waybill.dead_letters')).toEqual([
    { consumer: 'commands', classification: 'malformed', value: 1 },
  ]);
  expect(points('waybill.payments.unknown')).toEqual([{ value: 10 }]);
  expect(points('waybill.gateway.breaker_open')).toEqual([{ value: 1 }]);
});

test('the timers report the outbox and stuck bookings', async () => {
  const exported = exportToMemory();
  const database = openDatabase(':memory:', topology);
  onTestFinished(() => database.close());
  const kernel = kernelOn(database);
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  await actorOf(kernel).send(openAccount, 'wallet', { currency: 'EUR' });
  vi.setSystemTime(Date.now() + 90_000);

  const binding = { taskHubName: 'test', creationUrls: {}, managementUrls: {} };
  const { functions } = collectRegistrations(() => registerTimers(kernel, 1000));
  for (const timer of functions.filter(({ name }) => /lag|sweep/.test(name))) {
    await timer.handler(
      {},
      { functionName: timer.name, options: timer, extraInputs: { get: () => binding } },
    );
  }

  const { points } = await exported();
  // The commit and its receipt.
  expect(points('waybill.outbox.pending')).toEqual([{ value: 2 }]);
  expect(points('waybill.outbox.oldest_age')).toEqual([{ value: 90 }]);
  expect(points('waybill.bookings.stuck')).toEqual([{ value: 0 }]);
});

test('what Cosmos DB charges is shared among the commands that it was for', async () => {
  const exported = exportToMemory();
  const azure = await startAzure(topology);
  onTestFinished(azure.close);
  await actorOf(kernelOn(azure)).send(openAccount, 'wallet', { currency: 'EUR' });
  const cold = actorOf(kernelOn(azure));
  azure.cosmos.requests.splice(0);
  await Promise.all(times(5, (step) => cold.send(deposit, 'wallet', { amount: 1 }, String(step))));

  // A load and a write for the first, and one write for the other four.
  expect(azure.cosmos.requests).toHaveLength(3);
  expect((await exported()).points('waybill.command.request_units')).toMatchObject([
    { command: 'account.open', value: { count: 1, sum: flatCharge } },
    {
      command: 'account.deposit',
      value: { count: 5, sum: 3 * flatCharge, min: flatCharge / 4, max: 2 * flatCharge },
    },
  ]);
});
