import assert from 'node:assert/strict';
import { contribution, project, type Counts, type Projection } from '../slices/projection.ts';
import { asStored, type History } from './history.ts';

export interface Projected<Row> {
  thenPartitions(...expected: string[]): void;
  /** In the order of their keys. */
  thenRows(...expected: Row[]): void;
  thenTotals(expected: Readonly<Record<string, Counts>>): void;
}

/** `chosen` picks among several partitions. By default it is the first. */
export function projected<Row>(
  { events, stream: { id, acl } }: History,
  view: Projection<Row>,
  chosen?: string,
): Projected<Row> {
  const handled = events.filter(({ type }) => view.types.has(type));
  const partitions = [...new Set(handled.flatMap((event) => view.partitions(event)))];
  const partition = partitions.find((name) => name === (chosen ?? name));
  const version = events.findLast(({ type }) => view.cases.has(type))?.version ?? 0;
  const { state, entries } = project(view, view.initial, events);
  const shown =
    partition === undefined
      ? undefined
      : contribution(view, state, { id, version, partition }, acl);
  const byKey = shown && { ...Object.fromEntries(entries), ...shown.rows };
  const rows = Object.entries(byKey ?? {})
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .map(([, row]) => row);
  return {
    thenPartitions(...expected) {
      assert.deepEqual(partitions, expected);
    },
    thenRows(...expected) {
      assert.deepEqual(asStored(rows), asStored(expected));
    },
    thenTotals(expected) {
      assert.deepEqual(shown?.totals ?? {}, expected);
    },
  };
}
