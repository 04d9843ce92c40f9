import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pMap from 'p-map';
import { pino } from 'pino';
import { localIssuer } from '../src/local/local-issuer.ts';
import { secretsIn } from '../src/local/secrets.ts';
import { localSettings } from '../src/local/settings.ts';
import { startWaybill } from '../src/local/waybill.ts';
import type { Settings } from './load.ts';
import { Api, connections } from './support/api.ts';
import { median, percentile } from './support/numbers.ts';
import { figure, printTable } from './support/terminal.ts';
import { untilIdle } from './support/waybill.ts';

const few = 50;
/** The small side is spread over several events, so that none grows far past its size. */
const smallEvents = 10;
const warmRounds = 100;
const restartsPerRun = 5;

type Sizes = Record<'small' | 'large', number[]>;

let attendees = 0;
async function register(api: Api, eventId: string): Promise<number> {
  const body = { name: 'Attendee', email: `attendee-${++attendees}@example.com` };
  const sentAt = performance.now();
  const { status } = await api.post<{ status: string }>(`/events/${eventId}/registrations`, body);
  if (status !== 'registered') throw new Error(`A registration for ${eventId} is ${status}`);
  return performance.now() - sentAt;
}

async function fill(api: Api, id: string, count: number): Promise<void> {
  const times = {
    timeZone: 'UTC',
    startsAt: '2999-06-01T09:00:00Z',
    endsAt: '2999-06-02T09:00:00Z',
  };
  await api.post('/events', { id, title: id, location: 'Faro', ...times, capacity: 1_000_000 });
  await pMap(Array.from({ length: count }), () => register(api, id), { concurrency: connections });
  const { registered } = await api.get<{ registered: number }>(`/events/${id}`);
  if (registered !== count) throw new Error(`${id} has ${registered} registered, not ${count}`);
}

/** Runs the app in this process, where it can be started again on the same folder. */
async function running(folder: string, use: (api: Api) => Promise<void>): Promise<void> {
  const settings = localSettings({ PORT: '0', DATA_DIR: folder });
  const waybill = await startWaybill(settings, pino({ enabled: false }));
  try {
    const token = await localIssuer(secretsIn(folder)).sign('staff', ['operator']);
    await use(new Api(waybill.url, token));
  } finally {
    await waybill.stop();
  }
}

const idle = (api: Api) => untilIdle({ staff: api, customer: api, peakMegabytes: () => undefined });

/** One registration for each size. They take turns to go first, and each finds the app idle. */
async function timeRound(api: Api, round: number, into: Sizes): Promise<void> {
  for (const size of round % 2 ? (['small', 'large'] as const) : (['large', 'small'] as const)) {
    await idle(api);
    into[size].push(await register(api, size === 'large' ? size : `small-${round % smallEvents}`));
  }
}

export async function benchRegistrations({ runs }: Settings, many = 50_000): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'waybill-bench-'));
  const discard = () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  const warm: Sizes = { small: [], large: [] };
  const restarted: Sizes = { small: [], large: [] };
  process.once('exit', discard);
  try {
    await running(folder, async (api) => {
      await fill(api, 'large', many);
      await fill(api, 'warm-up', few);
      for (let index = 0; index < smallEvents; index++) await fill(api, `small-${index}`, few);
      for (let round = 0; round < warmRounds; round++) await timeRound(api, round, warm);
    });
    for (let round = 0; round < runs * restartsPerRun; round++) {
      await running(folder, async (api) => {
        await register(api, 'warm-up');
        await timeRound(api, round, restarted);
      });
    }
  } finally {
    process.off('exit', discard);
    discard();
  }

  const figures = (latencies: number[]) =>
    [median(latencies), percentile(latencies, 90)].map((ms) => figure(ms, 2));
  printTable(
    ['', ...[few, many].flatMap((size) => [`${figure(size)}: p50 ms`, 'p90 ms']), 'Ratio of p50'],
    Object.entries({ Warm: warm, 'First after a restart': restarted }).map(([name, sizes]) => [
      name,
      ...figures(sizes.small),
      ...figures(sizes.large),
      figure(median(sizes.large) / median(sizes.small), 2),
    ]),
  );
}
