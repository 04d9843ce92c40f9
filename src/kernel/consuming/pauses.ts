import { z } from 'zod';
import { aggregate } from '../slices/aggregate.ts';
import { Lease } from '../writing/lease.ts';
import type { Streams } from '../writing/streams.ts';

const ofConsumer = z.object({ consumer: z.string() });

/** There is one stream, so that an instance learns of every consumer with one read. */
export const allConsumers = 'all';

/** The names of the consumers that are paused. */
export const pauses = aggregate('pauses', {
  events: { ConsumerPaused: ofConsumer, ConsumerResumed: ofConsumer },
  initial: [] as readonly string[],
  evolve: {
    ConsumerPaused: (paused, { consumer }) => [...paused, consumer],
    ConsumerResumed: (paused, { consumer }) => paused.filter((name) => name !== consumer),
  },
});

export class PauseLease extends Lease<readonly string[]> {
  readonly #streams: Streams;

  constructor(streams: Streams) {
    super(streams, pauses, allConsumers);
    this.#streams = streams;
  }

  /** A pause is checked afresh, or a resumed consumer's messages would be held again for a second. */
  async isPaused(consumer: string): Promise<boolean> {
    if (!(await this.state()).includes(consumer)) return false;
    return (await this.#streams.current(pauses, allConsumers)).state.includes(consumer);
  }
}
