import { z } from 'zod';
import { aggregate, classifications, personalRef, type Evolve } from '../../../kernel/index.ts';

/** What a message was, as far as its body says. */
export const subject = z.object({
  consumer: z.string(),
  messageId: z.string(),
  messageType: z.string().optional().describe('Of the event or command'),
  stream: z.object({ category: z.string(), id: z.string() }).optional(),
  bookingId: z.string().optional(),
});
export const fault = z.object({ classification: z.enum(classifications), error: z.string() });

const kept = z.object({ message: personalRef });
const inRun = kept.extend({ runId: z.string().optional() });

const events = {
  MessageParked: subject.extend({ ...fault.shape, ...kept.shape }),
  /** Its consumer is paused. */
  MessageHeld: subject.extend(kept.shape),
  MessageReplayed: inRun.extend({ consumer: z.string() }),
  /** Its consumer has completed the replay. */
  MessageHandled: kept,
  MessageDiscarded: inRun,
};

export const letterStatus = z.enum(['parked', 'held', 'replaying', 'handled', 'discarded']);
type Outcome = 'pending' | 'handled' | 'parkedAgain' | 'discarded';

export interface Letter {
  readonly status: z.output<typeof letterStatus>;
  readonly subject: z.output<typeof subject>;
  /** The last one. Null if the message has only been held. */
  readonly fault: z.output<typeof fault> | null;
  readonly message: string;
  /** When it was last parked or held. */
  readonly parkedAt: string;
  readonly correlationId: string;
  readonly automaticReplays: number;
  /** The message id of the last replay. */
  readonly replayId: string;
  /** What came of it in each run that has taken it. */
  readonly runs: readonly { readonly runId: string; readonly outcome: Outcome }[];
}

const initial: Letter = {
  status: 'handled',
  subject: { consumer: '', messageId: '' },
  fault: null,
  message: '',
  parkedAt: '',
  correlationId: '',
  automaticReplays: 0,
  replayId: '',
  runs: [],
};

const joined = ({ runs }: Letter, runId: string | undefined, outcome: Outcome): Letter['runs'] =>
  runId === undefined ? runs : [...runs, { runId, outcome }];

const settled = ({ runs }: Letter, outcome: Outcome): Letter['runs'] =>
  runs.map((run) => (run.outcome === 'pending' ? { ...run, outcome } : run));

export const evolve: Evolve<typeof events, Letter> = {
  MessageParked: (letter, { message, classification, error, ...subject }, event) => ({
    ...letter,
    status: 'parked',
    subject,
    fault: { classification, error },
    message,
    parkedAt: event.occurredAt,
    correlationId: event.metadata.correlationId,
    runs: settled(letter, 'parkedAgain'),
  }),
  MessageHeld: (letter, { message, ...subject }, event) => ({
    ...letter,
    status: 'held',
    subject,
    message,
    parkedAt: event.occurredAt,
    correlationId: event.metadata.correlationId,
  }),
  MessageReplayed(letter, { runId }, { id, metadata }) {
    const isAutomatic = letter.status === 'parked' && !runId && !metadata.staffAction;
    return {
      ...letter,
      status: 'replaying',
      automaticReplays: letter.automaticReplays + Number(isAutomatic),
      // The event's own id has been on the topic, and would be dropped as a duplicate.
      replayId: `${id}.replay`,
      runs: joined(letter, runId, 'pending'),
    };
  },
  MessageHandled: (letter) => ({ ...letter, status: 'handled', runs: settled(letter, 'handled') }),
  MessageDiscarded: (letter, { runId }) => ({
    ...letter,
    status: 'discarded',
    runs: joined(letter, runId, 'discarded'),
  }),
};

/** One message that one consumer has not handled, however often it has been replayed. */
export const deadLetter = aggregate('dead-letter', { events, initial, evolve });

export const isOpen = ({ status }: Letter): boolean =>
  status !== 'handled' && status !== 'discarded';
