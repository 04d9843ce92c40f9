import { couriers } from '../../../src/domain/notifications/couriers.ts';
import { topology } from '../../../src/functions/index.ts';
import { AppLog } from './app-log.ts';
import { CardGateway } from './card-gateway.ts';
import { followFeed } from './change-feed.ts';
import { deliverFrom } from './deliveries.ts';
import { runDurable } from './durable.ts';
import { Fleet } from './fleet.ts';
import { issuer } from './issuer.ts';
import { MemoryBus } from './memory-bus.ts';
import { MemoryStore } from './memory-store.ts';
import { Network } from './network.ts';
import { couriersOn, suppliersOn } from './outside-services.ts';
import type { Stage } from './stage.ts';
import { Timers } from './timers.ts';

/** The app's instances, and all that they depend on. */
export function worldOn(stage: Stage) {
  const { settings, scheduler } = stage;
  const store = new MemoryStore();
  const bus = new MemoryBus(topology);
  const log = new AppLog(stage);
  const network: Network = new Network(stage, (machine) => fleet.crash(machine));
  const gateway = new CardGateway(stage, network);
  const fleet = new Fleet(stage, {
    store: network.toStore(store),
    bus: network.toBus(bus),
    log,
    gateway,
    provisions: [couriers.providedBy(couriersOn(stage, network))],
    issuer,
    hashKey: 'the key of the simulated deployment',
    sagaTimeoutMs: settings.sagaTimeoutMs,
    retryDelaysMs: settings.retryDelaysMs,
  });

  async function start() {
    for (let count = 0; count < settings.instances; count++) fleet.start();
    await scheduler.sleep(1);
    const first = stage.random.pick(fleet.instances);
    followFeed(store, stage, fleet);
    for (const inbox of bus.inboxes.values()) deliverFrom(inbox, stage, fleet);
    const sagas = runDurable(stage, fleet, network, first);
    return {
      stage,
      store,
      bus,
      log,
      gateway,
      fleet,
      sagas,
      timers: new Timers(stage, fleet, first),
    };
  }

  return { start, log, fetch: suppliersOn(stage, network) };
}

export type World = Awaited<ReturnType<ReturnType<typeof worldOn>['start']>>;
