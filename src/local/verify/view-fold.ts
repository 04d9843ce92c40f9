import type { Projection, Recorded } from '../../kernel/index.ts';
import { contribution, project } from '../../kernel/slices/projection.ts';
import { prefixes, viewPartition, type Checkpoint } from '../../kernel/views/view-layout.ts';
import { hasCommitAfter, type Commit } from '../../kernel/writing/commits.ts';
import { streamOf } from './findings.ts';
import { isStoredAs } from './reading.ts';
import type { Tools } from './rules.ts';
import type { LiveView, ViewPartitions } from './view-partitions.ts';

interface Place {
  readonly partition: string;
  readonly name: string;
  readonly checkpoint: Checkpoint | undefined;
  readonly etag: string | undefined;
  /** The last version that the partition is sent. */
  due: number;
  entries: number;
  isCompared: boolean;
}

/** Folds one stream for one view, and compares each partition as it passes its checkpoint. */
export class ViewFold {
  readonly #live: LiveView;
  readonly #view: Projection;
  readonly #tools: Tools;
  readonly #places = new Map<string, Place>();
  #state: unknown;
  #shownVersion = 0;

  constructor(live: LiveView, tools: Tools) {
    this.#live = live;
    this.#view = live.view;
    this.#tools = tools;
    this.#state = live.view.initial;
  }

  async apply(commit: Commit, last: Recorded): Promise<void> {
    const view = this.#view;
    for (const event of commit) {
      if (view.cases.has(event.type)) this.#shownVersion = event.version;
      if (!view.types.has(event.type)) continue;
      for (const partition of view.partitions(event)) {
        const place = this.#places.get(partition) ?? (await this.#open(partition, event));
        place.due = event.version;
      }
    }
    const { state, entries } = project(view, this.#state, commit);
    this.#state = state;
    for (const place of this.#places.values()) {
      const applied = place.checkpoint?.version ?? 0;
      if (applied < last.version) continue;
      place.entries += entries.length;
      const fault = await this.#faultAmong(entries, place);
      if (fault) this.#tools.findings.damage('views', streamOf(last), fault);
      if (applied === last.version) await this.#compare(place, last);
    }
  }

  /** `isPruned`: entries may have outlived their events, and so cannot be counted. */
  async end(last: Recorded, isPruned: boolean, partitions: ViewPartitions): Promise<void> {
    const { findings, store } = this.#tools;
    for (const { name, checkpoint, due, entries, isCompared } of this.#places.values()) {
      const applied = checkpoint?.version ?? 0;
      partitions.note(this.#live, name, applied, isPruned && this.#view.entries ? NaN : entries);
      if (applied < due) {
        const detail = `${name} stops at version ${applied} of ${due}`;
        findings.owed([last], 'views', streamOf(last), detail);
      } else if (!isCompared && !(await hasCommitAfter(store, streamOf(last), last.version))) {
        const detail = `${name} shows version ${applied}, which ends no stored commit`;
        findings.damage('views', streamOf(last), detail);
      }
    }
  }

  async #open(partition: string, { aggregateId }: Recorded): Promise<Place> {
    const name = viewPartition(this.#view.name, this.#live.generation, partition);
    const item = await this.#tools.store.read('views', name, prefixes.checkpoint + aggregateId);
    const checkpoint = item && (JSON.parse(item.body) as Checkpoint);
    const progress = { due: 0, entries: 0, isCompared: false };
    const place = { partition, name, checkpoint, etag: item?.etag, ...progress };
    this.#places.set(partition, place);
    return place;
  }

  async #compare(place: Place, last: Recorded): Promise<void> {
    const { store, findings } = this.#tools;
    const { partition, name, checkpoint, etag } = place;
    const { aggregateId: id, metadata } = last;
    const placement = { id, version: this.#shownVersion, partition };
    const { rows, totals } = contribution(this.#view, this.#state, placement, metadata.acl);
    place.isCompared = true;
    const fault = isStoredAs(
      [this.#state, totals, Object.keys(rows)],
      [checkpoint?.state ?? null, checkpoint?.totals, checkpoint?.rowKeys],
    )
      ? await this.#faultAmong(Object.entries(rows), place)
      : `its checkpoint in ${name} differs from the fold`;
    if (!fault) return;
    // A store with no snapshot may have moved on between the reads.
    const hasMoved = (await store.read('views', name, prefixes.checkpoint + id))?.etag !== etag;
    if (hasMoved) findings.inFlight++;
    else findings.damage('views', streamOf(last), fault);
  }

  async #faultAmong(rows: [string, unknown][], { name }: Place): Promise<string | undefined> {
    for (const [key, row] of rows) {
      const item = await this.#tools.store.read('views', name, prefixes.row + key);
      if (!item) return `its row ${key} is missing from ${name}`;
      if (!isStoredAs(row, JSON.parse(item.body))) {
        return `its row ${key} in ${name} differs from the fold`;
      }
    }
    return undefined;
  }
}
