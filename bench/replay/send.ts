import { SingleBar } from 'cli-progress';
import pMap from 'p-map';
import { ApiError, connections } from '../support/api.ts';
import { book, type Payment } from '../support/shop.ts';
import type { Waybill } from '../support/waybill.ts';
import { lineError } from './csv-table.ts';
import type { PlannedStay } from './plan.ts';

/** Books every stay, and cancels those that were cancelled. Gives the count refused as invalid. */
export async function sendStays(
  waybill: Waybill,
  stays: readonly PlannedStay[],
  paymentFor: (stay: PlannedStay) => Payment,
): Promise<number> {
  let refused = 0;

  async function send(stay: PlannedStay) {
    const { bookingId: id, offer, from, to, cancelled } = stay;
    const payment = paymentFor(stay);
    const booking = await book(waybill, { id, offerId: offer.id, from, to, payment }).catch(
      (error: unknown) => {
        if (!(error instanceof ApiError && error.status === 400 && from === to)) throw error;
        refused++;
      },
    );
    if (cancelled && booking?.status === 'confirmed') {
      const headers = { 'idempotency-key': `${id}-cancellation` };
      const body = { reason: 'Cancelled by the guest' };
      await waybill.customer.post(`/bookings/${id}/cancellation`, body, headers);
    }
  }

  const bar = new SingleBar({
    format:
      '{bar} {percentage}% | {value}/{total} rows | {duration_formatted}, {eta_formatted} left',
    barCompleteChar: '█',
    barIncompleteChar: '░',
    etaBuffer: 2000,
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: 5000,
  });
  bar.start(stays.length, 0);
  try {
    await pMap(
      stays,
      (stay) =>
        send(stay).then(
          () => bar.increment(),
          (error: unknown) => Promise.reject(lineError(stay.line, String(error))),
        ),
      { concurrency: connections },
    );
  } finally {
    bar.stop();
  }
  return refused;
}
