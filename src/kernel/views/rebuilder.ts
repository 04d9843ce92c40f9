import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import type { Store } from '../ports/store.ts';
import type { Catalog } from '../slices/catalog.ts';
import type { Projection } from '../slices/projection.ts';
import type { Stretch, Walk } from '../slices/tools.ts';
import { deleteItems } from '../support/delete-items.ts';
import { FeedEnd } from '../support/feed-end.ts';
import { commitsInFeed, type Commit } from '../writing/commits.ts';
import { leaseMs } from './generation-lease.ts';
import type { Projector } from './projector.ts';
import { viewPartition } from './view-layout.ts';

/** Work is saved this often. It is longer than a lease, which only a first stretch must wait out. */
const stretchMs = 1.5 * leaseMs;
const concurrency = 500;

/** What one page of the feed holds of one stream, for one of its partitions. */
interface Share {
  readonly partition: string;
  readonly id: string;
  readonly version: number;
  readonly commits: readonly Commit[];
}

/** Walks the feed to fill a generation of a view, or to clear one. It runs no processor. */
export class Rebuilder {
  readonly #store: Store;
  readonly #catalog: Catalog;
  readonly #projector: Projector;

  constructor(store: Store, catalog: Catalog, projector: Projector) {
    this.#store = store;
    this.#catalog = catalog;
    this.#projector = projector;
  }

  /** Until every instance writes this generation, events can pass it by, so the end is not the end. */
  fill(walk: Walk): Promise<Stretch> {
    const { generation, cursor } = walk;
    // The first generation is the one that an instance writes unless it has heard otherwise.
    const isNews = cursor === undefined && generation > 1;
    return this.#walk(walk, isNews ? leaseMs : 0, (view, share) => {
      const { partition, id, version, commits } = share;
      return this.#projector.catchUp({ view, generation, partition, id }, version, commits);
    });
  }

  clear(walk: Walk): Promise<Stretch> {
    const cleared = new Set<string>();
    return this.#walk(walk, 0, async (view, { partition }) => {
      if (cleared.has(partition)) return;
      cleared.add(partition);
      await deleteItems(this.#store, 'views', viewPartition(view.name, walk.generation, partition));
    });
  }

  async #walk(
    walk: Walk,
    leastMs: number,
    handle: (view: Projection, share: Share) => Promise<void>,
  ): Promise<Stretch> {
    const view = this.#catalog.projections.get(walk.view);
    if (!view) throw new Error(`There is no projection "${walk.view}".`);
    const startedAt = performance.now();
    const elapsedMs = (): number => performance.now() - startedAt;
    // Once no lease is left to wait out, the deliveries see to whatever is written from now on.
    const end = leastMs === 0 ? new FeedEnd() : undefined;
    for (let { cursor } = walk, walked = 0; ;) {
      const leftMs = leastMs - elapsedMs();
      const page = await this.#store.feed('events', cursor, walk.batchSize);
      if (page.items.length === 0 && leftMs <= 0) return { walked, remaining: 0 };
      if (page.items.length === 0) await sleep(leftMs);
      const shares = sharesOf(view, commitsInFeed(page.items, view.source));
      await pMap(shares, (share) => handle(view, share), { concurrency });
      ({ cursor } = page);
      walked += page.items.length;
      if (end?.isReachedWith(page)) return { walked, remaining: 0 };
      if (elapsedMs() > stretchMs && !end?.isNear) {
        return { walked, remaining: page.remaining, cursor };
      }
    }
  }
}

function sharesOf(view: Projection, page: readonly Commit[]): Share[] {
  const streams = new Map<string, Commit[]>();
  for (const commit of page) {
    const id = commit[0]?.aggregateId ?? '';
    if (!streams.get(id)?.push(commit)) streams.set(id, [commit]);
  }
  return [...streams].flatMap(([id, commits]) => {
    // The feed gives the commits of one batch in any order.
    commits.sort(([one], [other]) => (one?.version ?? 0) - (other?.version ?? 0));
    const versions = new Map<string, number>();
    for (const event of commits.flat()) {
      if (!view.types.has(event.type)) continue;
      for (const partition of view.partitions(event)) versions.set(partition, event.version);
    }
    return [...versions].map(([partition, version]) => ({ partition, id, version, commits }));
  });
}
