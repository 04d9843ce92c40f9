import { app } from '@azure/functions';
import { guarded } from '../adapters/gateway/guarded-gateway.ts';
import { httpWebhooks } from '../adapters/webhooks.ts';
import { catalog } from '../domain/index.ts';
import * as parking from '../domain/operations/dead-letters/parking.ts';
import { gateway, type Gateway } from '../domain/payments/gateway.ts';
import { webhooks } from '../domain/travel/suppliers/webhooks.ts';
import type { Issuer } from '../http/tokens.ts';
import { Kernel } from '../kernel/kernel.ts';
import type { Bus } from '../kernel/ports/bus.ts';
import type { Logger } from '../kernel/ports/logger.ts';
import type { Store } from '../kernel/ports/store.ts';
import { topologyOf } from '../kernel/publishing/topology.ts';
import type { Provision } from '../kernel/slices/service-port.ts';
import { registerBookingSaga } from './booking-saga.ts';
import { registerConsumers } from './consumers.ts';
import { registerDeadLetters } from './dead-letters.ts';
import { registerHttp } from './http.ts';
import { registerOutbox } from './outbox.ts';
import { registerTimers } from './timers.ts';

export const topology = topologyOf(catalog);

/** What a host supplies. Nothing below this asks which host that is. */
export interface Platform {
  readonly store: Store;
  readonly bus: Bus;
  readonly log: Logger;
  readonly gateway: Gateway;
  /** The other services that processors call. */
  readonly provisions?: readonly Provision[];
  readonly issuer: Issuer;
  readonly hashKey: string;
  readonly sagaTimeoutMs: number;
  readonly retryDelaysMs: readonly number[];
}

export function registerFunctions(platform: Platform): void {
  const { store, bus, log, hashKey, retryDelaysMs, sagaTimeoutMs } = platform;
  const kernel = new Kernel({
    catalog,
    store,
    bus,
    log,
    hashKey,
    retryDelaysMs,
    parking,
    provisions: [
      gateway.providedBy(guarded(platform.gateway, log)),
      webhooks.providedBy(httpWebhooks({ hashKey, retryDelaysMs })),
      ...(platform.provisions ?? []),
    ],
    // Each of the saga's waits spans several queues, and should stay well inside its timeout.
    mostBacklogAgeMs: Math.max(1000, sagaTimeoutMs / 6),
  });

  registerHttp(kernel, platform.issuer, hashKey);
  registerOutbox(kernel);
  registerConsumers(kernel, sagaTimeoutMs);
  registerBookingSaga(kernel);
  registerDeadLetters(kernel);
  registerTimers(kernel, sagaTimeoutMs);
  app.hook.appTerminate(() => {
    kernel.stop();
  });
}
