import pMap from 'p-map';
import type { KeyRange, Store, Write } from '../ports/store.ts';
import type { FeedIndex, Note } from '../slices/tools.ts';
import { BatchBudget } from '../support/batch-budget.ts';
import { commitsInFeed } from '../writing/commits.ts';

const itemsPerPage = 2000;
const concurrency = 16;
const cursorKey = 'cursor';

const partitionOf = ({ name }: FeedIndex, partition = ''): string => `index:${name}:${partition}`;

/** Keeps indexes of the whole feed, a page at a time, at no cost to the commands that they cover. */
export class Follower {
  readonly #store: Store;
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Callers take turns, so that this instance reads each page once. */
  async follow(index: FeedIndex, mostMs: number): Promise<boolean> {
    const deadline = performance.now() + mostMs;
    const askedAt = new Date().toISOString();
    do {
      const turn = this.#lastTurn.then(() => this.#step(index, askedAt));
      this.#lastTurn = turn.catch(() => undefined);
      if ((await turn) === 'end') return true;
    } while (performance.now() < deadline);
    return false;
  }

  async notes(index: FeedIndex, partition: string, range: KeyRange): Promise<Note[]> {
    const items = await this.#store.range('views', partitionOf(index, partition), range);
    return items.map(({ key, body }) => ({ partition, key, value: JSON.parse(body) as unknown }));
  }

  async #step(index: FeedIndex, askedAt: string): Promise<'end' | 'more'> {
    const store = this.#store;
    const saved = await store.read('views', partitionOf(index), cursorKey);
    const from = saved && (JSON.parse(saved.body) as string);
    const { items, cursor, remaining } = await store.feed('events', from, itemsPerPage);
    if (items.length === 0) return 'end';

    const commits = commitsInFeed(items);
    await pMap(
      batchesOf(index.notesOf(commits)),
      ({ partition, writes }) => store.write('views', partitionOf(index, partition), writes),
      { concurrency },
    );
    // If this conflicts, another instance has gone ahead, and the next step starts from there.
    const item = { key: cursorKey, body: JSON.stringify(cursor) };
    await store.write('views', partitionOf(index), [
      saved ? { op: 'replace', ...item, etag: saved.etag } : { op: 'create', ...item },
    ]);
    // Under load the feed is never empty, but it has been read far enough once it is past the call.
    const isPast = commits.some(([first]) => first && first.occurredAt > askedAt);
    return isPast && remaining === 0 ? 'end' : 'more';
  }
}

interface Batch {
  readonly partition: string;
  readonly budget: BatchBudget;
  readonly writes: Write[];
}

function batchesOf(notes: readonly Note[]): Batch[] {
  const batches: Batch[] = [];
  const filling = new Map<string, Batch>();
  const distinct = new Map(notes.map((note) => [`${note.partition}/${note.key}`, note]));
  for (const { partition, key, value } of distinct.values()) {
    const write = { op: 'upsert', key, body: JSON.stringify(value) } as const;
    let batch = filling.get(partition);
    while (!batch?.budget.take([write])) {
      batch = { partition, budget: new BatchBudget(), writes: [] };
      filling.set(partition, batch);
      batches.push(batch);
    }
    batch.writes.push(write);
  }
  return batches;
}
