import { accounts } from './accounts.ts';
import { applyLoad, takeTurns, timed, warmUpSeconds, type Settings } from './load.ts';
import { withPeer } from './peer.ts';
import { printFigures } from './report.ts';
import type { Api } from './support/api.ts';
import { withFolder } from './support/folder.ts';
import type { Meter } from './support/meter.ts';
import { figure } from './support/terminal.ts';
import { untilIdle, withWaybill } from './support/waybill.ts';
import { atLeast, atMost, ratio, sameWithin, type Target } from './targets.ts';

/** A restart gives one sample, so there are more of them than there are runs elsewhere. */
const restartsPerRun = 2;
/** Each is first met after the restart, so that loading a stream is warm too. */
const warmUpStreams = 20;
const warmUpLength = 250;

interface Contender {
  readonly name: string;
  readonly fill: 'fill' | 'fillInBulk';
  /** Starts a process on the contender's folder. `settle` waits until it has nothing left to do. */
  run<T>(use: (api: Api, meter: Meter, settle: () => Promise<unknown>) => Promise<T>): Promise<T>;
}

const emmettIn = (folder: string): Contender => ({
  name: 'Emmett',
  fill: 'fillInBulk',
  run: (use) => withPeer('emmett', (api, peer) => use(api, peer, async () => {}), { folder }),
});

const waybillIn = (folder: string): Contender => ({
  name: 'Waybill',
  fill: 'fill',
  run: (use) => withWaybill((app) => use(app.staff, app, () => untilIdle(app)), folder),
});

/** Writes a stream of each length, and gives for each a way to restart and time one deposit. */
async function prepare({ name, fill, run }: Contender, lengths: readonly number[]) {
  const others = { length: warmUpLength, group: accounts('other', warmUpStreams) };
  const streams = lengths.map((length) => ({ length, group: accounts(`long-${length}`, 1) }));
  await run(async (api, _, settle) => {
    for (const { length, group } of [others, ...streams]) {
      await group.open(api);
      await group[fill](api, length - 1);
    }
    await settle();
  });

  return Object.fromEntries(
    streams.map(({ length, group }) => [
      `${name}, ${figure(length)} events`,
      () =>
        run(async (api, meter, settle) => {
          await applyLoad(1, warmUpSeconds, (sequence) => others.group.deposit(api, sequence));
          await settle();
          const { ms, cpuMs } = await timed(meter, () => group.deposit(api));
          await group.checkBalances(api);
          return { ms, cpuMs };
        }),
    ]),
  );
}

export async function benchFirstCommand({ runs, sized }: Settings): Promise<Target[]> {
  const lengths = [sized(10_000), sized(100_000)];
  const results = await withFolder(async (folder) =>
    takeTurns(runs * restartsPerRun, {
      ...(await prepare(emmettIn(folder), lengths)),
      ...(await prepare(waybillIn(folder), lengths)),
    }),
  );
  printFigures(results, { ms: ['Median ms', 2], cpuMs: ['CPU ms', 2] });
  const [emmett, , short, long] = Object.values(results);
  return [
    atLeast(30, 'First command, × as fast as Emmett', ratio('ms', emmett, short)),
    atMost(sameWithin, 'First command, × that on a tenth of the events', ratio('ms', long, short)),
  ];
}
