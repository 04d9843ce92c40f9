import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import pMap from 'p-map';
import { localIssuer } from '../src/local/local-issuer.ts';
import { secretsIn } from '../src/local/secrets.ts';
import type { Settings } from './load.ts';
import { Api, connections } from './support/api.ts';
import { median, percentile } from './support/numbers.ts';
import { withServer } from './support/server.ts';
import { currency } from './support/shop.ts';
import { figure, printTable } from './support/terminal.ts';
import { untilIdle, type Waybill } from './support/waybill.ts';

const cli = fileURLToPath(new URL('../dist/local/cli.js', import.meta.url));
const writesPerSecond = 200;
const patienceMs = 30_000;

interface Watched extends Waybill {
  readonly url: string;
  tokenOf(person: number): Promise<string>;
}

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
  { url, tokenOf }: Watched,
  path: string,
  person: number,
): Promise<IncomingMessage> {
  const headers = { authorization: `Bearer ${await tokenOf(person)}`, accept: 'text/event-stream' };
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
async function depositSteadily({ staff }: Waybill, account: string, writes: number) {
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

async function measure(waybill: Watched, suffix: string, readers: number, seconds: number) {
  const writes = seconds * writesPerSecond;
  const { id } = await waybill.staff.post<{ id: string }>('/accounts', { currency });
  const account = `/accounts/${id}`;
  const open = (person: number) => openStream(waybill, account + suffix, person);
  const others = await pMap(Array(readers - 1).keys(), open, { concurrency: connections });
  for (const other of others) other.resume();
  // The last to come is the last to be sent each value.
  const timed = await open(readers);
  try {
    const [arrivals, { sentAt, answerMs }] = await Promise.all([
      arrivalsIn(timed, writes),
      depositSteadily(waybill, account, writes),
    ]);
    const delaysMs = arrivals.map((arrival, index) => arrival - (sentAt[index] ?? NaN));
    return [delaysMs, answerMs].flatMap((times) => [median(times), percentile(times, 99)]);
  } finally {
    for (const stream of [timed, ...others]) stream.destroy();
    await untilIdle(waybill);
  }
}

/** From sending a write to its arrival at a reader, and to its own answer. */
export const benchLive = ({ seconds, runs }: Settings): Promise<void> =>
  withServer([cli, 'start'], async ({ url, context, peakMegabytes }) => {
    const issuer = localIssuer(secretsIn(context.env['DATA_DIR'] ?? context.cwd));
    const tokenOf = (person: number) => issuer.sign(`operator-${person}`, ['operator']);
    const staff = new Api(url, await tokenOf(0));
    const waybill = { url, tokenOf, staff, customer: staff, peakMegabytes };
    // Warms up.
    await measure(waybill, '/statement', 1, seconds);
    const rows: string[][] = [];
    for (const { name, suffix, readers } of cases) {
      const results: number[][] = [];
      while (results.length < runs) results.push(await measure(waybill, suffix, readers, seconds));
      const medians = results[0]?.map((_, at) => median(results.map((run) => run[at] ?? NaN)));
      rows.push([name, ...(medians ?? []).map((ms) => figure(ms, 1))]);
    }
    printTable(['', 'Arrival p50 ms', 'Arrival p99 ms', 'Answer p50 ms', 'Answer p99 ms'], rows);
  });
