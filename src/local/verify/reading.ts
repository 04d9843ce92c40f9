import { isDeepStrictEqual } from 'node:util';
import type { Recorded } from '../../kernel/index.ts';
import type { Container, Item, Store } from '../../kernel/ports/store.ts';
import { emptyStream, fold, type Aggregate, type Stream } from '../../kernel/slices/aggregate.ts';
import type { EventSchemas } from '../../kernel/slices/events.ts';
import { allKeys } from '../../kernel/support/delete-items.ts';
import {
  commitsAfter,
  lastCommits,
  type Commit,
  type Source,
} from '../../kernel/writing/commits.ts';

const pageSize = 500;

export interface Folded<State> extends Stream<State> {
  /** The last event, or none if the stream is missing. */
  readonly ending: readonly Recorded[];
}

/** Every stored commit of a stream, gaps or not, a page at a time. */
export async function* commitsOf(store: Store, of: Source, id: string): AsyncGenerator<Commit> {
  for (let after = 0; ;) {
    const page = await commitsAfter(store, of, id, after, pageSize);
    yield* page;
    if (page.length < pageSize) return;
    after = page.at(-1)?.[0]?.version ?? Infinity;
  }
}

/** From the events alone: an audit trusts no snapshot and no cache. */
export async function folded<State>(
  store: Store,
  of: Aggregate<EventSchemas, State>,
  id: string,
): Promise<Folded<State>> {
  let stream: Folded<State> = { ...emptyStream(of, id), ending: [] };
  for await (const commit of commitsOf(store, of, id)) {
    stream = { ...fold(of, stream, commit), ending: commit.slice(-1) };
  }
  return stream;
}

export async function lastEvent(
  store: Store,
  of: Source,
  id: string,
): Promise<Recorded | undefined> {
  return (await lastCommits(store, of, id, 1))[0]?.at(-1);
}

export async function* itemsOf(
  store: Store,
  container: Container,
  partition: string,
): AsyncGenerator<Item> {
  for (let from: string = allKeys.from; ;) {
    const page = await store.range(container, partition, { ...allKeys, from, limit: pageSize });
    yield* page;
    if (page.length < pageSize) return;
    from = (page.at(-1)?.key ?? '') + allKeys.from;
  }
}

/** Equal as stored, whatever the order of the fields. */
export function isStoredAs(value: unknown, stored: unknown): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify([value])), [stored ?? null]);
}
