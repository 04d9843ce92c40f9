import { expect, it, onTestFinished } from 'vitest';
import { cards, startGateway } from '../support/gateway.ts';
import { available, byCard, listOffer, statusOf, times, trip } from '../support/shop.ts';
import { isIdle, temporaryFolder, until, type Callers } from '../support/system.ts';
import { started } from './command.ts';

async function startWithOffer() {
  const gateway = await startGateway();
  onTestFinished(gateway.close);
  const settings = { DATA_DIR: temporaryFolder(), ...gateway.settings };
  const app = await started(settings);
  await listOffer(app);
  return { gateway, app, startAgain: () => started(settings) };
}

it('one key sent 20 times at once, and again after SIGKILL mid-charge, gives one booking', async () => {
  const { gateway, app, startAgain } = await startWithOffer();
  const send = ({ customer }: Callers) =>
    customer.post('/bookings', trip(byCard(cards.unanswered)), { 'idempotency-key': 'key-1' });
  const replies = await Promise.all(times(20, () => send(app)));
  await expect.poll(gateway.takings).toBe(30_000);

  await app.end('SIGKILL');
  const restarted = await startAgain();
  const repeat = await send(restarted);
  await until(() => isIdle(restarted));

  expect(repeat.headers.get('idempotent-replayed')).toBe('true');
  expect(replies).toMatchObject(times(20, () => ({ status: 202, body: repeat.body })));
  expect(await restarted.staff.list('/bookings')).toMatchObject([
    { id: repeat.body.id, status: 'confirmed' },
  ]);
  expect(gateway).toMatchObject({ charges: [{ amount: 30_000 }], refunds: [] });
  expect(await available(restarted)).toEqual([4, 4, 4]);
});

it.each(['SIGTERM', 'SIGINT'] as const)(
  '%s answers a caller who is waiting and exits 0, and the next start finishes the booking',
  async (signal) => {
    const { gateway, app, startAgain } = await startWithOffer();
    const booking = trip({ id: 'trip', ...byCard(cards.late) });
    const waiting = app.customer.post('/bookings', booking, { prefer: 'wait=100' });
    await expect.poll(() => gateway.charges).toHaveLength(1);

    const ending = app.end(signal);
    expect(await waiting).toMatchObject({ status: 202, body: { id: 'trip' } });
    gateway.approveLate();

    expect(await ending).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/^(Console .*\n)*$/),
    });
    const restarted = await startAgain();
    await expect.poll(() => statusOf(restarted, 'trip')).toBe('confirmed');
    expect(gateway.charges).toHaveLength(1);
  },
);
