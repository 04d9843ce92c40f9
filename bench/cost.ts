/** Counts what one booking asks of Azure, with each function on its own instance as Flex runs them. */
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { calendarFile } from '../src/adapters/notifications/calendar.ts';
import { openDatabase } from '../src/adapters/sqlite/index.ts';
import { addDays } from '../src/domain/shared/dates.ts';
import { couriers } from '../src/domain/notifications/couriers.ts';
import { registerFunctions, topology, type Platform } from '../src/functions/index.ts';
import type { Item, Store } from '../src/kernel/ports/store.ts';
import { startHost } from '../src/local/host/index.ts';
import { localIssuer } from '../src/local/local-issuer.ts';
import { newSecrets } from '../src/local/secrets.ts';
import { Api } from './support/api.ts';
import { figure, printTable } from './support/terminal.ts';

const bookings = 100;
let counts: Record<string, number> = {};
const count = (name: string, by = 1) => (counts[name] = (counts[name] ?? 0) + by);

// Microsoft's published figures for 1 KB. Strong consistency doubles reads.
const kilobytes = (items: readonly Partial<Item>[]) =>
  items.reduce((sum, { body = '' }) => sum + Math.max(1, body.length / 1024), 0);
const units = { read: 2, query: 5.6, queriedKilobyte: 0.2, create: 5.5, delete: 5.5, rewrite: 11 };

function counted(store: Store): Store {
  return {
    read(...request) {
      count('Cosmos point reads');
      count('Request units, estimated', units.read);
      return store.read(...request);
    },
    async range(...request) {
      const items = await store.range(...request);
      count('Cosmos queries');
      count('Request units, estimated', units.query + units.queriedKilobyte * kilobytes(items));
      return items;
    },
    write(container, partition, writes) {
      count('Cosmos writes and batches');
      for (const write of writes) {
        const each =
          write.op === 'create' || write.op === 'delete' ? units[write.op] : units.rewrite;
        count('Request units, estimated', each * kilobytes([write]));
      }
      return store.write(container, partition, writes);
    },
    feed: (...request) => store.feed(...request),
    lag: () => store.lag(),
  };
}

type Handler = (...input: unknown[]) => unknown;
interface Registration {
  name: string;
  bindings: Record<string, { type: string }>;
}

const executions: Record<string, string> = {
  httpTrigger: 'HTTP executions',
  cosmosDBTrigger: 'Outbox executions',
  serviceBusTrigger: 'Bus deliveries, each an execution',
  orchestrationTrigger: 'Orchestrator executions',
  activityTrigger: 'Activity executions',
};

/** Registers the app once for each scale group, keeping that group's functions: no cache is shared. */
function registerByScaleGroup(platform: Platform) {
  const core = createRequire(import.meta.url)('@azure/functions-core') as {
    registerFunction(registration: Registration, handler: Handler): void;
  };
  const { registerFunction } = core;
  const inboxes = [...topology.subscriptions, ...topology.queues].map(({ name }) => name);
  for (const group of ['http', 'outbox', 'booking-saga', ...inboxes]) {
    core.registerFunction = (registration, handler) => {
      const label = executions[Object.values(registration.bindings)[0]?.type ?? ''];
      if (!label || registration.name.replace(/-v\d.*/, '') !== group) return;
      registerFunction(registration, (...input) => (count(label), handler(...input)));
    };
    registerFunctions(platform);
  }
}

const database = openDatabase(':memory:', topology);
const secrets = newSecrets();
const issuer = localIssuer(secrets);
const log = pino({ level: 'error' });
const approve = async () => ({ status: 'approved', transactionId: 'transaction' }) as const;
const accept = async () => ({ status: 'sent' }) as const;
const platform: Platform = {
  store: counted(database.store),
  bus: {
    send(destination, messages) {
      count(`Bus messages sent to "${destination}"`, messages.length);
      return database.bus.send(destination, messages);
    },
    backlog: (inbox) => database.bus.backlog(inbox),
  },
  log,
  gateway: {
    deadlineMs: 60_000,
    charge: approve,
    refund: approve,
    findCharge: approve,
    findRefund: approve,
  },
  provisions: [
    couriers.providedBy({
      email: { isBusy: () => false, send: accept },
      isPushService: () => false,
      calendarFile,
    }),
  ],
  issuer,
  hashKey: secrets.hashKey,
  sagaTimeoutMs: 30_000,
  retryDelaysMs: [],
};
const register = () => registerByScaleGroup(platform);
const host = await startHost({ register, database, topology, log, port: 0, hostname: '127.0.0.1' });
const api = new Api(host.url, await issuer.sign('staff', ['operator']));

/** Asks the database directly, so that the waiting itself is not counted. */
async function untilQuiet() {
  const inboxes = [...topology.subscriptions, ...topology.queues];
  for (let quiet = 0; quiet < 3; await sleep(1)) {
    const [{ pending }, ...backlogs] = await Promise.all([
      database.store.lag(),
      ...inboxes.map(({ name }) => database.bus.backlog(name)),
    ]);
    const isBusy =
      pending > 0 ||
      backlogs.some(({ count }) => count > 0) ||
      database.taskHub.busyIds().length > 0;
    quiet = isBusy ? 0 : quiet + 1;
  }
}

const day = (offset: number) => addDays(`${new Date().getFullYear() + 1}-07-01`, offset);
const price = { amount: 10_000, currency: 'EUR' };
await api.post('/offers', {
  id: 'room',
  supplierId: 'hotel',
  kind: 'hotel',
  title: 'Double room',
  location: 'Faro',
  timeZone: 'Europe/Lisbon',
  price,
});
await api.put('/offers/room/availability', { from: day(0), to: day(31), capacity: 1000 });
await api.post('/accounts', { id: 'wallet', currency: 'EUR' });
await api.post('/accounts/wallet/deposits', { amount: 1_000_000_000 });
await untilQuiet();

const columns: (typeof counts)[] = [];
for (const payment of [
  { method: 'wallet', accountId: 'wallet' },
  { method: 'card', token: 'token' },
]) {
  counts = {};
  for (let index = 0; index < bookings; index++) {
    const items = [
      { offerId: 'room', from: day(index % 28), to: day((index % 28) + 3), quantity: 1 },
    ];
    const traveller = { name: 'Traveller', email: 'traveller@example.com' };
    await api.post(
      '/bookings',
      { items, traveller, payment },
      { 'idempotency-key': `${payment.method}-${index}` },
    );
    await untilQuiet();
  }
  columns.push({ ...counts });
}
const { items } = await api.get<{ items: { status: string }[] }>('/bookings?limit=200');
if (items.filter(({ status }) => status === 'confirmed').length !== 2 * bookings) {
  throw new Error('Not every booking was confirmed, so the counts would mean nothing.');
}
await host.stop();
database.close();

printTable(
  ['For one booking', 'Wallet', 'Card'],
  Object.keys(columns[0] ?? {})
    .sort()
    .map((name) => [name, ...columns.map((column) => figure((column[name] ?? 0) / bookings, 1))]),
);
