import { setTimeout as sleep } from 'node:timers/promises';
import { busContract } from '../contracts/bus.ts';
import { storeContract } from '../contracts/store.ts';
import { MemoryBus } from './world/memory-bus.ts';
import { MemoryStore } from './world/memory-store.ts';

storeContract("The simulation's store", () => {
  const store = new MemoryStore();
  return { store, checkpoint: (cursor) => void (store.lease = cursor), close: () => undefined };
});

busContract("The simulation's bus", (topology) => {
  const bus = new MemoryBus(topology);
  return {
    bus,
    async receive(inbox) {
      let lock;
      while (!(lock = bus.inbox(inbox).lock())) await sleep(5);
      const { reason: deadLetterReason, source: deadLetterSource } = lock.delivery.deadLetter ?? {};
      return { ...lock, ...lock.delivery, deadLetterReason, deadLetterSource };
    },
    close: () => undefined,
  };
});
