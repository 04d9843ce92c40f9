import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { localIssuer } from '../../src/local/local-issuer.ts';
import { secretsIn } from '../../src/local/secrets.ts';
import { accepted, type Page } from '../support/client.ts';
import { startOnSqlite, type SqliteSystem } from '../support/on-sqlite.ts';
import { setUpOnce } from '../support/shared-set-up.ts';
import { book, cancel, listOffer, request, traveller } from '../support/shop.ts';

type Fields = Record<string, string>;

let system: SqliteSystem;

setUpOnce(async (defer) => {
  system = await startOnSqlite({}, defer);
  await listOffer(system, { capacity: 100 });
});

const tokenOf = (sub: string) =>
  localIssuer(secretsIn(system.folder)).sign(sub, sub === 'operator-1' ? ['operator'] : []);

async function get(sub: string, path: string, fields: Fields, method = 'GET') {
  const headers = { authorization: `Bearer ${await tokenOf(sub)}`, ...fields };
  return system.transport(`/api/v1${path}`, { method, headers });
}

const live = { accept: 'text/event-stream' };

async function watch<Value = Record<string, unknown>>(sub: string, path: string, more?: Fields) {
  const response = await get(sub, path, { ...live, ...more });
  expect([response.status, response.headers.get('content-type')]).toEqual([200, live.accept]);
  const input = Readable.from(response.body ?? []);
  const lines = createInterface({ input })[Symbol.asyncIterator]();
  onTestFinished(() => void response.body?.cancel().catch(() => undefined));
  const fields: Fields = {};

  /** Undefined once the stream has ended. */
  async function next(): Promise<Value | undefined> {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const [, name = '', value = ''] = /^(\w+): (.*)/.exec(line.value) ?? [];
      if (name === 'data') return JSON.parse(value) as Value;
      fields[name] = value;
    }
    return undefined;
  }
  async function until(isSo: (value: Value) => boolean): Promise<Value[]> {
    const values: Value[] = [];
    for (let value = await next(); value; value = await next()) {
      values.push(value);
      if (isSo(value)) return values;
    }
    throw new Error('The stream ended.');
  }
  return { fields, next, until };
}

const openAccount = (id: string) =>
  accepted(system.customer.post('/accounts', { id, currency: 'EUR' }));
const deposit = (id: string, amount: number) =>
  system.staff.post(`/accounts/${id}/deposits`, { amount });

async function whileViewsLag(): Promise<void> {
  await system.idle();
  system.busOutage(true);
  onTestFinished(() => system.busOutage(false));
}

describe('a live query', () => {
  it('sends what a GET does, then each change, and never an older value', async () => {
    await openAccount('rising');
    const reader = await watch<{ balance: number }>('customer-1', '/accounts/rising');
    expect(await reader.next()).toEqual(await system.customer.read('/accounts/rising'));
    expect(reader.fields).toMatchObject({ retry: '1000', id: expect.any(String) });

    await Promise.all(Array.from({ length: 30 }, () => deposit('rising', 1)));
    const balances = (await reader.until(({ balance }) => balance === 30)).map((v) => v.balance);
    expect(balances).toEqual([...new Set(balances)].sort((a, b) => a - b));
  });

  it('resumes without a repeat, and with what was missed', async () => {
    await openAccount('resumed');
    const first = await watch('customer-1', '/accounts/resumed');
    await first.next();
    const resume = { 'last-event-id': first.fields['id'] ?? '' };

    const unchanged = await watch('customer-1', '/accounts/resumed', resume);
    await deposit('resumed', 5);
    expect(await unchanged.next()).toMatchObject({ balance: 5 });
    const behind = await watch('customer-1', '/accounts/resumed', resume);
    expect(await behind.next()).toMatchObject({ balance: 5 });
  });

  it('gives each person their own list, and staff all of it', async () => {
    const listOf = (sub: string) => watch<Page>(sub, '/bookings');
    const [one, other, staff] = await Promise.all(['a', 'b', 'operator-1'].map(listOf));
    await request(system.as('a'), { id: 'of-a' });
    await request(system.as('b'), { id: 'of-b' });

    const isConfirmed = ({ items }: Page) => items[0]?.['status'] === 'confirmed';
    const idsIn = (pages: Page[] = []) =>
      new Set(pages.flatMap((p) => p.items.map((i) => i['id'])));
    expect(idsIn(await one?.until(isConfirmed))).toEqual(new Set(['of-a']));
    expect(idsIn(await other?.until(isConfirmed))).toEqual(new Set(['of-b']));
    await staff?.until((page) => ['of-a', 'of-b'].every((id) => idsIn([page]).has(id)));
  });

  it("answers with a plain GET's problem, although others are watching", async () => {
    await openAccount('private');
    await watch('customer-1', '/accounts/private');
    const paths = ['/accounts/private', '/accounts/absent', '/bookings?limit=0', '/ops/status'];
    const answers = await Promise.all(paths.map((path) => get('stranger', path, live)));
    expect(answers.map(({ status }) => status)).toEqual([404, 404, 400, 403]);
    expect(await answers[0]?.json()).toEqual(await answers[1]?.json());
  });

  it('ends when a share is revoked, and goes on for the owner', async () => {
    const { customer } = system;
    await book(customer, { id: 'shared' });
    await accepted(customer.post('/bookings/shared/shares', { sub: 'friend' }));
    const friend = await watch('friend', '/bookings/shared');
    const owner = await watch('customer-1', '/bookings/shared');
    expect(await friend.next()).toMatchObject({ status: 'confirmed' });

    await accepted(customer.post('/bookings/shared/shares/revocation', { sub: 'friend' }));
    await cancel(customer, 'shared');
    expect(await friend.next()).toBeUndefined();
    await owner.until(({ status }) => status === 'cancelled');
  });

  it('shows nothing once the token has expired', async () => {
    await openAccount('expiring');
    const authorization = `Bearer ${await tokenOf('customer-1')}`;
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 86_400_000 - 60_000 });
    onTestFinished(() => void vi.useRealTimers());
    const reader = await watch('customer-1', '/accounts/expiring', { authorization });
    await reader.next();

    vi.setSystemTime(Date.now() + 61_000);
    const fresh = { authorization: `Bearer ${await tokenOf('operator-1')}` };
    await accepted(system.staff.post('/accounts/expiring/deposits', { amount: 1 }, fresh));
    expect(await reader.next()).toBeUndefined();
  });

  it('answers HEAD at once, and a query that is not live with JSON', async () => {
    expect((await get('a', '/offers/room', live, 'HEAD')).status).toBe(200);
    expect((await get('a', '/offers/absent', live, 'HEAD')).status).toBe(404);
    expect(await (await get('c', '/people/c/export', live)).json()).toMatchObject({ sub: 'c' });
  });
});

it("a CSV list has all the caller's rows whatever the limit, with formulas as text", async () => {
  const exporter = system.as('exporter');
  await book(exporter, { id: 'first' });
  await book(exporter, { id: 'second', traveller: { ...traveller, name: '=1+1' } });
  await system.idle();

  const response = await get('exporter', '/bookings?limit=1', { accept: 'text/csv' });
  expect(response.headers.get('content-type')).toBe('text/csv; charset=utf-8');
  expect((await response.text()).trim().split('\r\n')).toEqual([
    expect.stringMatching(/^id,requestedAt,status,/),
    expect.stringMatching(/^second,.*,'=1\+1,/),
    expect.stringMatching(/^first,/),
  ]);
});

describe('a Consistency-Token', () => {
  it('shows a write that the view has not been sent, in a list and in a live one', async () => {
    await openAccount('lagging');
    await whileViewsLag();
    const path = '/accounts/lagging/statement';
    const tokenOfDeposit = async (amount: number) => ({
      'consistency-token':
        (await deposit('lagging', amount)).headers.get('consistency-token') ?? '',
    });

    const token = await tokenOfDeposit(1);
    expect(await system.customer.list(path)).toEqual([]);
    const page = await (await get('customer-1', path, token)).json();
    expect(page).toMatchObject({ items: [{ amount: 1 }] });
    const reader = await watch('customer-1', path, await tokenOfDeposit(2));
    expect(await reader.next()).toMatchObject({ items: [{ amount: 2 }, { amount: 1 }] });
  });

  it('is refused when malformed, and harmless when made up', async () => {
    const statusWith = async (token: string) =>
      (await get('a', '/bookings', { 'consistency-token': token })).status;
    expect(await statusWith('nonsense')).toBe(400);
    expect(await statusWith(Buffer.from('booking:none:99').toString('base64url'))).toBe(200);
  });
});

it('the example in the manual goes as it is shown', async () => {
  const page = readFileSync(new URL('../../docs/live.md', import.meta.url), 'utf8');
  const [, path = '', shown = ''] = /^GET \/api\/v1(\S+)\n.*?^(retry:.*?)^```/ms.exec(page) ?? [];
  await openAccount('wallet');
  const response = await get('customer-1', path, live);
  let received = '';
  for await (const chunk of response.body ?? []) {
    received += Buffer.from(chunk).toString();
    if (received.split('data:').length > 2) break;
    await deposit('wallet', 500);
  }
  expect(received.trim()).toBe(shown.trim());
});

it('stopping the app ends its streams in good order', async () => {
  const reader = await watch('a', '/offers/room');
  await reader.next();
  const [last] = await Promise.all([reader.next(), system.restart()]);
  expect(last).toBeUndefined();
});
