import { z } from 'zod';
import type { Aggregate } from './aggregate.ts';
import type { Command } from './command.ts';
import type { EventSchemas, Recorded } from './events.ts';
import type { Processor } from './processor.ts';

const msPerDay = 86_400_000;

interface RetentionSpec<Events extends EventSchemas, State, Closing extends keyof Events> {
  readonly source: Aggregate<Events, State>;
  /** When a stream's books close, in epoch milliseconds, given its first event. */
  closesAt(opening: Recorded): number;
  /** The aggregate and each projection of it must be able to start from this event alone. */
  readonly closingEvent: Closing;
  carryForward(state: State): z.output<Events[Closing]>;
  /** Deletes what lies between the opening and the closing commit. Absent: nothing is deleted. */
  readonly deleteDetailAfterDays?: number;
}

export interface Retention extends Processor {
  readonly closingEvent: string;
}

/** Closes each stream of an aggregate for good, and later prunes it if it is told to. */
export function retention<
  Events extends EventSchemas,
  State,
  Closing extends keyof Events & string,
>(name: string, spec: RetentionSpec<Events, State, Closing>): Retention {
  const { source, closingEvent, deleteDetailAfterDays: graceDays } = spec;
  // A cache that outlived the detail would take a deleted version for a free one.
  if (graceDays !== undefined && graceDays < 1) {
    throw new Error(`"${name}" must keep the detail for at least a day.`);
  }
  const close: Command<unknown, State> = {
    kind: 'command',
    name: `${source.category}.close`,
    aggregate: source,
    input: z.object({}),
    closes: true,
    decide: (state) => [{ type: closingEvent, data: spec.carryForward(state) }],
  };
  return {
    kind: 'processor',
    name,
    source,
    closingEvent,
    types: 'opening',
    uses: {},
    beforeAnswer: false,
    async handle(opening, { attempt, system, againAt, now }) {
      const { aggregateId: id } = opening;
      if (now() < spec.closesAt(opening)) return againAt(spec.closesAt(opening));
      const { version } = await attempt(close, id, {});
      const [closing] = await system.events(source.category, id, version - 1, 1);
      if (graceDays === undefined || !closing?.metadata.closed) return;

      // Detail that the outbox has not yet published would be lost to every consumer.
      const closedAt = Date.parse(closing.occurredAt);
      const isPublished = (await system.lag()).oldestAgeMs < now() - closedAt;
      const prunesAt = closedAt + graceDays * msPerDay;
      if (now() >= prunesAt && isPublished) return system.prune(source, id);
      return againAt(now() < prunesAt ? prunesAt : now() + msPerDay);
    },
  };
}
