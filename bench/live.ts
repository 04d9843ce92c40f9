import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { takeTurns, type Settings } from './load.ts';
import { printFigures } from './report.ts';
import { connections } from './support/api.ts';
import { median, percentile } from './support/numbers.ts';
import { currency } from './support/shop.ts';
import { untilIdle, withWaybill, type LocalWaybill } from './support/waybill.ts';
import { atMost, type Target } from './targets.ts';

const writesPerSecond = 200;
const patienceMs = 30_000;

interface Shown {
  readonly balance?: number;
  readonly items?: Shown[];
}

const cases = [
  { name: 'Account, 1 reader', suffix: '', readers: 1 },
  { name: 'Statement, 1 reader', suffix: '/statement', readers: 1 },
  { name: 'Account, 1,000 people', suffix: '', readers: 1000 },
];

async function openStream(
  { url, issuer }: LocalWaybill,
  path: string,
  person: number,
): Promise<IncomingMessage> {
  const token = await issuer.sign(`operator-${person}`, ['operator']);
  const headers = { authorization: `Bearer ${token}`, accept: 'text/event-stream' };
  const request = get(`${url}/api/v1${path}`, { headers, agent: false });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  if (response.statusCode !== 200) throw new Error(`${path} answered ${response.statusCode}`);
  return response;
}

/** Deposits are of 1, so the nth has arrived with the first balance of n or more. */
async function arrivalsIn(stream: IncomingMessage, writes: number): Promise<number[]> {
  const arrivals: number[] = [];
  const signal = AbortSignal.timeout((writes / writesPerSecond) * 1000 + patienceMs);
  for await (const line of createInterface({ input: stream, signal })) {
    if (!line.startsWith('data: ')) continue;
    const shown = JSON.parse(line.slice('data: '.length)) as Shown;
    const { balance = 0 } = shown.items?.[0] ?? shown;
    while (arrivals.length < balance) arrivals.push(performance.now());
    if (balance === writes) return arrivals;
  }
  throw new Error(`The reader saw ${arrivals.length} of ${writes} writes`);
}

/** Writes go out on time, whether or not those before have been answered. */
async function depositSteadily({ staff }: LocalWaybill, account: string, writes: number) {
  const sentAt: number[] = [];
  const answers: Promise<number>[] = [];
  for (const start = performance.now(); sentAt.length < writes;) {
    const earlyMs = start + (sentAt.length * 1000) / writesPerSecond - performance.now();
    if (earlyMs > 0) await sleep(earlyMs);
    const now = performance.now();
    sentAt.push(now);
    answers.push(
      staff.post(`${account}/deposits`, { amount: 1 }).then(() => performance.now() - now),
    );
  }
  return { sentAt, answerMs: await Promise.all(answers) };
}

async function measure(waybill: LocalWaybill, suffix: string, readers: number, seconds: number) {
  const writes = seconds * writesPerSecond;
  const { id } = await waybill.staff.post<{ id: string }>('/accounts', { currency });
  const account = `/accounts/${id}`;
  const open = (person: number) => openStream(waybill, account + suffix, person);
  const others = await pMap(Array(readers - 1).keys(), open, { concurrency: connections });
  for (const other of others) other.resume();
  // The last to come is the last to be sent each value.
  const timed = await open(readers);
  try {
    const cpuBefore = waybill.cpuMs();
    const [arrivals, { sentAt, answerMs }] = await Promise.all([
      arrivalsIn(timed, writes),
      depositSteadily(waybill, account, writes),
    ]);
    const delaysMs = arrivals.map((arrival, index) => arrival - (sentAt[index] ?? NaN));
    return {
      p50Ms: median(delaysMs),
      p99Ms: percentile(delaysMs, 99),
      answerP99Ms: percentile(answerMs, 99),
      cpuMs: (waybill.cpuMs() - cpuBefore) / writes,
    };
  } finally {
    for (const stream of [timed, ...others]) stream.destroy();
    await untilIdle(waybill);
  }
}

/** From sending a write to its arrival at a reader, and to its own answer. */
export const benchLive = ({ seconds, runs }: Settings): Promise<Target[]> =>
  withWaybill(async (waybill) => {
    // Warms up.
    await measure(waybill, '/statement', 1, seconds);
    const contenders = cases.map(
      ({ name, suffix, readers }) =>
        [name, () => measure(waybill, suffix, readers, seconds)] as const,
    );
    const results = await takeTurns(runs, Object.fromEntries(contenders));
    printFigures(results, {
      p50Ms: ['Arrival p50 ms', 1],
      p99Ms: ['Arrival p99 ms', 1],
      answerP99Ms: ['Answer p99 ms', 1],
      cpuMs: ['CPU ms a write', 2],
    });
    // A crowd is sent only a few values a second, which is what keeps its cost near one reader's.
    return cases
      .filter(({ readers }) => readers === 1)
      .map(({ name }) => atMost(50, `Write to live reader, p99 ms: ${name}`, results[name]?.p99Ms));
  });
