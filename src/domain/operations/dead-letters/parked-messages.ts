import { z } from 'zod';
import {
  digest,
  projection,
  shardOf,
  shards,
  type Counts,
  type Reader,
} from '../../../kernel/index.ts';
import { keyByTime } from '../../shared/lists.ts';
import { causeOf } from './cause.ts';
import { deadLetter, evolve, fault, subject, type Letter } from './dead-letter.ts';
import { nextReplayAt } from './replay-schedule.ts';

export const letterRow = subject.extend({
  id: z.string(),
  ...fault.partial().shape,
  parkedAt: z.iso.datetime(),
  correlationId: z.string(),
  nextReplayAt: z.iso.datetime().optional().describe('When it is replayed by itself'),
});
export type LetterRow = z.output<typeof letterRow>;

export function rowOf(id: string, letter: Letter): LetterRow {
  const { subject, fault, parkedAt, correlationId } = letter;
  const dueAt = nextReplayAt(letter);
  const due = dueAt === undefined ? undefined : new Date(dueAt).toISOString();
  return { id, ...subject, ...fault, parkedAt, correlationId, nextReplayAt: due };
}

export const keyOf = ({ id, parkedAt }: LetterRow): string => keyByTime(parkedAt, id);

/** A parked letter is listed under its bare key, and again under each prefix that applies. */
export const prefixes = {
  group: (group: string): string => `group.${group}.`,
  consumer: (consumer: string): string => `of.${digest(consumer)}.`,
  booking: (bookingId: string): string => `booking.${digest(bookingId)}.`,
  held: (consumer: string): string => `held.${digest(consumer)}.`,
};

function prefixesOf({ status, subject, fault }: Letter): string[] {
  const { consumer, bookingId } = subject;
  if (status === 'held') return [prefixes.held(consumer)];
  if (status !== 'parked' || !fault) return [];
  return [
    '',
    prefixes.group(causeOf({ ...subject, ...fault }).group),
    prefixes.consumer(consumer),
    ...(bookingId === undefined ? [] : [prefixes.booking(bookingId)]),
  ];
}

function sharesOf({ status, subject, fault, runs }: Letter): [string, Counts][] {
  const shares = runs.map(({ runId, outcome }): [string, Counts] => [
    `run.${runId}.`,
    { [outcome]: 1 },
  ]);
  if (status === 'held') shares.push(['parked', { [prefixes.held(subject.consumer)]: 1 }]);
  if (status === 'parked' && fault) {
    const { group } = causeOf({ ...subject, ...fault });
    const ofConsumer = prefixes.consumer(subject.consumer);
    shares.push(['parked', { count: 1, [ofConsumer]: 1 }], [prefixes.group(group), { count: 1 }]);
  }
  return shares;
}

export const parkedMessages = projection('parked-messages', {
  version: 2,
  source: deadLetter,
  beforeAnswer: true,
  partitions: ({ aggregateId }) => [shardOf(aggregateId)],
  initial: deadLetter.initial,
  evolve,
  rows(letter, { id }) {
    const row = rowOf(id, letter);
    return Object.fromEntries(prefixesOf(letter).map((prefix) => [prefix + keyOf(row), row]));
  },
  totals: (letter) => Object.fromEntries(sharesOf(letter)),
});

function totalsUnder({ totals }: Reader, prefix: string): Promise<Map<string, Counts>> {
  return totals(parkedMessages, shards, { from: prefix, to: `${prefix}~` });
}

export interface LetterCounts {
  readonly parked: number;
  heldFor(consumer: string): number;
  /** Whether it has any that are held or parked. If it is a view, it is then incomplete. */
  hasAny(consumer: string): boolean;
}

export async function countLetters(tools: Reader): Promise<LetterCounts> {
  const [counts = {}] = (await totalsUnder(tools, 'parked')).values();
  const heldFor = (consumer: string): number => counts[prefixes.held(consumer)] ?? 0;
  return {
    parked: counts.count ?? 0,
    heldFor,
    hasAny: (consumer) => heldFor(consumer) + (counts[prefixes.consumer(consumer)] ?? 0) > 0,
  };
}

/** Of every group, or of one. */
export async function countGroups(
  tools: Reader,
  only?: string,
): Promise<{ group: string; count: number }[]> {
  const totals = await totalsUnder(tools, only === undefined ? 'group.' : prefixes.group(only));
  return [...totals].map(([key, { count = 0 }]) => ({ group: key.split('.')[1] ?? '', count }));
}

/** What has come of the letters that a run has taken. */
export async function outcomesOf(tools: Reader, runId: string): Promise<Counts> {
  const [counts = {}] = (await totalsUnder(tools, `run.${runId}.`)).values();
  return counts;
}
