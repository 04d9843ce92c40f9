import type { Couriers } from '../../domain/notifications/couriers.ts';
import type { CommonSettings } from '../settings.ts';
import { calendarFile } from './calendar.ts';
import { smsCourier } from './sms.ts';
import { smtpCourier } from './smtp.ts';
import { pushCourier, pushServices } from './web-push.ts';

/** The channels that have settings. Only their libraries are loaded. */
export async function couriersFor(settings: CommonSettings): Promise<Couriers & { close(): void }> {
  const { SMTP_URL, MAIL_FROM, SMS_CONNECTION_STRING, SMS_FROM } = settings;
  const {
    VAPID_SUBJECT: subject,
    VAPID_PUBLIC_KEY: publicKey,
    VAPID_PRIVATE_KEY: privateKey,
  } = settings;
  const isPushService = pushServices(settings.PUSH_ORIGINS);
  const [email, sms, push] = await Promise.all([
    SMTP_URL ? smtpCourier(SMTP_URL, MAIL_FROM) : undefined,
    SMS_CONNECTION_STRING && SMS_FROM ? smsCourier(SMS_CONNECTION_STRING, SMS_FROM) : undefined,
    subject && publicKey && privateKey
      ? pushCourier({ subject, publicKey, privateKey }, isPushService)
      : undefined,
  ]);
  const close = (): void => email?.close();
  return { email, sms, push, pushPublicKey: publicKey, isPushService, calendarFile, close };
}
