import { z } from 'zod';
import type { LogFields, Logger } from '../ports/logger.ts';
import { maxDeliveries } from '../publishing/topology.ts';
import {
  messageOf,
  PermanentError,
  UnavailableError,
  type Classification,
} from '../support/errors.ts';
import { waited } from '../support/waited.ts';
import { record } from '../telemetry.ts';

export interface Delivery {
  readonly messageId: string;
  /** Parsed, if it was JSON. */
  readonly body: unknown;
  readonly properties: Readonly<Record<string, unknown>>;
  readonly deliveryCount: number;
}

/** A message, and the consumer that it came to. */
export interface Received {
  readonly consumer: string;
  readonly delivery: Delivery;
}

export interface DeadLetter extends Received {
  readonly classification: Classification;
  readonly error: string;
}

/** Application Insights keeps no percentiles of a metric, so p99 is judged by the slow share. */
const slowMs = 2000;

const optionalId = z.string().min(1).max(128).nullable().catch(null);
const identifiers = z
  .object({
    correlationId: optionalId,
    eventId: optionalId,
    category: optionalId,
    aggregateId: optionalId,
  })
  .catch({ correlationId: null, eventId: null, category: null, aggregateId: null });

/** What a body says of itself, however broken the rest of it is. */
export function identify(body: unknown): z.output<typeof identifiers> {
  return identifiers.parse(body);
}

function classify(error: unknown): Classification {
  if (error instanceof PermanentError) return error.classification;
  return error instanceof UnavailableError ? 'transient' : 'bug';
}

interface Options {
  readonly log: Logger;
  readonly retryDelaysMs: readonly number[];
  readonly stopping: AbortSignal;
  readonly isPaused: (consumer: string) => Promise<boolean>;
  readonly park: (letter: DeadLetter) => Promise<void>;
  readonly hold: (letter: Received) => Promise<void>;
  readonly complete: (letter: Received) => Promise<void>;
}

/** What happens when a message fails, is a replay, or comes to a paused consumer. */
export class Deliveries {
  readonly #options: Options;

  constructor(options: Options) {
    this.#options = options;
  }

  /** Returning completes the message, and throwing abandons it. */
  async handle(consumer: string, delivery: Delivery, work: () => Promise<void>): Promise<void> {
    const { log, isPaused, park, hold, complete, stopping } = this.#options;
    const startedAt = Date.now();
    try {
      await this.retrying(async () => {
        if (await isPaused(consumer)) return hold({ consumer, delivery });
        await work();
        if (delivery.properties.deadLetterId !== undefined) await complete({ consumer, delivery });
      });
    } catch (failure) {
      const error = messageOf(failure);
      // The broker would dead-letter the last delivery too, but without the error.
      const isLast = delivery.deliveryCount >= maxDeliveries && !stopping.aborted;
      if (failure instanceof PermanentError || isLast) {
        await park({ consumer, delivery, classification: classify(failure), error });
        return;
      }
      const { correlationId, eventId } = identify(delivery.body);
      const fields: LogFields = { serviceId: consumer, correlationId, eventId, error };
      log.warn({ ...fields, deliveryCount: delivery.deliveryCount }, 'A delivery was abandoned');
      throw failure;
    } finally {
      const slow = String(Date.now() - startedAt > slowMs);
      record('waybill.consumer.deliveries', 1, { consumer, slow });
    }
  }

  /** Service Bus redelivers at once, so the waiting has to happen inside the delivery. */
  async retrying(work: () => Promise<void>): Promise<void> {
    const { retryDelaysMs, stopping } = this.#options;
    for (const delayMs of retryDelaysMs) {
      try {
        await work();
        return;
      } catch (error) {
        if (error instanceof PermanentError || !(await waited(delayMs, stopping))) throw error;
      }
    }
    await work();
  }
}
