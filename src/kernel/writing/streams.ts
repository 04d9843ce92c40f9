import type { EventEmitter } from 'node:events';
import { LRUCache } from 'lru-cache';
import type { Logger } from '../ports/logger.ts';
import type { Store } from '../ports/store.ts';
import { emptyStream, fold, type Aggregate, type Stream } from '../slices/aggregate.ts';
import type { EventSchemas } from '../slices/events.ts';
import { streamName } from '../slices/ids.ts';
import { commitsToFold, hasCommitAfter, lastUnopened } from './commits.ts';
import { eventsPerSnapshot, Snapshots } from './snapshots.ts';

const cachedStreams = 10_000;
/** Far below the least grace before a closed stream is pruned. */
const cacheLifeMs = 60 * 60_000;
const commitsPerRead = 500;
const pollMs = 250;

type Of<State> = Aggregate<EventSchemas, State>;

/** The states of streams, from a bounded cache that may be behind but is never wrong. */
export class Streams {
  readonly #cache = new LRUCache<string, Stream>({
    max: cachedStreams,
    ttl: cacheLifeMs,
    ttlResolution: 0,
  });
  readonly #changes: EventEmitter;
  readonly #store: Store;
  readonly #snapshots: Snapshots;

  /** `changes` emits a stream's name when this instance sees it advance. */
  constructor(store: Store, log: Logger, changes: EventEmitter) {
    this.#changes = changes;
    this.#store = store;
    this.#snapshots = new Snapshots(store, log);
  }

  cached<State>(of: Of<State>, id: string): Stream<State> | undefined {
    return this.#cache.get(streamName(of.category, id)) as Stream<State> | undefined;
  }

  current<State>(of: Of<State>, id: string): Promise<Stream<State>> {
    const cached = this.cached(of, id);
    return cached ? this.confirm(of, cached) : this.load(of, id);
  }

  /** The same object if it is still current. */
  async confirm<State>(of: Of<State>, stream: Stream<State>): Promise<Stream<State>> {
    const name = streamName(of.category, stream.id);
    const isBehind = await hasCommitAfter(this.#store, name, stream.version);
    return isBehind ? this.readAgain(of, stream) : stream;
  }

  /** For a stream that is known to have moved on. */
  readAgain<State>(of: Of<State>, stream: Stream<State>): Promise<Stream<State>> {
    return stream.version > 0 ? this.#catchUp(of, stream) : this.load(of, stream.id);
  }

  /** One request for a short stream and two for a long one: its last commits, then its snapshot. */
  async load<State>(of: Of<State>, id: string): Promise<Stream<State>> {
    const tail = await lastUnopened(this.#store, of, id, eventsPerSnapshot);
    const missing = (tail[0]?.firstVersion ?? 1) - 1;
    const last = tail.pop()?.open() ?? [];
    if (last[0]?.metadata.closed) return this.#keep(of, fold(of, emptyStream(of, id), last));
    const snapshot = missing > 0 ? await this.#snapshots.read(of, id) : undefined;
    const base = snapshot ?? emptyStream(of, id);
    if (base.version >= missing) {
      const earlier = tail.flatMap((commit) =>
        commit.firstVersion > base.version ? commit.open() : [],
      );
      const unseen = [...earlier, ...last.filter(({ version }) => version > base.version)];
      return this.#keep(of, fold(of, base, unseen));
    }
    const stream = await this.#catchUp(of, base);
    this.#snapshots.save(of, stream);
    return stream;
  }

  async #catchUp<State>(of: Of<State>, known: Stream<State>): Promise<Stream<State>> {
    let stream = known;
    for (let isMore = true; isMore;) {
      const commits = await commitsToFold(
        this.#store,
        of,
        known.id,
        stream.version,
        commitsPerRead,
      );
      stream = fold(of, stream, commits.flat());
      isMore = commits.length === commitsPerRead;
    }
    return this.#keep(of, stream);
  }

  /** Takes note of a write of our own. `isBusy`: another is about to follow. */
  advanced(of: Aggregate, before: Stream, after: Stream, isBusy: boolean): void {
    this.#keep(of, after);
    this.#snapshots.saveIfDue(of, before, after, isBusy);
  }

  /** Wakes at once on this instance's writes, and polls for those of others. */
  async until<State>(
    of: Of<State>,
    id: string,
    holds: (state: State) => boolean,
    givesUp: () => boolean,
  ): Promise<boolean> {
    for (;;) {
      const stream = this.cached(of, id) ?? (await this.load(of, id));
      if (holds(stream.state)) return true;
      if (givesUp()) return false;
      if (!(await this.#changesSoon(streamName(of.category, id)))) await this.confirm(of, stream);
    }
  }

  #changesSoon(name: string): Promise<boolean> {
    return new Promise((resolve) => {
      const wake = (changed: boolean): void => {
        clearTimeout(timer);
        this.#changes.off(name, wake);
        resolve(changed);
      };
      const timer = setTimeout(wake, pollMs, false);
      this.#changes.on(name, wake);
    });
  }

  /** Also one that does not exist: to confirm that is a point read, and to load it a query. */
  #keep<State>(of: Of<State>, stream: Stream<State>): Stream<State> {
    const name = streamName(of.category, stream.id);
    if (stream.version > (this.#cache.peek(name)?.version ?? -1)) {
      this.#cache.set(name, stream);
      if (stream.version > 0) this.#changes.emit(name, true);
    }
    return stream;
  }
}
