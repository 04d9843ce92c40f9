import type { Aggregate } from '../slices/aggregate.ts';
import type { EventSchemas } from '../slices/events.ts';
import type { Streams } from './streams.ts';

/** No instance acts on knowledge older than this, so a change that is this old is known to all. */
export const leaseMs = 1000;

/** The state of a stream that every instance consults all the time, for one read a second. */
export class Lease<State> {
  readonly #read: () => Promise<State>;
  #held: { state: Promise<State>; until: number } | undefined;

  constructor(streams: Streams, of: Aggregate<EventSchemas, State>, id: string) {
    this.#read = async () => (await streams.current(of, id)).state;
  }

  /** For when this instance has seen the stream change. */
  readonly end = (): void => {
    this.#held = undefined;
  };

  protected state(): Promise<State> {
    const now = performance.now();
    if (!this.#held || now >= this.#held.until) {
      const state = this.#read();
      state.catch(this.end);
      this.#held = { state, until: now + leaseMs };
    }
    return this.#held.state;
  }
}
