import { z } from 'zod';
import { port } from '../../kernel/index.ts';

/** A `cause` goes into events and dead letters, so it must hold nothing personal. */
export type Handover =
  | { readonly status: 'sent' }
  /** It would be refused again. `isGone`: so would anything else for this address. */
  | { readonly status: 'failed'; readonly cause: string; readonly isGone?: true }
  /** It would be refused again, but perhaps for a reason that staff can mend, such as a quota. */
  | { readonly status: 'refused'; readonly cause: string }
  | { readonly status: 'unavailable'; readonly cause: string };

/** One channel's way out. It neither retries nor rejects, and it gives up within `claimMs`. */
export interface Courier<Parcel> {
  /** So much is on its way that a new message should queue, and not hold up other channels. */
  isBusy(): boolean;
  send(parcel: Parcel): Promise<Handover>;
}

/** How long an attempt has a notification to itself. */
export const claimMs = 120_000;

/** Of whole days: `to` is not included. */
const appointment = z.object({
  uid: z.string(),
  title: z.string(),
  location: z.string(),
  description: z.string(),
  from: z.string(),
  to: z.string(),
});
export const calendar = z.object({ madeAt: z.string(), appointments: z.array(appointment) });
export type Calendar = z.output<typeof calendar>;

export interface Mail {
  /** The same for every attempt. It makes the Message-ID. */
  readonly key: string;
  readonly to: { readonly name: string; readonly email: string };
  readonly subject: string;
  readonly text: string;
  readonly html: string;
  readonly calendar?: Calendar;
}

export interface Sms {
  /** As the person wrote it. */
  readonly phone: string;
  readonly text: string;
}

export interface Device {
  readonly endpoint: string;
  readonly keys: { readonly p256dh: string; readonly auth: string };
}

export interface Push {
  readonly device: Device;
  /** `tag` is the same for every attempt, so that a browser can replace a repeat. */
  readonly payload: { readonly title: string; readonly body: string; readonly tag: string };
}

/** A channel that has no settings is absent. */
export interface Couriers {
  readonly email?: Courier<Mail> | 'mailbox';
  readonly sms?: Courier<Sms>;
  readonly push?: Courier<Push>;
  readonly pushPublicKey?: string;
  /** Since when no other process can be sending, if that is known: older claims died in a crash. */
  readonly aloneSince?: number;
  isPushService(origin: string): boolean;
  calendarFile(calendar: Calendar): string;
}

export const couriers = port<Couriers>('couriers');
