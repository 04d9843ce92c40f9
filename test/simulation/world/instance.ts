import hostJson from '../../../host.json' with { type: 'json' };
import type { Delivery } from '../../../src/adapters/sqlite/sources.ts';
import { registerFunctions, topology, type Platform } from '../../../src/functions/index.ts';
import type { FeedItem } from '../../../src/kernel/ports/store.ts';
import { cosmosTrigger } from '../../../src/local/host/cosmos-trigger.ts';
import { Invoker } from '../../../src/local/host/invocation.ts';
import {
  collectRegistrations,
  type RegisteredFunction,
} from '../../../src/local/host/registrations.ts';
import { serviceBusTrigger } from '../../../src/local/host/service-bus-trigger.ts';
import type { Machine } from './scheduler.ts';

const durableBinding = {
  taskHubName: 'simulated',
  creationUrls: {},
  managementUrls: {},
  rpcBaseUrl: 'simulated://durable/',
};

/** The real functions of one app instance, behind the embedded host's own triggers. */
export class Instance {
  readonly machine: Machine;
  readonly functions: readonly RegisteredFunction[];
  readonly invoker: Invoker;
  /** By inbox. False abandons the message. */
  readonly receivers = new Map<string, (delivery: Delivery) => Promise<boolean>>();
  /** It resolves once the lease may move: after a success, or when the retry policy is spent. */
  publish: (items: readonly FeedItem[]) => Promise<boolean> = async () => false;
  /** To be told if it crashes. */
  readonly callers = new Set<() => void>();

  constructor(machine: Machine, platform: Platform) {
    this.machine = machine;
    this.functions = collectRegistrations(() => registerFunctions(platform)).functions;
    this.invoker = new Invoker(platform.log, new AbortController().signal, durableBinding);
    for (const fn of this.ofType('serviceBusTrigger')) {
      const { serviceBus } = hostJson.extensions;
      const source: Parameters<typeof serviceBusTrigger>[2] = {
        receive: async ({ inbox }, handle) => void this.receivers.set(inbox, handle),
      };
      void serviceBusTrigger(fn, this.invoker, source, topology, serviceBus)();
    }
    for (const fn of this.ofType('cosmosDBTrigger')) {
      const source: Parameters<typeof cosmosTrigger>[2] = {
        follow: async (_, handle) => void (this.publish = handle),
      };
      void cosmosTrigger(fn, this.invoker, source)();
    }
  }

  ofType(type: string): RegisteredFunction[] {
    return this.functions.filter(({ trigger }) => trigger.type === type);
  }

  named(name: string): RegisteredFunction {
    const found = this.functions.find((fn) => fn.name === name);
    if (!found) throw new Error(`There is no function ${name}.`);
    return found;
  }
}
