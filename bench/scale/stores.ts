import { cpSync, statSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import { connections, type Api } from '../support/api.ts';
import { dateOf } from '../support/days.ts';
import { temporaryFolder } from '../support/folder.ts';
import { sum } from '../support/numbers.ts';
import { dataIn } from '../support/server.ts';
import { book } from '../support/shop.ts';
import { figure } from '../support/terminal.ts';
import { untilIdle, withWaybill, type Callers } from '../support/waybill.ts';
import { hotelOf, hotels, openTown } from '../town.ts';
import { multiplyStore } from './copies.ts';

/** 500 times the sample is ten times the hotel replay's bookings, and 10,000 offers. */
export const sampleBookings = 800;
export const largestTimes = 500;
/** Of every this many bookings, one is cancelled and one is declined. */
const cycle = 20;
const events = 52;

export interface Store {
  readonly folder: string;
  readonly times: number;
  readonly name: string;
}

async function trade(waybill: Callers): Promise<void> {
  const town = await openTown(waybill, 'wallet');
  async function next(sequence: number): Promise<unknown> {
    if (sequence % cycle === 0) {
      const { id: offerId, season } = town.hotel(sequence / cycle);
      const payment = { method: 'card', token: 'tok_declined' } as const;
      const night = { from: season.from, to: season.from + 1 };
      return book(waybill, { id: `declined-${sequence}`, offerId, ...night, payment });
    }
    const id = await town.bookNext();
    if (sequence % cycle !== 1) return;
    return waybill.customer.post(`/bookings/${id}/cancellation`, { reason: 'Plans changed' });
  }
  await pMap(Array(sampleBookings).keys(), next, { concurrency: connections });
  await untilIdle(waybill);
  // Brings the index of history up to date.
  await waybill.staff.get('/ops/audit');
}

async function listEvents(staff: Api): Promise<void> {
  await pMap(Array(events).keys(), (week) => {
    const day = dateOf(hotelOf(0).season.from + 7 * week);
    const dates = { startsAt: `${day}T09:00:00Z`, endsAt: `${day}T17:00:00Z` };
    const place = { location: 'Faro', timeZone: 'Europe/Lisbon' };
    return staff.post('/events', { title: `Week ${week}`, ...place, ...dates, capacity: 100 });
  });
}

/** Fails unless the reports account for every booking, and the list has every offer. */
async function check(staff: Api, times: number): Promise<void> {
  const total = async (path: string, name: string) => {
    const { items } = await staff.get<{ items: Record<string, number>[] }>(`/reports/${path}`);
    return sum(items.map((item) => item[name] ?? 0));
  };
  const bookings = (await total('revenue', 'confirmed')) + (await total('failures', 'count'));
  const { length: offers } = await staff.list('/ops/offers');
  if (bookings !== times * sampleBookings || offers !== times * hotels) {
    throw new Error(`${times} times the sample has ${bookings} bookings and ${offers} offers`);
  }
}

let sample: string | undefined;
const stores = new Map<number, Store>();

/** A sample that was booked through the API, made `times` as large. It lasts until the program ends. */
export async function storeOf(times: number): Promise<Store> {
  const known = stores.get(times);
  if (known) return known;
  const startedAt = performance.now();
  if (!sample) await withWaybill(trade, (sample = temporaryFolder()));
  const folder = temporaryFolder();
  const file = join(dataIn(folder), 'waybill.db');
  cpSync(sample, folder, { recursive: true });
  multiplyStore(file, times);
  await withWaybill(async (waybill) => {
    await listEvents(waybill.staff);
    await untilIdle(waybill);
    await check(waybill.staff, times);
  }, folder);

  const name = `${figure(times * sampleBookings)} bookings`;
  const size = `${figure(times * hotels)} offers, ${figure(statSync(file).size / 1e6)} MB`;
  console.log(`Built ${name}, ${size}, in ${figure((performance.now() - startedAt) / 1000)} s.`);
  stores.set(times, { folder, times, name });
  return { folder, times, name };
}
