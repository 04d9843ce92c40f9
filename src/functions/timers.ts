import { randomUUID } from 'node:crypto';
import { app } from '@azure/functions';
import { indexHistory } from '../domain/operations/history/history-index.ts';
import * as df from 'durable-functions';
import { fillOutdatedViews } from '../domain/operations/projections/rebuilds.ts';
import { sweepBookings } from '../domain/travel/recovery/sweep.ts';
import type { Actor } from '../kernel/index.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { about } from '../kernel/ports/logger.ts';
import { record } from '../kernel/telemetry.ts';
import { durableClient, sagasOf } from './saga-client.ts';

const worryingLag = { pending: 100, oldestAgeMs: 60_000 };
/** For looking into a fault. The booking's own stream is the lasting record. */
const sagaHistoryLifeMs = 7 * 86_400_000;

export function registerTimers(kernel: Kernel, sagaTimeoutMs: number): void {
  // The ids of its commands derive from the cause, so each run is a cause of its own.
  const actorOf = (name: string, run = randomUUID()): Actor =>
    kernel.actor(name, { correlationId: run, causationId: run });

  app.timer('fill-views', {
    schedule: '15 * * * * *',
    runOnStartup: true,
    handler: () => fillOutdatedViews(actorOf('fill-views')),
  });

  app.timer('sweep-bookings', {
    schedule: '*/30 * * * * *',
    extraInputs: [durableClient],
    async handler(_, context) {
      const actor = actorOf('sweep-bookings');
      const stuck = await sweepBookings(actor, sagasOf(context, sagaTimeoutMs), sagaTimeoutMs);
      record('waybill.bookings.stuck', stuck);
    },
  });

  app.timer('index-history', {
    schedule: '*/15 * * * * *',
    handler: () => indexHistory(kernel.reader),
  });

  app.timer('purge-sagas', {
    schedule: '0 20 * * * *',
    extraInputs: [durableClient],
    async handler(_, context) {
      const { Completed, Failed, Terminated } = df.OrchestrationRuntimeStatus;
      await df.getClient(context).purgeInstanceHistoryBy({
        createdTimeFrom: new Date(0),
        createdTimeTo: new Date(Date.now() - sagaHistoryLifeMs),
        runtimeStatus: [Completed, Failed, Terminated],
      });
    },
  });

  app.timer('report-lag', {
    schedule: '0 * * * * *',
    async handler() {
      const lag = await kernel.reader.system.lag();
      record('waybill.outbox.pending', lag.pending);
      record('waybill.outbox.oldest_age', lag.oldestAgeMs / 1000);
      const fields = { ...about('outbox'), ...lag };
      if (lag.pending > worryingLag.pending || lag.oldestAgeMs > worryingLag.oldestAgeMs) {
        kernel.log.warn({ ...fields, alert: 'outbox_lag' }, 'The outbox is behind');
      } else {
        kernel.log[lag.pending > 0 ? 'info' : 'debug'](fields, 'Outbox lag');
      }
    },
  });

  app.timer('sweep-orphans', {
    schedule: '0 */10 * * * *',
    async handler() {
      const deleted = await kernel.sweepOrphans(Date.now());
      if (deleted > 0) {
        kernel.log.info({ ...about('sweep-orphans'), deleted }, 'Orphans were deleted');
      }
    },
  });
}
