import pMap from 'p-map';
import { timed, type Settings } from './load.ts';
import { connections, type Api } from './support/api.ts';
import { withFolder } from './support/folder.ts';
import { median } from './support/numbers.ts';
import { figure, printTable } from './support/terminal.ts';
import { untilIdle, withWaybill, type LocalWaybill } from './support/waybill.ts';
import { atMost, sameWithin, type Target } from './targets.ts';

const few = 50;
/** The small side is spread over several events, so that none grows far past its size. */
const smallEvents = 10;
const warmRounds = 100;
const restartsPerRun = 3;

type Sizes = Record<'small' | 'large', { ms: number }[]>;

let attendees = 0;
async function register(api: Api, eventId: string): Promise<void> {
  const body = { name: 'Attendee', email: `attendee-${++attendees}@example.com` };
  const { status } = await api.post<{ status: string }>(`/events/${eventId}/registrations`, body);
  if (status !== 'registered') throw new Error(`A registration for ${eventId} is ${status}`);
}

const registerMany = (api: Api, id: string, count: number) =>
  pMap(Array(count).keys(), () => register(api, id), { concurrency: connections });

async function fill(api: Api, id: string, count: number): Promise<void> {
  const times = {
    timeZone: 'UTC',
    startsAt: '2999-06-01T09:00:00Z',
    endsAt: '2999-06-02T09:00:00Z',
  };
  await api.post('/events', { id, title: id, location: 'Faro', ...times, capacity: 1_000_000 });
  await registerMany(api, id, count);
  const { registered } = await api.get<{ registered: number }>(`/events/${id}`);
  if (registered !== count) throw new Error(`${id} has ${registered} registered, not ${count}`);
}

/** One registration for each size. They take turns to go first, and each finds the app idle. */
async function timeRound(waybill: LocalWaybill, round: number, into: Sizes): Promise<void> {
  for (const size of round % 2 ? (['small', 'large'] as const) : (['large', 'small'] as const)) {
    const eventId = size === 'large' ? size : `small-${round % smallEvents}`;
    await untilIdle(waybill);
    into[size].push(await timed(waybill, () => register(waybill.staff, eventId)));
  }
}

export async function benchRegistrations({ runs, sized }: Settings): Promise<Target[]> {
  const many = sized(50_000);
  const warm: Sizes = { small: [], large: [] };
  const restarted: Sizes = { small: [], large: [] };
  await withFolder(async (folder) => {
    await withWaybill(async (waybill) => {
      const { staff } = waybill;
      await fill(staff, 'large', many);
      await fill(staff, 'warm-up', few);
      for (let index = 0; index < smallEvents; index++) await fill(staff, `small-${index}`, few);
      for (let round = 0; round < warmRounds; round++) await timeRound(waybill, round, warm);
    }, folder);
    for (let round = 0; round < runs * restartsPerRun; round++) {
      await withWaybill(async (waybill) => {
        await registerMany(waybill.staff, 'warm-up', few);
        await timeRound(waybill, round, restarted);
      }, folder);
    }
  });

  const cases = Object.entries({ warm, 'first after a restart': restarted }).map(
    ([name, sizes]) => {
      const p50Ms = (size: keyof Sizes) => median(sizes[size].map(({ ms }) => ms));
      return { name: `Registering, ${name}`, small: p50Ms('small'), large: p50Ms('large') };
    },
  );
  printTable(
    ['p50 ms', ...[few, many].map((size) => `${figure(size)} attendees`)],
    cases.map(({ name, small, large }) => [name, figure(small, 2), figure(large, 2)]),
  );
  return cases.map(({ name, small, large }) =>
    atMost(sameWithin, `${name}, × that at an event of ${few}`, large / small),
  );
}
