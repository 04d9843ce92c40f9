import pMap from 'p-map';
import { applyLoad, finish, takeTurns, type Result, type Settings } from './load.ts';
import { connections } from './support/api.ts';
import { dateOf, datesOf, dayOf, type Period } from './support/days.ts';
import { sum } from './support/numbers.ts';
import { book } from './support/shop.ts';
import { figure, printTable } from './support/terminal.ts';
import { untilIdle, withWaybill, type Waybill } from './support/waybill.ts';
import { openTown } from './town.ts';

const events = 52;
/** Of every this many bookings, one is cancelled and one is declined. */
const cycle = 20;

type Town = Awaited<ReturnType<typeof openTown>>;

async function listEvents({ staff }: Waybill, { from }: Period): Promise<void> {
  await pMap(Array(events).keys(), (week) => {
    const day = dateOf(from + 7 * week);
    const dates = { startsAt: `${day}T09:00:00Z`, endsAt: `${day}T17:00:00Z` };
    const place = { location: 'Faro', timeZone: 'Europe/Lisbon' };
    return staff.post('/events', { title: `Week ${week}`, ...place, ...dates, capacity: 100 });
  });
}

async function trade(waybill: Waybill, town: Town, sequence: number): Promise<void> {
  if (sequence % cycle === 0) {
    const { id: offerId, season } = town.hotel(sequence / cycle);
    const payment = { method: 'card', token: 'tok_declined' } as const;
    const night = { from: season.from, to: season.from + 1 };
    await book(waybill, { id: `declined-${sequence}`, offerId, ...night, payment });
    return;
  }
  const id = await town.bookNext();
  if (sequence % cycle === 1) {
    await waybill.customer.post(`/bookings/${id}/cancellation`, { reason: 'Plans changed' });
  }
}

/** Fails unless the reports account for every booking. */
async function checkCounts({ staff }: Waybill, bookings: number): Promise<void> {
  const total = async (path: string, name: string) => {
    const { items } = await staff.get<{ items: Record<string, number>[] }>(`/reports/${path}`);
    return sum(items.map((item) => item[name] ?? 0));
  };
  const counted = (await total('revenue', 'confirmed')) + (await total('failures', 'count'));
  if (counted !== bookings) throw new Error(`The reports count ${counted} of ${bookings} bookings`);
}

async function timeReports({ staff }: Waybill, town: Town, { seconds, runs }: Settings) {
  const year = (from: number) => new URLSearchParams(datesOf({ from, to: from + 365 }));
  const { id, season } = town.hotel(0);
  const [past, coming] = [year(dayOf(Date.now()) - 364), year(season.from)];
  const paths = Object.entries({
    Revenue: `revenue?${past}`,
    Failures: `failures?${past}`,
    'Occupancy by night': `occupancy?${coming}`,
    'Occupancy of one offer': `occupancy?${coming}&offerId=${id}`,
    'Occupancy by offer': `occupancy/offers?${coming}`,
    Attendance: `attendance?${coming}`,
  });
  const contenders = Object.fromEntries(
    paths.map(([name, path]) => {
      const read = async () => {
        const { items } = await staff.get<{ items: unknown[] }>(`/reports/${path}`);
        if (items.length === 0) throw new Error(`${path} found nothing to read`);
      };
      return [name, async () => finish(await applyLoad(1, seconds / paths.length, read))];
    }),
  );
  // The first round only warms up.
  await takeTurns(1, contenders);
  return new Map(await takeTurns(runs, contenders));
}

/** Times each report over a year at a tenth of `bookings`, and again at all of them. */
export const benchReports = (settings: Settings & { bookings?: number }): Promise<void> =>
  withWaybill(async (waybill) => {
    const { bookings = 40_000 } = settings;
    const town = await openTown(waybill, 'wallet');
    await listEvents(waybill, town.hotel(0).season);
    let made = 0;

    async function timeAt(size: number): Promise<Map<string, Result>> {
      const next = () => trade(waybill, town, made++);
      await pMap(Array(size - made).keys(), next, { concurrency: connections });
      await untilIdle(waybill);
      await checkCounts(waybill, size);
      return timeReports(waybill, town, settings);
    }

    const tenth = Math.ceil(bookings / 10);
    const [few, many] = [await timeAt(tenth), await timeAt(bookings)];
    printTable(
      ['p50 ms', `${figure(tenth)} bookings`, `${figure(bookings)} bookings`, 'Ratio'],
      [...few].map(([name, { p50Ms: before }]) => {
        const after = many.get(name)?.p50Ms ?? NaN;
        return [name, figure(before, 2), figure(after, 2), figure(after / before, 2)];
      }),
    );
  });
