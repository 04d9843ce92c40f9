import type { Actor } from '../../kernel/index.ts';
import { isKept, payment, takePayment } from '../payments/published.ts';
import { booking, type FailureReason, type Status } from './booking.ts';
import { holdsFor } from './holds.ts';
import { allocate, release } from './inventory.ts';
import type { Signal } from './sagas.ts';
import { confirmBooking, failBooking, startCompensation, startPayment } from './settlement.ts';

export interface StepInput {
  readonly bookingId: string;
}

export interface Undo extends StepInput {
  readonly reason: FailureReason;
  /** The inventory streams that may hold something. */
  readonly holds: readonly string[];
  /** Differs each time a release is asked for, so that each is answered. */
  readonly round: string;
}

/** A step that acts answers with the booking's own status, which the saga then follows. */
export interface Progress {
  readonly status: Status;
}

/** The saga's activities. Each may run twice. */
export const sagaSteps = {
  async reserve({ bookingId }: StepInput, actor: Actor): Promise<Progress & { holds: string[] }> {
    const { status, items } = (await actor.read(booking, bookingId)).state;
    const holds = holdsFor(items);
    if (status === 'requested') {
      await actor.enqueue(
        holds.map(({ id, nights }) => ({ command: allocate, id, input: { bookingId, nights } })),
      );
    }
    return { status, holds: holds.map(({ id }) => id) };
  },

  async pay({ bookingId: id }: StepInput, { send, enqueue }: Actor): Promise<Progress> {
    const { state } = await send(startPayment, id, {});
    const { status, userId, totalAmount: amount, currency, payment: tender } = state;
    if (status === 'paymentProcessing') {
      await enqueue([
        { command: takePayment, id, input: { userId, total: { amount, currency }, tender } },
      ]);
    }
    return { status };
  },

  async recheck({ bookingId }: StepInput, { read }: Actor): Promise<Signal> {
    return isKept((await read(payment, bookingId)).state) ? {} : { failure: 'timeout' };
  },

  async confirm({ bookingId }: StepInput, { send }: Actor): Promise<Progress> {
    return { status: (await send(confirmBooking, bookingId, {})).state.status };
  },

  async undo(
    { bookingId, reason, holds, round }: Undo,
    { send, enqueue }: Actor,
  ): Promise<Progress> {
    const { status } = (await send(startCompensation, bookingId, { reason })).state;
    if (status === 'compensating') {
      const input = { bookingId, reason: 'failed' } as const;
      await enqueue(
        holds.map((id) => ({ command: release, id, input })),
        round,
      );
    }
    return { status };
  },

  async fail({ bookingId }: StepInput, { send }: Actor): Promise<Progress> {
    return { status: (await send(failBooking, bookingId, {})).state.status };
  },
};
