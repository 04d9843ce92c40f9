import { digest, type Actor } from '../../kernel/index.ts';
import type { Courier, Couriers, Handover, Push } from './couriers.ts';
import { bookingDraft } from './drafts/booking-draft.ts';
import { registrationDraft } from './drafts/registration-draft.ts';
import {
  notificationIdOf,
  type Channel,
  type Draft,
  type Notice,
  type Recipient,
} from './notice.ts';
import type { Step } from './notification.ts';
import {
  removePushSubscription,
  subscriberIdOf,
  subscriptionsOf,
  type Subscription,
} from './push-subscriptions.ts';
import { writerOf } from './templates/templates.ts';

export type Tools = Actor & { readonly couriers: Couriers };

/** All that is known of a notice at this moment. */
export interface Mailing {
  readonly notice: Notice;
  readonly draft: Draft;
  readonly recipient: Recipient | undefined;
  readonly devices: readonly Subscription[];
}

/** A step to record, and for `sending`, what to do once it is recorded. */
export interface Plan {
  readonly step: Step;
  readonly isBusy?: boolean;
  readonly send?: () => Promise<Handover>;
}

export async function mailingOf(notice: Notice, tools: Tools): Promise<Mailing> {
  const [draft, devices] = await Promise.all([
    notice.bookingId ? bookingDraft(notice, tools) : registrationDraft(notice, tools, tools.now()),
    subscriptionsOf(notice.userId, tools),
  ]);
  return { notice, draft, devices, recipient: await draft.recipient() };
}

export function channelsOf({ recipient, devices }: Mailing): Channel[] {
  const channels: Channel[] = ['email'];
  if (recipient?.phone) channels.push('sms');
  if (devices.length > 0) channels.push('push');
  return channels;
}

export const skipping = (cause: string): Plan => ({ step: { status: 'skipped', cause } });

export async function planFor(mailing: Mailing, channel: Channel, tools: Tools): Promise<Plan> {
  const { notice, draft, recipient, devices } = mailing;
  const { couriers } = tools;
  const unset = skipping('The channel has no settings.');
  if (!recipient) return skipping("The recipient's details were erased.");
  if (draft.outdated) return skipping(draft.outdated);

  const { name, email, phone = '' } = recipient;
  const writer = (): ReturnType<typeof writerOf> =>
    writerOf(notice.template, { name, ...draft.values }, tools);
  // With the time, since another deployment can have a booking of the same id.
  const key = digest(notificationIdOf({ channel, ...notice }), notice.occurredAt);

  switch (channel) {
    case 'email': {
      if (!couriers.email) return unset;
      const write = await writer();
      const mail = {
        to: { name, email },
        subject: write('subject'),
        text: write('text'),
        html: write('html'),
        calendar: draft.calendar,
      };
      return couriers.email === 'mailbox'
        ? { step: { status: 'kept', mail } }
        : sending(couriers.email, { ...mail, key });
    }
    case 'sms':
      return couriers.sms
        ? sending(couriers.sms, { phone, text: (await writer())('short') })
        : unset;
    case 'push': {
      if (!couriers.push) return unset;
      const write = await writer();
      const payload = { title: write('subject'), body: write('short'), tag: key };
      return sending(toEach(devices, couriers.push, notice.userId, tools), payload);
    }
  }
}

function sending<Parcel>(courier: Courier<Parcel>, parcel: Parcel): Plan {
  return {
    step: { status: 'sending' },
    isBusy: courier.isBusy(),
    send: () => courier.send(parcel),
  };
}

/** The person has been told once any of their browsers has it. */
function toEach(
  devices: readonly Subscription[],
  courier: Courier<Push>,
  userId: string,
  { attempt }: Actor,
): Courier<Push['payload']> {
  return {
    isBusy: () => courier.isBusy(),
    async send(payload) {
      const outcomes = await Promise.all(
        devices.map((device) => courier.send({ device, payload })),
      );
      for (const [index, { id: subscriptionId }] of devices.entries()) {
        if (!outcomes[index] || !('isGone' in outcomes[index])) continue;
        // A failure here must not lose the outcome. The next push finds it gone again.
        await attempt(
          removePushSubscription,
          subscriberIdOf(userId),
          { subscriptionId },
          subscriptionId,
        ).catch(() => undefined);
      }
      const any = (wanted: Handover['status']): Handover | undefined =>
        outcomes.find(({ status }) => status === wanted);
      const unsubscribed = { status: 'failed', cause: 'Push: no browser is subscribed.' } as const;
      return any('sent') ?? any('unavailable') ?? any('failed') ?? unsubscribed;
    },
  };
}
