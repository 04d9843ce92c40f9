import { z } from 'zod';
import { aggregate, personal, personalRef, refuse, type NewEvent } from '../../kernel/index.ts';
import { calendar, claimMs } from './couriers.ts';
import { heading, type Heading } from './notice.ts';

export const keptMail = z.object({
  to: z.object({ name: z.string(), email: z.string() }),
  subject: z.string(),
  text: z.string(),
  html: z.string(),
  calendar: calendar.optional(),
});

const report = heading.extend({ attempts: z.int() });
const explained = report.extend({ cause: z.string() });

const events = {
  NotificationAttempted: heading,
  NotificationAttemptFailed: explained,
  NotificationQueued: report.extend({ cause: z.string().optional().describe('Of a refusal') }),
  NotificationRefused: explained,
  NotificationSent: report.extend({ copy: personalRef.optional() }),
  NotificationFailed: explained,
  NotificationSkipped: explained,
};

export interface Notification {
  /** Once it is queued. */
  readonly about?: Heading;
  /** Of the first attempt, until the queue has taken it up. */
  readonly refusal?: string;
  readonly attempts: number;
  /** When the attempt that has yet to report began. */
  readonly claimedAt: number | null;
  readonly isQueued: boolean;
  readonly isSettled: boolean;
  /** In the local mailbox. */
  readonly copy?: string;
}

const initial: Notification = { attempts: 0, claimedAt: null, isQueued: false, isSettled: false };
const settled = (state: Notification): Notification => ({
  ...state,
  claimedAt: null,
  isSettled: true,
});

/** One stream for each fact, person and channel. Any of its events can be the first. */
export const notification = aggregate('notification', {
  events,
  initial,
  evolve: {
    NotificationAttempted: (state, _, { occurredAt }) => ({
      ...state,
      attempts: state.attempts + 1,
      claimedAt: Date.parse(occurredAt),
    }),
    NotificationAttemptFailed: (state) => ({ ...state, claimedAt: null }),
    NotificationQueued: (state, { attempts, cause: refusal, ...about }) => ({
      ...state,
      ...(refusal !== undefined && { refusal, claimedAt: null }),
      about,
      isQueued: true,
    }),
    NotificationRefused: ({ refusal, ...state }) => ({ ...state, claimedAt: null }),
    NotificationSent: (state, { copy }) => ({ ...settled(state), copy }),
    NotificationFailed: settled,
    NotificationSkipped: settled,
  },
});

/** A claim from before `deadBefore` belongs to an attempt that will never report. */
export function isClaimed({ claimedAt }: Notification, deadBefore: number): boolean {
  return claimedAt !== null && claimedAt >= deadBefore;
}

const step = z.discriminatedUnion('status', [
  z.object({ status: z.enum(['sending', 'queued', 'sent']) }),
  z.object({ status: z.enum(['unavailable', 'refused', 'failed', 'skipped']), cause: z.string() }),
  z.object({ status: z.literal('kept'), mail: personal(keptMail) }),
]);
export type Step = z.input<typeof step>;

function eventsOf(
  { attempts, isQueued }: Notification,
  about: Heading,
  next: z.output<typeof step>,
): NewEvent<typeof notification.events>[] {
  const data = { attempts, ...about };
  const queued = isQueued ? [] : [{ type: 'NotificationQueued', data } as const];
  switch (next.status) {
    case 'sending':
      return [{ type: 'NotificationAttempted', data: about }];
    case 'queued':
      return queued;
    case 'unavailable':
      return [
        ...queued,
        { type: 'NotificationAttemptFailed', data: { ...data, cause: next.cause } },
      ];
    case 'refused': {
      const type = isQueued ? 'NotificationRefused' : 'NotificationQueued';
      return [{ type, data: { ...data, cause: next.cause } }];
    }
    case 'sent':
      return [{ type: 'NotificationSent', data }];
    case 'kept':
      return [
        {
          type: 'NotificationSent',
          data: { attempts: attempts + 1, copy: next.mail.ref, ...about },
        },
      ];
    case 'failed':
      return [{ type: 'NotificationFailed', data: { ...data, cause: next.cause } }];
    case 'skipped':
      return [{ type: 'NotificationSkipped', data: { ...data, cause: next.cause } }];
  }
}

const owner = ({ about }: { about: Heading }): string => about.userId;

export const openNotification = notification.command('open', {
  input: z.strictObject({ about: heading, step }),
  creates: 'always',
  owner,
  decide: (state, { about, step }) => eventsOf(state, about, step),
});

/** `attempts` is the count that the sender saw, so two senders cannot both win the next one. */
export const advanceNotification = notification.command('advance', {
  input: z.strictObject({ about: heading, attempts: z.int(), step }),
  owner,
  refusals: { overtaken: 'Another attempt has begun, or the notification is settled.' },
  decide(state, { about, attempts, step }) {
    const isOvertaken = state.isSettled || state.attempts !== attempts;
    if (!isOvertaken) return eventsOf(state, about, step);
    if (step.status === 'sending') return refuse('overtaken');
    return step.status === 'sent' && !state.isSettled ? eventsOf(state, about, step) : [];
  },
});

/** Later news has replaced it. This can overtake `open`, and must then block it. */
export const withdrawNotification = notification.command('withdraw', {
  input: z.strictObject({ about: heading, deadBefore: z.number() }),
  creates: 'ifMissing',
  owner,
  decide: (state, { about, deadBefore }) =>
    state.isSettled || isClaimed(state, deadBefore)
      ? []
      : eventsOf(state, about, { status: 'skipped', cause: 'Later news replaced it.' }),
});

/** Its consumer's dead letters each stand for a notification that has not been sent. */
export const retryConsumer = 'retry-notifications';

/** Staff have discarded its dead letter, so nothing will try it again. */
export const giveUpNotification = notification.command('giveUp', {
  input: z.strictObject({}),
  creates: 'ifMissing',
  decide: (state, _, { now }) =>
    !state.about || state.isSettled || isClaimed(state, now - claimMs)
      ? []
      : eventsOf(state, state.about, { status: 'failed', cause: 'Its dead letter was discarded.' }),
});
