import { z } from 'zod';
import { personal, refuse, type NewEvent } from '../../../kernel/index.ts';
import { optionalReason } from '../reason.ts';
import { deadLetter, fault, isOpen, subject, type Letter } from './dead-letter.ts';

type Event = NewEvent<typeof deadLetter.events>;

export const replayed = ({ subject: { consumer }, message }: Letter, runId?: string): Event => ({
  type: 'MessageReplayed',
  data: { consumer, message, runId },
});

export const discarded = ({ message }: Letter, runId?: string): Event => ({
  type: 'MessageDiscarded',
  data: { message, runId },
});

/** With a fault the message is parked, and without one it is held. */
export const keepMessage = deadLetter.command('keep', {
  input: z.object({
    subject,
    fault: fault.optional(),
    // Another system's message can hold anything, at any size, so it is stored apart.
    message: personal(z.unknown()).optional(),
  }),
  creates: 'ifMissing',
  refusals: { message_needed: 'The letter has been closed meanwhile, and its message deleted.' },
  decide(letter, { subject, fault, message }) {
    if (letter.status === 'parked' || letter.status === 'held') return [];
    const kept = isOpen(letter)
      ? { ...letter.subject, message: letter.message }
      : message && { ...subject, message: message.ref };
    if (!kept) return refuse('message_needed');
    return [
      fault
        ? { type: 'MessageParked', data: { ...kept, ...fault } }
        : { type: 'MessageHeld', data: kept },
    ];
  },
});

/** The system's own replay, of a letter that is still where it was at `parkedAt`. */
export const retryMessage = deadLetter.command('retry', {
  input: z.strictObject({ status: z.enum(['parked', 'held']), parkedAt: z.string() }),
  decide: (letter, { status, parkedAt }) =>
    letter.status === status && letter.parkedAt === parkedAt ? [replayed(letter)] : [],
});

export const recordHandling = deadLetter.command('recordHandling', {
  input: z.strictObject({}),
  decide: (letter) =>
    isOpen(letter) ? [{ type: 'MessageHandled', data: { message: letter.message } }] : [],
});

const notParked = { not_parked: 'This message is not parked.' };

export const replayMessage = deadLetter.command('replay', {
  route: 'POST ops/dead-letters/{id}/replay',
  summary: 'Give a parked message to its consumer again',
  access: 'staff',
  input: optionalReason,
  continues: true,
  refusals: notParked,
  decide: (letter) => (letter.status === 'parked' ? [replayed(letter)] : refuse('not_parked')),
});

export const discardMessage = deadLetter.command('discard', {
  route: 'POST ops/dead-letters/{id}/discard',
  summary: 'Give up on a parked message, and delete its body',
  access: 'staff',
  input: optionalReason,
  continues: true,
  refusals: notParked,
  decide: (letter) => (letter.status === 'parked' ? [discarded(letter)] : refuse('not_parked')),
});
