import { z } from 'zod';
import {
  allConsumers,
  pauses,
  PermanentError,
  processor,
  shardOf,
  type ProcessorTools,
  type Recorded,
} from '../../../kernel/index.ts';
import { giveUpNotification, retryConsumer } from '../../notifications/published.ts';
import { deadLetter, type Letter } from './dead-letter.ts';
import { keepMessage, retryMessage } from './letter-commands.ts';
import { parkedMessages } from './parked-messages.ts';
import { nextReplayAt } from './replay-schedule.ts';

export const keptMessage = z.object({
  body: z.unknown().optional(),
  properties: z.record(z.string(), z.unknown()),
});

/** Follows the letter as it is now, so that any one of its events makes up for another that failed. */
async function attend({ aggregateId: id }: Recorded, tools: ProcessorTools): Promise<void> {
  const { state: letter } = await tools.read(deadLetter, id);
  switch (letter.status) {
    case 'parked':
      return replayWhenDue(id, letter, tools);
    case 'held':
      return releaseIfResumed(id, letter, tools);
    case 'replaying':
      return deliver(id, letter, tools);
    case 'handled':
    case 'discarded':
      return;
  }
}

async function replayWhenDue(id: string, letter: Letter, tools: ProcessorTools): Promise<void> {
  const { send, againAt, now, system } = tools;
  const dueAt = nextReplayAt(letter);
  if (dueAt === undefined || !system.hasInbox(letter.subject.consumer)) return;
  const { parkedAt } = letter;
  await (now() < dueAt
    ? againAt(dueAt)
    : send(retryMessage, id, { status: 'parked', parkedAt }, parkedAt));
}

/**
 * Listing puts the letter in the view before the flag is read. So a resume either comes later and
 * finds it there, or has come already and is seen here.
 */
async function releaseIfResumed(id: string, letter: Letter, tools: ProcessorTools): Promise<void> {
  await tools.list(parkedMessages, { partitions: [shardOf(id)], limit: 1 });
  const { state: paused } = await tools.read(pauses, allConsumers);
  if (paused.includes(letter.subject.consumer)) return;
  const { parkedAt } = letter;
  await tools.send(retryMessage, id, { status: 'held', parkedAt }, parkedAt);
}

/** The replay is recorded before it is sent, so that one that fails finds its place free again. */
async function deliver(id: string, letter: Letter, tools: ProcessorTools): Promise<void> {
  const { reveal, send, read, system } = tools;
  const { subject, replayId: messageId } = letter;
  const { consumer } = subject;
  try {
    const kept = await reveal(letter.message, keptMessage);
    if (!kept) throw new PermanentError('bug', 'Its body is gone.');
    if (!system.hasInbox(consumer)) {
      throw new PermanentError('unknownType', `There is no consumer "${consumer}".`);
    }
    const { body, properties } = kept;
    const cursor = typeof properties.cursor === 'string' ? properties.cursor : undefined;
    await system.redeliver({ consumer, deadLetterId: id, messageId, body, cursor });
  } catch (error) {
    if (!(error instanceof PermanentError)) throw error;
    if ((await read(deadLetter, id)).state.status !== 'replaying') return;
    const { classification, message } = error;
    const fault = { classification, error: `The message cannot be replayed. ${message}` };
    await send(keepMessage, id, { subject, fault }, messageId);
  }
}

export const replayCurable = processor('replay-curable', {
  source: deadLetter,
  on: {
    MessageParked: attend,
    MessageHeld: attend,
    MessageReplayed: attend,
    MessageHandled: ({ data }, { forget }) => forget(data.message),
    async MessageDiscarded({ aggregateId: id, data }, { forget, read, send }) {
      await forget(data.message);
      const { consumer, stream } = (await read(deadLetter, id)).state.subject;
      if (consumer === retryConsumer && stream) await send(giveUpNotification, stream.id, {});
    },
  },
});
