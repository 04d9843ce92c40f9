import { afterEach, describe, expect, it } from 'vitest';
import { addDays } from '../../src/domain/shared/dates.ts';
import { Client, expectProblem } from '../support/client.ts';
import { cards } from '../support/gateway.ts';
import { startOnSqlite, type SqliteSystem } from '../support/on-sqlite.ts';
import { setUpOnce } from '../support/shared-set-up.ts';
import { book, byCard, euros, listOffer, openWallet, stay, times } from '../support/shop.ts';
import { invalid, refused, type Attempt } from './bad-input-cases.ts';

const mostBytes = 64 * 1024;
const accountOf = (bytes: number) => '{"currency":"EUR"}'.padEnd(bytes);
/** A stream has no declared length, so it goes out in chunks. */
const chunked = (text: string) => new Blob([text]).stream();

describe('bad input writes nothing, and', () => {
  let system: SqliteSystem;
  let before: string[];

  const feedEnds = () =>
    Promise.all(
      (['events', 'personal'] as const).map(
        async (feed) => (await system.store.feed(feed, undefined, 1000)).cursor,
      ),
    );

  setUpOnce(async (defer) => {
    system = await startOnSqlite({}, defer);
    await listOffer(system);
    await listOffer(system, { id: 'in-yen', price: { amount: 9000, currency: 'JPY' } });
    await openWallet(system, 1000);
    await book(system.customer, { id: 'trip' });
    await book(system.customer, { id: 'failed', ...byCard(cards.declined) });
    await system.idle();
    before = await feedEnds();
  });

  afterEach(async () => {
    const expected = before;
    before = await feedEnds();
    expect(before).toEqual(expected);
  });

  function send({ route, body, headers, by }: Attempt) {
    const client = by === 'nobody' ? new Client(system.transport) : system[by ?? 'staff'];
    return client.send(route, body === undefined ? undefined : JSON.stringify(body), headers);
  }

  it.each(invalid)('%s is 400', async (_, attempt, pointer) => {
    const reply = await send(attempt);
    expectProblem(reply, 400);
    expect(reply.body.errors).toContainEqual({ pointer, detail: expect.any(String) });
  });

  it.for(refused)('%s is refused', async ([, attempt, status, code]) => {
    expectProblem(await send(attempt), status, code);
  });

  it.each([
    ['blank', ' '],
    ['cut short', '{"currency":'],
    ['not text', new Uint8Array([0xff, 0xfe, 0])],
    ['nested 30,000 deep', '['.repeat(30_000) + ']'.repeat(30_000)],
  ])('a body that is %s is 400', async (_, body) => {
    const reply = await system.customer.send('POST /accounts', body);
    expectProblem(reply, 400);
    expect(reply.body.errors).toMatchObject([{ pointer: '' }]);
  });

  it.each([
    ['one byte too many', accountOf(mostBytes + 1)],
    ['one byte too many, in chunks', chunked(accountOf(mostBytes + 1))],
    ['4 MB', accountOf(4_000_000)],
    ['4 MB, in chunks', chunked(accountOf(4_000_000))],
    ['few characters but many bytes', chunked(JSON.stringify({ id: '€'.repeat(30_000) }))],
  ])('a body of %s is 413', async (_, body) => {
    expectProblem(await system.customer.send('POST /accounts', body), 413);
  });

  it('405 names the methods that the path takes', async () => {
    const { headers } = await send({ route: 'DELETE /bookings' });
    expect(headers.get('allow')).toBe('GET, HEAD, POST');
  });
});

describe('input that is just within the limits', () => {
  it('opens an account, with 64 KB, an id of 64 and a key of 255', async () => {
    const { customer } = await startOnSqlite();

    const replies = await Promise.all([
      customer.send('POST /accounts', accountOf(mostBytes)),
      customer.send('POST /accounts', chunked(accountOf(mostBytes))),
      customer.post('/accounts', { id: 'a'.repeat(64), currency: 'EUR' }),
      customer.post('/accounts', { currency: 'EUR' }, { 'idempotency-key': '~'.repeat(255) }),
    ]);

    expect(replies.map(({ status }) => status)).toEqual([201, 201, 201, 201]);
  });

  it('books 20 items of 366 nights, with the longest ids, out of 1,100 days', async () => {
    const system = await startOnSqlite();
    const { from } = stay;
    const [offerId, to] = ['o'.repeat(64), addDays(from, 1100)];
    await listOffer(system, { id: offerId, capacity: 20, to });

    const booking = await book(system.customer, {
      id: 'b'.repeat(64),
      items: times(20, () => ({ ...stay, offerId, to: addDays(from, 366) })),
    });

    expect(booking).toMatchObject({ status: 'confirmed', total: euros(20 * 366 * 10_000) });
    expect(
      await system.customer.read(`/offers/${offerId}/availability?from=${from}&to=${to}`),
    ).toMatchObject({ items: times(1100, (n) => ({ available: n <= 366 ? 0 : 20 })) });
  });
});
