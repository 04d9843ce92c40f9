import { CommandHandler, type Event } from '@event-driven-io/emmett';
import { getSQLiteEventStore, sqliteConnection } from '@event-driven-io/emmett-sqlite';
import pLimit, { type LimitFunction } from 'p-limit';
import { catchUp, lastLine } from './emmett-statements.ts';
import { serve, type Reply } from './serve.ts';

export type AccountEvent =
  Event<'AccountOpened', { currency: string }> | Event<'MoneyDeposited', { amount: number }>;

interface Account {
  readonly open: boolean;
  readonly balance: number;
}

const initialState = (): Account => ({ open: false, balance: 0 });
const evolve = (account: Account, { type, data }: AccountEvent): Account =>
  type === 'AccountOpened'
    ? { open: true, balance: 0 }
    : { open: true, balance: account.balance + data.amount };

const fileName = 'emmett.db';
const connection = sqliteConnection({ fileName });
await connection.query('PRAGMA journal_mode = WAL');
await connection.command('PRAGMA synchronous = FULL');

// One connection, one call at a time. Overlapping calls would share a transaction, and some would
// be answered before it commits.
const storeQueue = pLimit(1);
const store = getSQLiteEventStore({
  fileName,
  pool: {
    connection: () => Promise.resolve(connection),
    withConnection: (use) => storeQueue(use, connection),
    close: () => Promise.resolve(),
  },
});
await store.schema.migrate();

const handle = CommandHandler({ evolve, initialState });
const accountQueues = new Map<string, LimitFunction>();

/** One command at a time for each account, so that none is lost or repeated over a conflict. */
async function command(id: string, decide: (account: Account) => AccountEvent) {
  const queue = accountQueues.get(id) ?? pLimit(1);
  accountQueues.set(id, queue);
  const result = await queue(() => handle(store, `account-${id}`, decide));
  return { id, version: Number(result.nextExpectedStreamVersion) };
}

async function open({ id, currency }: { id: string; currency: string }): Promise<Reply> {
  const answer = await command(id, (account) => {
    if (account.open) throw new Error('The account exists');
    return { type: 'AccountOpened', data: { currency } };
  });
  return [201, answer];
}

async function deposit(id: string, { amount }: { amount: number }): Promise<Reply> {
  if (!Number.isSafeInteger(amount) || amount <= 0) return [400, { detail: 'Bad amount' }];
  const answer = await command(id, (account) => {
    if (!account.open) throw new Error('No such account');
    return { type: 'MoneyDeposited', data: { amount } };
  });
  return [200, answer];
}

async function read(id: string): Promise<Reply> {
  const { state } = await store.aggregateStream(`account-${id}`, { evolve, initialState });
  return [200, { id, balance: state.balance }];
}

/** Lays down deposits of 1 before anything is timed. A command each would read the stream each time. */
async function fill(id: string, { deposits }: { deposits: number }): Promise<Reply> {
  const event: AccountEvent = { type: 'MoneyDeposited', data: { amount: 1 } };
  await store.appendToStream(`account-${id}`, Array<AccountEvent>(deposits).fill(event));
  return [200, {}];
}

serve('Emmett', {
  'POST /accounts': (_, body) => open(body),
  'POST /accounts/{id}/deposits': deposit,
  'POST /accounts/{id}/history': fill,
  'GET /accounts/{id}': read,
  'GET /accounts/{id}/statement': (id) => lastLine(connection, id),
  'POST /catch-up': () => catchUp(store, connection),
});
