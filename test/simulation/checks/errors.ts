import { ok } from 'node:assert/strict';
import { UnavailableError } from '../../../src/kernel/support/errors.ts';
import { isPoison } from '../workload/operations.ts';
import { textOf } from '../world/app-log.ts';
import type { Model } from './model.ts';

/** Every failure was an outage: none was a bug, a bad request or a message that made no sense. */
export function errors({ world, client, history }: Model) {
  for (const { fields, message } of world.log.lines) {
    const { err } = fields;
    if (err === undefined || err instanceof UnavailableError) continue;
    ok(String(err).includes('failed: UnavailableError'), `${message} ${textOf(fields)}`);
  }
  for (const { route, status, text } of client.exchanges) {
    ok(status !== 500 && status !== 400, `${route} was answered ${status}: ${text}`);
  }
  type Parked = Record<'messageType' | 'consumer' | 'classification' | 'error', string>;
  for (const { data } of history.ofType<Parked>('MessageParked')) {
    const { consumer, classification, error } = data;
    const isCurable = classification === 'transient' || classification === 'expired';
    ok(isCurable || isPoison(data), `${consumer} parked a message as ${classification}: ${error}`);
  }
}
