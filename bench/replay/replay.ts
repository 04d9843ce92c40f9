import pMap from 'p-map';
import { sum } from '../support/numbers.ts';
import {
  openOffer,
  openWallets,
  readAvailability,
  type Booking,
  type Night,
} from '../support/shop.ts';
import { untilIdle, type Waybill } from '../support/waybill.ts';
import { paysByCard, type Plan } from './plan.ts';
import { sendStays } from './send.ts';
import { centsKept, transactionsIn } from './settlement.ts';

/** What the API says once the replay is over. */
export interface ReadBack {
  readonly refused: number;
  readonly bookings: readonly Booking[];
  /** By offer id. */
  readonly availability: ReadonlyMap<string, readonly Night[]>;
  /** From the wallets and, by the gateway's own file, from cards. */
  readonly moneyTaken: number;
  readonly newDeadLetters: number;
}

/** `seconds` runs from the first booking until the server is idle. */
export async function replay(waybill: Waybill, { runId, offers, stays }: Plan) {
  for (const offer of offers) await openOffer(waybill, offer);
  const ampleFunds = 1 + sum(stays.map(({ total }) => total));
  const wallets = await openWallets(waybill, runId, ampleFunds);
  const before = await untilIdle(waybill);

  const start = performance.now();
  const refused = await sendStays(waybill, stays, (stay) =>
    waybill.sandboxSettlement && paysByCard(stay)
      ? { method: 'card', token: 'tok_ok' }
      : wallets.payment(stay.line),
  );
  const after = await untilIdle(waybill);
  const seconds = (performance.now() - start) / 1000;

  const settlement = await waybill.sandboxSettlement?.();
  const bookings = await waybill.customer.list<Booking>('/bookings');
  const readBack: ReadBack = {
    refused,
    bookings: bookings.filter(({ id }) => id.startsWith(`${runId}-`)),
    availability: new Map(
      await pMap(offers, async (o) => [o.id, await readAvailability(waybill, o)] as const),
    ),
    moneyTaken: (await wallets.moneyTaken()) + centsKept(transactionsIn(settlement ?? '')),
    newDeadLetters: after.deadLetters - before.deadLetters,
  };
  return { readBack, seconds, settlement };
}
