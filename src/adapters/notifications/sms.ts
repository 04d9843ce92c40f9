import type { Courier, Handover, Sms } from '../../domain/notifications/couriers.ts';
import { messageOf } from '../../kernel/support/errors.ts';
import { inTurns } from './in-turns.ts';
import { scrubbed } from './scrub.ts';

const atOnce = 16;
const badRequest = 400;

/** Azure Communication Services. */
export async function smsCourier(connectionString: string, from: string): Promise<Courier<Sms>> {
  const { SmsClient } = await import('@azure/communication-sms');
  const client = new SmsClient(connectionString, {
    retryOptions: { maxRetries: 0 },
    // The settings allow plain HTTP only to this machine.
    allowInsecureConnection: true,
  });

  return inTurns(atOnce, async ({ phone, text: message }, abortSignal): Promise<Handover> => {
    // "+44 (0)20 …": the bracketed zero is dialled only from inside the country.
    const to = phone.replace(/\(0\)|[\s().-]/g, '');
    if (!/^\+[1-9]\d{6,14}$/.test(to)) {
      return { status: 'failed', cause: 'SMS: the number must start with + and a country code.' };
    }
    try {
      const [result] = await client.send({ from, to: [to], message }, { abortSignal });
      if (result?.successful) return { status: 'sent' };
      const said = `${String(result?.httpStatusCode)} ${result?.errorMessage ?? ''}`;
      const status = result?.httpStatusCode === badRequest ? 'failed' : 'unavailable';
      return { status, cause: `SMS: ${scrubbed(said)}` };
    } catch (error) {
      // The whole request failed, so the fault is not this recipient's.
      return { status: 'unavailable', cause: `SMS: ${scrubbed(messageOf(error))}` };
    }
  });
}
