import type { Counts } from '../slices/projection.ts';

/** A partition of a view holds three kinds of item, told apart by these key prefixes. */
export const prefixes = { row: 'row.', total: 'total.', checkpoint: 'stream.' } as const;

/** How far one stream has been applied to a partition, and what it contributes there. */
export interface Checkpoint {
  /** Always the last version of a commit. */
  readonly version: number;
  /** Of the last event that the view has a case for. */
  readonly shownVersion: number;
  /** Of the projection that folded the state. Absent: 1. */
  readonly viewVersion?: number;
  readonly state: unknown;
  readonly rowKeys: readonly string[];
  readonly totals: Readonly<Record<string, Counts>>;
}

export function viewPartition(view: string, generation: number, partition: string): string {
  return `${view}.${generation}:${partition}`;
}

/** What a write to a partition is announced as, whatever its generation. */
export function viewChange(view: string, partition: string): string {
  return `${view}/${partition}`;
}

/** `counts + sign × more`, leaving out what comes to zero. */
export function addCounts(counts: Counts = {}, more: Counts = {}, sign = 1): Counts {
  const sum: Record<string, number> = {};
  for (const name in counts) {
    const count = (counts[name] ?? 0) + sign * (more[name] ?? 0);
    if (count !== 0) sum[name] = count;
  }
  for (const name in more) if (more[name] && !(name in counts)) sum[name] = sign * more[name];
  return sum;
}
