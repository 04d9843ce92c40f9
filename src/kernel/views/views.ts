import type { Item, KeyRange, Store } from '../ports/store.ts';
import type { Recorded } from '../slices/events.ts';
import { cursorAfter, type Page } from '../slices/paging.ts';
import type { Counts, Projection } from '../slices/projection.ts';
import type { Position, Reader, Selection } from '../slices/tools.ts';
import { allKeys } from '../support/delete-items.ts';
import { lastCommits } from '../writing/commits.ts';
import type { GenerationLease } from './generation-lease.ts';
import type { Projector } from './projector.ts';
import { addCounts, prefixes, viewPartition } from './view-layout.ts';

const commitsPerLookBack = 50;

/** Where to look next for an event that a view is sent, given the last version not yet seen. */
type LookBack = (unseen: number, reads: number) => number;

const allTheWay: LookBack = (unseen) => unseen;

/** Recent commits and then the opening one, so that a request's cost does not grow with a stream. */
export const briefly: LookBack = (unseen, reads) => (reads < 2 ? unseen : Math.min(unseen, 1));

type ReadRange = (range: KeyRange) => Promise<Item[]>;

/** Reads the live generation of each view. */
export class Views {
  readonly #store: Store;
  readonly #lease: GenerationLease;
  readonly #projector: Projector;

  constructor(store: Store, lease: GenerationLease, projector: Projector) {
    this.#store = store;
    this.#lease = lease;
    this.#projector = projector;
  }

  /** Reads that first bring their partitions up to these positions. */
  showing(positions: readonly Position[], lookBack = allTheWay): Pick<Reader, 'list' | 'totals'> {
    const rangeOf =
      (view: Projection, partitions: readonly string[]): ReadRange =>
      async (range) => {
        for (const at of positions) await this.#catchUp(view, partitions, at, lookBack);
        const generation = await this.#lease.toRead(view);
        const reads = partitions.map((partition) =>
          this.#store.range('views', viewPartition(view.name, generation, partition), range),
        );
        return (await Promise.all(reads)).flat();
      };
    return {
      list: (view, selection) => listRows(rangeOf(view, selection.partitions), selection),
      totals: (view, partitions, keys) => sumTotals(rangeOf(view, partitions), keys),
    };
  }

  async #catchUp(
    view: Projection,
    read: readonly string[],
    position: Position,
    lookBack: LookBack,
  ): Promise<void> {
    const event =
      position.category === view.source.category &&
      (await this.#lastShown(view, position, lookBack));
    if (!event) return;
    const partitions = view.partitions(event).filter((partition) => read.includes(partition));
    await this.#projector.deliver(view, event, false, partitions);
  }

  /** The last event at or before a position that the view is sent. */
  async #lastShown(
    view: Projection,
    { id, version }: Position,
    lookBack: LookBack,
  ): Promise<Recorded | undefined> {
    for (let upTo = version, reads = 1; upTo > 0; reads++) {
      const limit = reads === 1 ? 1 : commitsPerLookBack;
      const events = (await lastCommits(this.#store, view.source, id, limit, upTo)).flat();
      const shown = events.findLast(({ type }) => view.types.has(type));
      if (shown) return shown;
      upTo = lookBack((events[0]?.version ?? 1) - 1, reads);
    }
    return undefined;
  }
}

async function listRows<Row>(
  read: ReadRange,
  { prefix = '', before = allKeys.to, cursor, limit, descending = false }: Selection,
): Promise<Page<Row>> {
  const start = prefixes.row + prefix;
  const from = cursor === undefined || descending ? '' : cursor + allKeys.from;
  const to = cursor !== undefined && descending && cursor < before ? cursor : before;
  const items = await read({ from: start + from, to: start + to, limit: limit + 1, descending });
  items.sort((one, other) => (one.key < other.key === descending ? 1 : -1));

  const last = items.length > limit ? items[limit - 1] : undefined;
  return {
    items: items.slice(0, limit).map(({ body }) => JSON.parse(body) as Row),
    next: last ? cursorAfter(last.key.slice(start.length)) : null,
  };
}

async function sumTotals(
  read: ReadRange,
  { from, to }: Pick<KeyRange, 'from' | 'to'> = allKeys,
): Promise<Map<string, Counts>> {
  const range = { from: prefixes.total + from, to: prefixes.total + to };
  const totals = new Map<string, Counts>();
  for (const { key, body } of await read({ ...range, limit: Number.MAX_SAFE_INTEGER })) {
    const name = key.slice(prefixes.total.length);
    totals.set(name, addCounts(totals.get(name), JSON.parse(body) as Counts));
  }
  // A total that has come back to zero reads as one that was never touched.
  return new Map([...totals].filter(([, counts]) => Object.keys(counts).length > 0));
}
