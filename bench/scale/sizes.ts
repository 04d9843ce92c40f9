import { median } from '../support/numbers.ts';
import { figure, printTable } from '../support/terminal.ts';
import { untilIdle, withWaybill, type LocalWaybill } from '../support/waybill.ts';
import type { Store } from './stores.ts';

export type Pair<T> = readonly [small: T, large: T];
export type Timing = Record<'ms' | 'cpuMs', number>;

export const growthOf = ([small, large]: Pair<Timing>): number => large.ms / small.ms;

/** A server on each store, both idle. */
export const withBoth = <T>(
  [small, large]: Pair<Store>,
  use: (servers: Pair<LocalWaybill>) => Promise<T>,
): Promise<T> =>
  withWaybill(
    (first) =>
      withWaybill(async (second) => {
        await Promise.all([first, second].map(untilIdle));
        return use([first, second]);
      }, large.folder),
    small.folder,
  );

/** Makes one call on each server in turn, again and again for a time, and gives their medians. */
export async function timeOnBoth(
  servers: Pair<LocalWaybill>,
  { ms, calls }: { ms: number; calls: number },
  call: (waybill: LocalWaybill, round: number) => Promise<unknown>,
): Promise<Pair<Timing>> {
  const sides = servers.map((server) => ({ server, cpuMs: server.cpuMs(), times: [] as number[] }));
  const endsAt = performance.now() + ms;
  for (let round = 0; round < calls || performance.now() < endsAt; round++) {
    for (const { server, times } of round % 2 ? sides : sides.toReversed()) {
      const sentAt = performance.now();
      await call(server, round);
      times.push(performance.now() - sentAt);
    }
  }
  return sides.map(({ server, cpuMs, times }) => ({
    ms: median(times),
    cpuMs: (server.cpuMs() - cpuMs) / times.length,
  })) as [Timing, Timing];
}

export function printGrowth(stores: Pair<Store>, rows: readonly [string, Pair<Timing>][]): void {
  printTable(
    ['p50 ms', ...stores.map(({ name }) => name), 'Ratio', 'CPU ms, small', 'Large'],
    rows.map(([name, pair]) => [
      name,
      ...[...pair.map(({ ms }) => ms), growthOf(pair), ...pair.map(({ cpuMs }) => cpuMs)].map((n) =>
        figure(n, 2),
      ),
    ]),
  );
}
