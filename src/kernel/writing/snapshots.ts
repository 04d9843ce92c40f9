import { about, type Logger } from '../ports/logger.ts';
import type { Store } from '../ports/store.ts';
import type { Aggregate, Stream } from '../slices/aggregate.ts';
import type { EventSchemas } from '../slices/events.ts';
import { streamName } from '../slices/ids.ts';
import { messageOf } from '../support/errors.ts';

export const eventsPerSnapshot = 50;
/** A busy stream's snapshot would be out of date before it was written. */
const eventsPerBusySnapshot = 500;

/** A snapshot that is missing, stale or unreadable costs only time, so nothing here fails. */
export class Snapshots {
  readonly #store: Store;
  readonly #log: Logger;
  /** States whose snapshot was put off, until their stream is quiet. */
  readonly #owed = new WeakSet<Stream>();

  constructor(store: Store, log: Logger) {
    this.#store = store;
    this.#log = log;
  }

  async read<State>(
    of: Aggregate<EventSchemas, State>,
    id: string,
  ): Promise<Stream<State> | undefined> {
    try {
      const item = await this.#store.read('snapshots', streamName(of.category, id), of.shape);
      const stream = item && (JSON.parse(item.body) as Stream<State>);
      return stream?.id === id && Number.isInteger(stream.version) ? stream : undefined;
    } catch (error) {
      this.#warn(of, id, error);
      return undefined;
    }
  }

  saveIfDue(of: Aggregate, before: Stream, after: Stream, isBusy: boolean): void {
    const passes = (period: number): boolean =>
      Math.floor(after.version / period) > Math.floor(before.version / period);
    if (!passes(eventsPerSnapshot) && !this.#owed.has(before)) return;
    if (isBusy && !passes(eventsPerBusySnapshot)) this.#owed.add(after);
    else this.save(of, after);
  }

  /** Keyed by shape, so that old and new code running side by side do not undo each other's. */
  save(of: Aggregate, stream: Stream): void {
    const write = { op: 'upsert', key: of.shape, body: JSON.stringify(stream) } as const;
    this.#store
      .write('snapshots', streamName(of.category, stream.id), [write])
      .catch((error: unknown) => {
        this.#warn(of, stream.id, error);
      });
  }

  #warn(of: Aggregate, aggregateId: string, error: unknown): void {
    const fields = { ...about(of.category), aggregateId, error: messageOf(error) };
    this.#log.warn(fields, 'A snapshot was passed over');
  }
}
