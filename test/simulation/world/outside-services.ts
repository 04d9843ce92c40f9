import type { Courier, Couriers, Handover } from '../../../src/domain/notifications/couriers.ts';
import type { Network } from './network.ts';
import type { Stage } from './stage.ts';

/** Mail, SMS and push. Some runs have no mail server, and keep their mail in the store. */
export function couriersOn({ faults, random }: Stage, network: Network): Couriers {
  const courier: Courier<unknown> = {
    isBusy: () => false,
    send: () =>
      network.carry(async (): Promise<Handover> => {
        if (faults.strikes('courier: refused')) return { status: 'refused', cause: '552' };
        if (faults.strikes('courier: address gone')) {
          return { status: 'failed', cause: '550', isGone: true };
        }
        const isUnavailable = faults.strikes('courier: unavailable');
        return isUnavailable ? { status: 'unavailable', cause: '421' } : { status: 'sent' };
      }),
  };
  return {
    email: random.chance(0.5) ? courier : 'mailbox',
    sms: courier,
    push: courier,
    isPushService: () => true,
    calendarFile: () => 'BEGIN:VCALENDAR',
  };
}

/** Stands for `fetch`, which only the suppliers' webhooks use. */
export function suppliersOn({ faults }: Stage, network: Network) {
  return () =>
    network.carry(async () =>
      faults.strikes('webhook: failed') ? { ok: false, status: 500 } : { ok: true, status: 204 },
    );
}
