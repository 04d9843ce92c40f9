import { z } from 'zod';
import { digest } from '../../kernel/index.ts';
import { money } from '../shared/money.ts';
import type { Calendar } from './couriers.ts';

export const templateName = z.enum([
  'bookingConfirmed',
  'bookingFailed',
  'bookingCancelled',
  'bookingRefunded',
  'eventRegistered',
  'eventWaitlisted',
  'eventPromoted',
  'eventReminder',
  'eventCancelled',
]);
export type TemplateName = z.output<typeof templateName>;

/** A fact that a person is to be told, about either a booking or a registration. */
const notice = z.object({
  template: templateName,
  userId: z.string(),
  bookingId: z.string().optional(),
  registrationId: z.string().optional(),
  occasion: z.string().optional().describe('Tells apart facts that can recur, such as refunds'),
  occurredAt: z.string(),
  refund: money.optional(),
});
export type Notice = z.output<typeof notice>;

export const channel = z.enum(['email', 'sms', 'push']);
export type Channel = z.output<typeof channel>;

/** A notice on one channel. */
export const heading = notice.extend({ channel });
export type Heading = z.output<typeof heading>;

export function notificationIdOf(about: Heading): string {
  const { template, bookingId, registrationId, occasion, channel } = about;
  return digest(template, bookingId, registrationId, occasion, channel);
}

export interface Recipient {
  readonly name: string;
  readonly email: string;
  readonly phone?: string;
}

/** What there is to say of a notice, and to whom. It is made afresh for each attempt. */
export interface Draft {
  /** Gives nothing once the person is erased. */
  recipient(): Promise<Recipient | undefined>;
  /** The template's variables, but for `name`. */
  readonly values: object;
  readonly calendar?: Calendar;
  /** Why it is no longer worth saying. */
  readonly outdated?: string;
}
