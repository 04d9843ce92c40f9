import { z } from 'zod';
import { id, pageOf, paging, query, shards, streamId } from '../../../kernel/index.ts';
import { countedPage, countedPaging } from '../../shared/lists.ts';
import { storedEvent, storedEventOf } from '../history/stream-events.ts';
import { causeOf } from './cause.ts';
import { deadLetter, fault, isOpen, letterStatus } from './dead-letter.ts';
import { aboutMessage } from './message-subject.ts';
import {
  countGroups,
  letterRow,
  parkedMessages,
  prefixes,
  rowOf,
  type LetterRow,
} from './parked-messages.ts';
import { keptMessage } from './replaying.ts';

const longestHistory = 200;
/** Sorts after the keys that start with a time, and before those with a prefix. */
const afterAnyTime = 'a';

const parked = letterRow.extend({ ...fault.shape, group: z.string() });

function withCause(row: LetterRow): z.output<typeof parked> & { pattern: string } {
  const failure = { ...row, ...fault.parse(row) };
  return { ...failure, ...causeOf(failure) };
}

export const listDeadLetters = query('listDeadLetters', {
  route: 'GET ops/dead-letters',
  summary: 'List the parked messages, oldest first',
  access: 'staff',
  input: paging.extend({
    group: id.optional(),
    consumer: streamId.optional(),
    bookingId: id.optional(),
  }),
  output: pageOf(parked),
  csv: {
    columns: ['id', 'parkedAt', 'consumer', 'classification', 'error', 'messageType', 'bookingId'],
  },
  async show({ group, consumer, bookingId, ...page }, { list }) {
    const prefix =
      (bookingId && prefixes.booking(bookingId)) ??
      (group && prefixes.group(group)) ??
      (consumer && prefixes.consumer(consumer));
    const selection = { ...page, partitions: shards, prefix, before: afterAnyTime };
    const { items: rows, next } = await list(parkedMessages, selection);
    const items = rows
      .map(withCause)
      .filter((row) => row.group === (group ?? row.group))
      .filter((row) => row.consumer === (consumer ?? row.consumer))
      .map(({ pattern, ...row }) => row);
    // A group has one consumer, so if one of its pages has none of another's, no page has.
    return { items, next: items.length > 0 || bookingId ? next : null };
  },
});

export const listDeadLetterGroups = query('listDeadLetterGroups', {
  route: 'GET ops/dead-letter-groups',
  summary: 'List the causes of the parked messages, largest first',
  access: 'staff',
  input: countedPaging,
  output: pageOf(
    z.object({
      id: z.string(),
      consumer: z.string(),
      classification: fault.shape.classification,
      pattern: z.string().describe('The error, with "#" for each id, number and date'),
      count: z.int(),
      oldest: parked,
    }),
  ),
  async show(page, tools) {
    const groups = await countGroups(tools);
    groups.sort((one, other) => other.count - one.count || one.group.localeCompare(other.group));
    const { items: listed, next } = countedPage(groups, page);
    const described = listed.map(async ({ group: id, count }) => {
      const selection = { partitions: shards, prefix: prefixes.group(id), limit: 1 };
      const { items } = await tools.list(parkedMessages, selection);
      return items.map(withCause).map(({ pattern, ...oldest }) => {
        const { consumer, classification } = oldest;
        return { id, consumer, classification, pattern, count, oldest };
      });
    });
    return { items: (await Promise.all(described)).flat(), next };
  },
});

export const getDeadLetter = deadLetter.query('getDeadLetter', {
  route: 'GET ops/dead-letters/{id}',
  summary: 'Read a dead letter, with its message and its history',
  access: 'staff',
  output: letterRow.extend({
    version: z.int(),
    status: letterStatus,
    group: z.string().optional(),
    message: keptMessage.nullable().describe('Null once it is handled or discarded'),
    history: z.array(storedEvent).describe(`The last ${longestHistory} events, oldest first`),
  }),
  async show({ id, version, state: letter }, _, tools) {
    const after = Math.max(0, version - longestHistory);
    const [message, events] = await Promise.all([
      isOpen(letter) ? tools.reveal(letter.message, keptMessage) : undefined,
      tools.system.events(deadLetter.category, id, after, version - after),
    ]);
    const { status, subject, fault } = letter;
    return {
      // The first letters were stored without a subject.
      ...(message && !subject.stream && (await aboutMessage(message.body, tools))),
      ...rowOf(id, letter),
      version,
      status,
      group: fault ? causeOf({ ...subject, ...fault }).group : undefined,
      message: message ?? null,
      history: events.map(storedEventOf),
    };
  },
});
