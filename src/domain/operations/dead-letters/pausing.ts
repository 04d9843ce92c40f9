import { z } from 'zod';
import {
  allConsumers,
  pauses,
  processor,
  refuse,
  shards,
  type Reader,
} from '../../../kernel/index.ts';
import { optionalReason } from '../reason.ts';
import { deadLetter } from './dead-letter.ts';
import { retryMessage } from './letter-commands.ts';
import { parkedMessages, prefixes } from './parked-messages.ts';

export { pauses };

/** Holding and resuming rest on the consumers of these streams, and there is nowhere to hold theirs. */
export function isPausable(name: string, { system }: Reader): boolean {
  const category = system.catalog.consumers.get(name)?.source.category;
  const isMachinery = category === deadLetter.category || category === pauses.category;
  return !isMachinery && name !== 'dead-letters';
}

const ofConsumer = {
  access: 'staff',
  input: optionalReason.extend({ name: z.string() }),
  target: (): string => allConsumers,
  creates: 'ifMissing',
  owner: (): null => null,
} as const;

export const pauseConsumer = pauses.command('pause', {
  ...ofConsumer,
  route: 'POST ops/consumers/{name}/pause',
  summary: 'Have a consumer hold its messages until it is resumed',
  refusals: { not_pausable: 'Resuming needs this consumer, so it cannot be paused.' },
  gather: ({ name }, tools) => ({
    exists: tools.system.hasInbox(name),
    mayPause: isPausable(name, tools),
  }),
  decide(paused, { name: consumer }, { facts: { exists, mayPause } }) {
    if (!exists) return refuse('not_found');
    if (!mayPause) return refuse('not_pausable');
    return paused.includes(consumer) ? [] : [{ type: 'ConsumerPaused', data: { consumer } }];
  },
});

export const resumeConsumer = pauses.command('resume', {
  ...ofConsumer,
  route: 'POST ops/consumers/{name}/resume',
  summary: 'Resume a consumer, and give it the messages that were held',
  gather: ({ name }, { system }) => system.hasInbox(name),
  decide(paused, { name: consumer }, { facts: exists }) {
    if (paused.includes(consumer)) return [{ type: 'ConsumerResumed', data: { consumer } }];
    return exists ? [] : refuse('not_found');
  },
});

export const releaseHeld = processor('release-held', {
  source: pauses,
  on: {
    async ConsumerResumed({ data: { consumer } }, { read, eachRow, send }) {
      // Paused again, it would hold each message anew, and the walk would never end.
      if ((await read(pauses, allConsumers)).state.includes(consumer)) return;
      const held = { partitions: shards, prefix: prefixes.held(consumer) };
      await eachRow(parkedMessages, held, ({ id, parkedAt }) =>
        send(retryMessage, id, { status: 'held', parkedAt }, parkedAt),
      );
    },
  },
});
