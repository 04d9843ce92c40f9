import { availableParallelism, cpus, totalmem } from 'node:os';
import type { Result } from './load.ts';
import { figure, printTable } from './support/terminal.ts';

type Column = readonly [heading: string, decimals: number];

/** A row for each contender, and a column for each figure that is named. */
export function printFigures<Key extends string>(
  results: Record<string, Record<NoInfer<Key>, number>>,
  columns: Record<Key, Column>,
): void {
  const shown = Object.entries(columns) as [Key, Column][];
  printTable(
    ['', ...shown.map(([, [heading]]) => heading)],
    Object.entries(results).map(([name, figures]) => [
      name,
      ...shown.map(([key, [, decimals]]) => figure(figures[key], decimals)),
    ]),
  );
}

export function printResults(results: Record<string, Result>): void {
  printFigures(results, {
    perSecond: ['A second', 0],
    p50Ms: ['p50 ms', 2],
    p99Ms: ['p99 ms', 2],
    cpuMs: ['CPU ms each', 3],
    peakMegabytes: ['Peak MB', 0],
  });
}

export function hardware(): string {
  const model = cpus()[0]?.model.replace(/^unknown$/, '');
  return [
    `${availableParallelism()} ${process.arch} cores${model ? ` (${model})` : ''}`,
    `${figure(totalmem() / 2 ** 30)} GiB`,
    process.platform,
    `Node ${process.versions.node}`,
  ].join(', ');
}
