import type { NodemailerError } from 'nodemailer';
import type { Courier, Handover, Mail } from '../../domain/notifications/couriers.ts';
import { isLoopback } from '../settings.ts';
import { calendarFile } from './calendar.ts';
import { inTurns } from './in-turns.ts';
import { scrubbed } from './scrub.ts';

const connectMs = 10_000;
const authenticationRequired = 530;

/** The URL's query can set any of Nodemailer's options, such as `maxConnections`. */
export async function smtpCourier(
  url: string,
  from: string,
): Promise<Courier<Mail> & { close(): void }> {
  const { createTransport } = await import('nodemailer');
  const { hostname, password, searchParams } = new URL(url);
  const maxConnections = Number(searchParams.get('maxConnections')) || 8;
  const transport = createTransport({
    url,
    pool: true,
    maxConnections,
    maxRequeues: 0,
    connectionTimeout: connectMs,
    greetingTimeout: connectMs,
    // A password never leaves the machine in the clear, and no certificate vouches for loopback.
    ...(isLoopback(hostname) ? { ignoreTLS: true } : { requireTLS: password !== '' }),
  });
  const domain = /@([\w.-]+)>?\s*$/.exec(from)?.[1] ?? 'localhost';

  const courier = inTurns<Mail>(maxConnections, async (mail, signal) => {
    const { key, to, subject, text, html, calendar } = mail;
    const contentType = 'text/calendar; charset=utf-8; method=PUBLISH';
    try {
      await transport.sendMail({
        messageId: `<${key}@${domain}>`,
        from,
        to: { name: to.name, address: to.email },
        headers: { 'Auto-Submitted': 'auto-generated' },
        subject,
        text,
        html,
        attachments: calendar
          ? [{ filename: 'booking.ics', contentType, content: calendarFile(calendar) }]
          : [],
        signal,
      });
      return { status: 'sent' };
    } catch (error) {
      return failureOf(error as NodemailerError, to);
    }
  });
  return {
    ...courier,
    close() {
      transport.close();
    },
  };
}

/** A refused login or sender is a fault of the settings, and the mail should outlive it. */
function failureOf(error: NodemailerError, to: Mail['to']): Handover {
  const { message, command, responseCode = 0 } = error;
  const isAboutThisMail = command === 'RCPT TO' || command === 'DATA';
  const isFinal = isAboutThisMail && responseCode >= 500 && responseCode !== authenticationRequired;
  return {
    status: isFinal ? 'refused' : 'unavailable',
    cause: `SMTP: ${scrubbed(message, to)}`,
  };
}
