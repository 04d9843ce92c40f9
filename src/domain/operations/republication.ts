import { z } from 'zod';
import { aggregate, processor, type ProcessorTools } from '../../kernel/index.ts';

const stretch = z.object({ published: z.int(), cursor: z.string().optional() });

/** Publishes history again, for a subscriber that missed it. Consumers take repeats in their stride. */
export const republication = aggregate('republication', {
  events: {
    RepublicationRequested: z.object({
      from: z.number(),
      to: z.number(),
      eventsPerSecond: z.int(),
    }),
    StretchRepublished: stretch,
  },
  initial: { from: 0, to: 0, eventsPerSecond: 0, published: 0, cursor: '', isDone: false },
  evolve: {
    RepublicationRequested: (state, period) => ({ ...state, ...period }),
    StretchRepublished: (state, { published, cursor }) => ({
      ...state,
      published: state.published + published,
      cursor: cursor ?? '',
      isDone: cursor === undefined,
    }),
  },
});

export const requestRepublication = republication.command('request', {
  route: 'POST ops/republications',
  summary: 'Publish every event since a point in time again',
  access: 'staff',
  input: z.strictObject({
    from: z.iso.datetime({ offset: true }),
    eventsPerSecond: z
      .int()
      .min(10)
      .max(100_000)
      .default(25)
      .describe('The default leaves room for live traffic on Service Bus Standard'),
  }),
  creates: 'always',
  continues: true,
  decide: (_, { from, eventsPerSecond }, { now }) => [
    { type: 'RepublicationRequested', data: { from: Date.parse(from), to: now, eventsPerSecond } },
  ],
});

export const recordStretch = republication.command('recordStretch', {
  input: stretch,
  decide: ({ isDone }, data) => (isDone ? [] : [{ type: 'StretchRepublished', data }]),
});

export const getRepublication = republication.query('getRepublication', {
  route: 'GET ops/republications/{id}',
  summary: "Read a republication's progress",
  access: 'staff',
  output: z.object({
    id: z.string(),
    version: z.int(),
    status: z.enum(['running', 'done']),
    published: z.int(),
  }),
  show: ({ id, version, state: { isDone, published } }) => {
    return { id, version, status: isDone ? ('done' as const) : ('running' as const), published };
  },
});

async function publishFrom(
  cursor: string | undefined,
  id: string,
  { read, system, send }: ProcessorTools,
): Promise<void> {
  const { isDone, cursor: reached, ...run } = (await read(republication, id)).state;
  // A later run publishes this one's events again too, and must not set it going again.
  if (isDone || reached !== (cursor ?? '')) return;
  await send(recordStretch, id, await system.republish({ ...run, runId: id, cursor }));
}

/** Each stretch's event starts the next, so the walk resumes after a crash. */
export const republish = processor('republish', {
  source: republication,
  on: {
    RepublicationRequested: ({ aggregateId }, tools) => publishFrom(undefined, aggregateId, tools),
    async StretchRepublished({ aggregateId, data: { cursor } }, tools) {
      if (cursor !== undefined) await publishFrom(cursor, aggregateId, tools);
    },
  },
});
