import { setTimeout as sleep } from 'node:timers/promises';
import { accounts, type Accounts } from './accounts.ts';
import { takeTurns, timed, type Settings } from './load.ts';
import { withPeer } from './peer.ts';
import { printFigures } from './report.ts';
import type { Api } from './support/api.ts';
import { withCopyOf, withFolder } from './support/folder.ts';
import type { Meter } from './support/meter.ts';
import { figure } from './support/terminal.ts';
import { untilIdle, withWaybill } from './support/waybill.ts';
import { atLeast, atMost, ratio, sameWithin, type Target } from './targets.ts';

const streams = 1000;
const pollMs = 20;

interface Projection {
  readonly name: string;
  readonly status: string;
  readonly generation: number;
}

async function rebuildStatements(staff: Api): Promise<void> {
  const read = async () => {
    const { items } = await staff.get<{ items: Projection[] }>('/ops/projections');
    return items.find(({ name }) => name === 'statements') as Projection;
  };
  const before = await read();
  await staff.post('/ops/projections/statements/rebuild', {});
  let now = await read();
  for (; now.status !== 'live'; now = await read()) await sleep(pollMs);
  if (now.generation <= before.generation) throw new Error('The old statements are still live');
}

async function rate(server: Meter, events: number, rebuild: () => Promise<unknown>) {
  const { ms, cpuMs } = await timed(server, rebuild);
  return {
    perSecond: (events * 1000) / ms,
    seconds: ms / 1000,
    cpuMicroseconds: (cpuMs * 1000) / events,
    peakMegabytes: server.peakMegabytes(),
  };
}

/** In a new process, on a copy of the store, so that no run leaves work or memory to the next. */
const onWaybill = (store: string, filled: Accounts, events: number) =>
  withCopyOf(store, (folder) =>
    withWaybill(async (waybill) => {
      await untilIdle(waybill);
      const figures = await rate(waybill, events, () => rebuildStatements(waybill.staff));
      await filled.checkLastLines(waybill.staff);
      return figures;
    }, folder),
  );

const onEmmett = (store: string, filled: Accounts, events: number) =>
  withCopyOf(store, (folder) =>
    withPeer(
      'emmett',
      async (api, server) => {
        const figures = await rate(server, events, () => api.post('/catch-up', {}));
        await filled.checkLastLines(api);
        return figures;
      },
      { folder },
    ),
  );

async function compare({ runs, sized }: Settings, ourStore: string, theirStore: string) {
  const [ours, theirs] = [accounts('saver', streams), accounts('saver', streams)];
  const deposits = sized(100);
  const [few, many] = [deposits * streams, 10 * deposits * streams];
  const grow = (more: number, first?: Accounts['open']) =>
    withWaybill(async (waybill) => {
      await first?.(waybill.staff);
      await ours.fill(waybill.staff, more);
      await untilIdle(waybill);
    }, ourStore);

  await grow(deposits, ours.open);
  const fillEmmett = (api: Api) => theirs.open(api).then(() => theirs.fillInBulk(api, deposits));
  await withPeer('emmett', fillEmmett, { folder: theirStore });
  const beside = await takeTurns(runs, {
    [`Emmett, ${figure(few)} events`]: () => onEmmett(theirStore, theirs, few),
    [`Waybill, ${figure(few)} events`]: () => onWaybill(ourStore, ours, few),
  });
  await grow(9 * deposits);
  return { ...beside, [`Waybill, ${figure(many)} events`]: await onWaybill(ourStore, ours, many) };
}

export async function benchRebuild(settings: Settings): Promise<Target[]> {
  const results = await withFolder((ours) =>
    withFolder((theirs) => compare(settings, ours, theirs)),
  );
  printFigures(results, {
    perSecond: ['Events a second', 0],
    seconds: ['Seconds', 2],
    cpuMicroseconds: ['CPU µs each', 1],
    peakMegabytes: ['Peak MB', 0],
  });
  const [emmett, few, many] = Object.values(results);
  return [
    atLeast(5, 'Rebuild, × Emmett', ratio('perSecond', few, emmett)),
    atMost(sameWithin, "Rebuild's memory, × that at a tenth", ratio('peakMegabytes', many, few)),
  ];
}
