import { z } from 'zod';
import { aggregate, digest, refuse, type Reader } from '../../../kernel/index.ts';
import { sortedBy } from '../../shared/collections.ts';
import { normalised } from '../../shared/text.ts';
import { orgEvent } from '../org-event.ts';
import { isOver, overlap, period } from '../period.ts';
import { engagementKind, type Plan } from './engagement.ts';

const mostEntries = 2000;

const key = z.object({ engagementId: z.string(), revision: z.int() });
const entry = key.extend({ orgEventId: z.string(), kind: engagementKind, ...period.shape });
type Entry = z.output<typeof entry>;

const isSame = (one: z.output<typeof key>, other: z.output<typeof key>): boolean =>
  one.engagementId === other.engagementId && one.revision === other.revision;

/** What lies ahead of one room or one person, whatever the event. */
export const diary = aggregate('diary', {
  events: {
    DiaryEntryMade: z.object({ entry, cancelledEvents: z.array(z.string()) }),
    DiaryEntryStruck: key,
  },
  initial: [] as readonly Entry[],
  evolve: {
    DiaryEntryMade: (entries, { entry, cancelledEvents }, { occurredAt }) => [
      ...standing(entries, cancelledEvents, Date.parse(occurredAt)),
      entry,
    ],
    DiaryEntryStruck: (entries, struck) => entries.filter((entry) => !isSame(entry, struck)),
  },
});

function standing(entries: readonly Entry[], cancelled: readonly string[], now: number): Entry[] {
  return entries.filter((entry) => !isOver(entry, now) && !cancelled.includes(entry.orgEventId));
}

/**
 * The diaries that a plan needs, and what to call each. They are always in one order, so that of two
 * rival plans one gets them all. A shift does not take up its room.
 */
export function diariesFor(
  kind: Entry['kind'],
  { location, room, people }: Plan,
): { id: string; whose: string }[] {
  const diaries = people.map((sub) => ({ id: digest('person', sub), whose: `Person "${sub}"` }));
  if (kind === 'session' && room !== undefined) {
    const id = digest('room', normalised(location), normalised(room));
    diaries.push({ id, whose: `Room "${room}"` });
  }
  return sortedBy(diaries, ({ id }) => id);
}

const request = z.object({ entry, whose: z.string() });
type Request = z.output<typeof request>;

export interface Reading {
  readonly entries: readonly Entry[];
  readonly cancelledEvents: string[];
}

/**
 * Cancelling an event touches no diary. Its entries are found to be void when they are in the way,
 * so its rooms and people are free at once.
 */
export async function consult({ read }: Reader, id: string, wanted: Entry): Promise<Reading> {
  const { state: entries } = await read(diary, id);
  const inTheWay = entries.filter((held) => entries.length >= mostEntries || overlap(held, wanted));
  const eventIds = new Set(inTheWay.map(({ orgEventId }) => orgEventId));
  const events = await Promise.all([...eventIds].map((eventId) => read(orgEvent, eventId)));
  const cancelled = events.filter(({ state }) => state.status === 'cancelled');
  return { entries, cancelledEvents: cancelled.map((event) => event.id) };
}

export const objections = {
  double_booked: 'A room or a person is already taken at that time.',
  diary_full: `A room or a person can have ${mostEntries} sessions and shifts ahead at most.`,
};

export function objectionTo(
  { entry: wanted, whose }: Request,
  { entries, cancelledEvents }: Reading,
  now: number,
): ReturnType<typeof refuse<keyof typeof objections>> | undefined {
  const others = standing(entries, cancelledEvents, now).filter(
    ({ engagementId }) => engagementId !== wanted.engagementId,
  );
  const clash = others.find((held) => overlap(held, wanted));
  if (!clash) return others.length >= mostEntries ? refuse('diary_full') : undefined;
  const { kind, engagementId, orgEventId, startsAt, endsAt } = clash;
  const rival = `${kind} "${engagementId}" of event "${orgEventId}"`;
  return refuse('double_booked', `${whose} is taken from ${startsAt} to ${endsAt} by ${rival}.`);
}

export const makeEntry = diary.command('enter', {
  input: request,
  creates: 'ifMissing',
  refusals: objections,
  gather: ({ entry }, tools) => consult(tools, tools.id, entry),
  decide: (entries, input, { now, facts: { cancelledEvents } }) =>
    objectionTo(input, { entries, cancelledEvents }, now) ?? [
      { type: 'DiaryEntryMade', data: { entry: input.entry, cancelledEvents } },
    ],
});

export const strikeEntry = diary.command('strike', {
  input: key,
  creates: 'ifMissing',
  decide: (entries, data) =>
    entries.some((held) => isSame(held, data)) ? [{ type: 'DiaryEntryStruck', data }] : [],
});
