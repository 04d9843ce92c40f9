import type { Recorded } from '../../kernel/index.ts';
import { emptyStream, fold, type Aggregate, type Stream } from '../../kernel/slices/aggregate.ts';
import { streamName } from '../../kernel/slices/ids.ts';
import { eventsPerSnapshot } from '../../kernel/writing/snapshots.ts';
import { commitsOf, isStoredAs, lastEvent } from './reading.ts';
import type { Rule, Tools } from './rules.ts';
import { ViewFold } from './view-fold.ts';
import type { LiveView, ViewPartitions } from './view-partitions.ts';

/** An aggregate, and all that is checked of its streams. */
export interface Kind {
  readonly of: Aggregate;
  readonly rules: readonly Rule[];
  readonly views: readonly LiveView[];
}

/** Reads a stream once, for its versions, its snapshot, its rules and its views. */
export async function auditStream(
  { of, rules, views }: Kind,
  id: string,
  partitions: ViewPartitions,
  tools: Tools,
): Promise<void> {
  const { store, findings } = tools;
  const name = streamName(of.category, id);
  const folds = views.map((view) => new ViewFold(view, tools));
  let stream = emptyStream(of, id);
  let snapshot: Stream | null | undefined;
  let last: Recorded | undefined;
  let isPruned = false;

  for await (const commit of commitsOf(store, of, id)) {
    const first = commit[0]?.version ?? NaN;
    if (stream.isClosed) findings.damage('versions', name, `has version ${first} after closing`);
    if (first !== stream.version + 1 && !isPruned) {
      isPruned = first > stream.version && !!(await lastEvent(store, of, id))?.metadata.closed;
      const detail = `goes from version ${stream.version} to ${first}`;
      if (!isPruned) findings.damage('versions', name, detail);
    }
    // Pruning may be halfway. The closing commit stands for all that came before it.
    if (isPruned && !commit[0]?.metadata.closed) continue;

    for (const event of commit) {
      stream = fold(of, stream, [(last = event)]);
      for (const rule of rules) rule.step?.(stream.state, event, tools);
    }
    if (last) for (const view of folds) await view.apply(commit, last);

    if (snapshot === undefined && stream.version >= eventsPerSnapshot) {
      const item = await store.read('snapshots', name, of.shape);
      snapshot = item ? (JSON.parse(item.body) as Stream) : null;
    }
    if (snapshot?.version === stream.version && !isStoredAs(stream.state, snapshot.state)) {
      findings.damage('versions', name, `its snapshot of version ${stream.version} is wrong`);
    }
  }
  if (!last) return;
  for (const view of folds) await view.end(last, isPruned, partitions);
  for (const rule of rules) await rule.end?.({ ...stream, ending: [last] }, name, tools);
}
