import { describe, expect, it } from 'vitest';
import { accepted, expectProblem } from '../support/client.ts';
import { cards } from '../support/gateway.ts';
import { startOnSqlite } from '../support/on-sqlite.ts';
import {
  book,
  byCard,
  euros,
  eventsOf,
  listOffer,
  openWallet,
  request,
  times,
  trip,
  type StoredEvent,
} from '../support/shop.ts';

describe('/ops/status', () => {
  it('is not idle while events are unpublished or a saga runs', async () => {
    const system = await startOnSqlite();
    const status = () => system.staff.read('/ops/status');
    await listOffer(system);
    await system.idle();

    system.busOutage(true);
    await request(system.customer, byCard(cards.late));
    expect(await status()).toMatchObject({ idle: false, outbox: { pending: 1 } });

    system.busOutage(false);
    await expect.poll(status).toMatchObject({
      idle: false,
      outbox: { pending: 0 },
      consumers: expect.arrayContaining([
        expect.objectContaining({ name: 'card-payments', backlog: 1 }),
      ]),
      sagas: { running: 1, stuck: 0 },
    });

    system.gateway.approveLate();
    await expect.poll(status).toMatchObject({
      idle: true,
      outbox: { pending: 0, oldestAgeMs: 0 },
      sagas: { running: 0, stuck: 0 },
      deadLetters: 0,
    });
  });
});

describe('/ops/streams', () => {
  it('pages through the stored events, oldest first, whatever commit they are in', async () => {
    const system = await startOnSqlite();
    await listOffer(system);
    await book(system.customer, { id: 'trip' });

    const pages = await system.staff.pages<StoredEvent>('/ops/streams/booking/trip?limit=2');

    expect(pages.map((page) => page.map(({ version, type }) => `${version} ${type}`))).toEqual([
      ['1 BookingRequested', '2 InventoryReserved'],
      ['3 PaymentStarted', '4 BookingConfirmed'],
    ]);
  });

  it('shows who caused an event, and in which flow', async () => {
    const system = await startOnSqlite();
    await openWallet(system, 100);
    const flow = { 'x-correlation-id': 'flow-1' };
    await accepted(system.staff.post('/accounts/wallet/withdrawals', { amount: 7 }, flow));

    expect((await eventsOf(system, 'account/wallet')).at(-1)).toEqual({
      id: expect.any(String),
      type: 'MoneyWithdrawn',
      version: 3,
      occurredAt: expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/),
      data: { amount: 7 },
      metadata: expect.objectContaining({
        correlationId: 'flow-1',
        actor: expect.stringContaining('operator-1'),
        acl: { owner: 'customer-1' },
      }),
    });
  });
});

describe('a backlog that nears the saga timeout', () => {
  it('sheds new bookings with 503, and nothing else, until it has cleared', async () => {
    const system = await startOnSqlite({ SAGA_TIMEOUT_MS: '6000' });
    const { staff, customer } = system;
    const deposit = () => accepted(staff.post('/accounts/wallet/deposits', { amount: 1 }));
    await listOffer(system);
    await openWallet(system, 1);
    system.busOutage(true);
    await Promise.all(times(150, deposit));
    // While bookings are let in, this one is refused, so asking adds no work.
    const mispriced = trip({ expectedTotal: euros(1) });
    const probe = async () => (await customer.post('/bookings', mispriced)).status;

    await expect.poll(probe).toBe(503);
    const shed = await customer.post('/bookings', trip({ id: 'trip' }));

    expectProblem(shed, 503);
    expect(shed.headers.get('retry-after')).toMatch(/^\d+$/);
    expectProblem(await customer.get('/bookings/trip'), 404);
    expect(await deposit()).toMatchObject({ version: 153 });

    system.busOutage(false);
    await expect.poll(probe).toBe(422);
    expect(await book(customer, { id: 'trip' })).toMatchObject({ status: 'confirmed' });
  });
});
