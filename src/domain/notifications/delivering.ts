import { PermanentError, processor, UnavailableError } from '../../kernel/index.ts';
import { msPerDay } from '../shared/dates.ts';
import { claimMs, couriers, type Handover } from './couriers.ts';
import { heading, notificationIdOf, type Heading, type Notice } from './notice.ts';
import {
  advanceNotification,
  isClaimed,
  notification,
  openNotification,
  retryConsumer,
  withdrawNotification,
  type Notification,
  type Step,
} from './notification.ts';
import {
  channelsOf,
  mailingOf,
  planFor,
  skipping,
  type Mailing,
  type Plan,
  type Tools,
} from './plans.ts';

/** Longer than a message lives on the bus, so only history that is published again is this old. */
const newsForMs = 2 * msPerDay;
const lookAgainMs = 1000;

/** Makes one attempt on each channel. What cannot go at once is queued, so this never waits. */
export async function announce(notice: Notice, tools: Tools): Promise<void> {
  const mailing = await mailingOf(notice, tools);
  await Promise.all(
    channelsOf(mailing).map((channel) => open(mailing, { channel, ...notice }, tools)),
  );
}

async function open(mailing: Mailing, about: Heading, tools: Tools): Promise<void> {
  const id = notificationIdOf(about);
  const { step, send } = await firstPlan(mailing, about, tools);
  const { state, replayed, refusal } = await tools.attempt(openNotification, id, { about, step });
  if (!replayed && !refusal && send) {
    await advance(about, state.attempts, await send(), tools);
  } else if (!state.isSettled && !state.isQueued) {
    // Whoever opened it is still sending, or has crashed. The queue waits to see which.
    await advance(about, state.attempts, { status: 'queued' }, tools);
  }
  await forgetIfErased(state, mailing, tools);
}

async function firstPlan(mailing: Mailing, about: Heading, tools: Tools): Promise<Plan> {
  const isOld = Date.parse(about.occurredAt) < tools.now() - newsForMs;
  if (isOld) return skipping('It was over two days old when first heard of.');
  const queued: Plan = { step: { status: 'queued' } };
  if (!(await clearsTheWay(about, tools))) return queued;
  const plan = await planFor(mailing, about.channel, tools);
  return plan.isBusy ? queued : plan;
}

/** A failure is thrown, so the kernel parks it with its cause: an outage once it has retried it. */
export const retryNotifications = processor(retryConsumer, {
  source: notification,
  uses: { couriers },
  on: {
    async NotificationQueued({ aggregateId: id, data }, tools) {
      const about = heading.parse(data);
      const mailing = await mailingOf(about, tools);
      const { state } = await tools.read(notification, id);
      if (state.isSettled) return forgetIfErased(state, mailing, tools);
      if (state.refusal !== undefined) {
        return report(about, state.attempts, { status: 'refused', cause: state.refusal }, tools);
      }
      const lookAgain = (): Promise<void> => tools.againAt(tools.now() + lookAgainMs);
      if (isClaimed(state, deadBefore(tools)) || !(await clearsTheWay(about, tools))) {
        return lookAgain();
      }

      const { step, send } = await planFor(mailing, about.channel, tools);
      const { state: after, replayed, refusal } = await advance(about, state.attempts, step, tools);
      if (!send) return after.isSettled ? forgetIfErased(after, mailing, tools) : lookAgain();
      if (replayed || refusal) return lookAgain();
      await report(about, after.attempts, await send(), tools);
    },
  },
});

async function report(
  about: Heading,
  attempts: number,
  handover: Handover,
  tools: Tools,
): Promise<void> {
  await advance(about, attempts, handover, tools);
  if (handover.status === 'unavailable') throw new UnavailableError(handover.cause);
  if (handover.status === 'refused') throw new PermanentError('businessRefusal', handover.cause);
}

function advance(
  about: Heading,
  attempts: number,
  step: Step,
  { attempt }: Tools,
): Promise<{ state: Notification; replayed: boolean; refusal?: object }> {
  const input = { about, attempts, step };
  return attempt(advanceNotification, notificationIdOf(about), input, `${attempts}.${step.status}`);
}

function deadBefore({ now, couriers }: Tools): number {
  return Math.max(now() - claimMs, couriers.aloneSince ?? 0);
}

/** "Cancelled" withdraws a "confirmed" that is still waiting, and waits for one that is on its way. */
async function clearsTheWay(later: Heading, tools: Tools): Promise<boolean> {
  if (later.template !== 'bookingCancelled') return true;
  const about = { ...later, template: 'bookingConfirmed', refund: undefined } as const;
  const input = { about, deadBefore: deadBefore(tools) };
  return (await tools.send(withdrawNotification, notificationIdOf(about), input)).state.isSettled;
}

/** An erasure may have run between reading the recipient and storing the mailbox's copy. */
async function forgetIfErased(
  { copy }: Notification,
  { draft }: Mailing,
  { forget }: Tools,
): Promise<void> {
  if (copy && !(await draft.recipient())) await forget(copy);
}
