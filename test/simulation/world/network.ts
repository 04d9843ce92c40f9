import type { Bus } from '../../../src/kernel/ports/bus.ts';
import type { Store } from '../../../src/kernel/ports/store.ts';
import type { Fault } from './faults.ts';
import type { Machine } from './scheduler.ts';
import { seconds, type Stage } from './stage.ts';

const faultsOf = <Name extends string>(service: Name) =>
  ({
    throttled: `${service}: throttled`,
    slow: `${service}: slow`,
    replyLost: `${service}: reply lost`,
    doneLate: `${service}: done after its timeout`,
    outage: `${service}: outage`,
  }) as const;

const services = { store: faultsOf('store'), bus: faultsOf('bus'), durable: faultsOf('durable') };

type Service = keyof typeof services;

/** Carries an instance's calls to Azure. An instance can die on either side of any of them. */
export class Network {
  readonly #stage: Stage;
  readonly #crash: (machine: Machine) => void;
  readonly #downUntil = { store: 0, bus: 0, durable: 0 };

  constructor(stage: Stage, crash: (machine: Machine) => void) {
    this.#stage = stage;
    this.#crash = crash;
  }

  /** `work` is done outside. If the caller dies first, the result never comes. */
  carry<Result>(work: () => Promise<Result>, crash?: Fault): Promise<Result> {
    const { scheduler, faults, random } = this.#stage;
    const caller = scheduler.current;
    const mayCrash = (fault: Fault) => {
      if (caller.isAlive && faults.strikes(crash ?? fault)) this.#crash(caller);
    };
    return new Promise((resolve) => {
      mayCrash('instance: crash before a call');
      if (!caller.isAlive) return;
      scheduler.after(random.between(1, 4), scheduler.outside, () => {
        const result = work();
        const reply = () => {
          mayCrash('instance: crash after a call');
          scheduler.after(random.between(1, 4), caller, () => resolve(result));
        };
        result.then(reply, reply);
      });
    });
  }

  call<Result>(service: Service, what: () => string, work: () => Promise<Result>): Promise<Result> {
    const stage = this.#stage;
    const { scheduler, faults, random } = stage;
    const { throttled, slow, replyLost, doneLate, outage } = services[service];
    const caller = scheduler.current.name;
    const perform = () => {
      const result = work();
      if (stage.story) {
        const tell = (end: unknown) => stage.tell(() => `${caller} ${what()}: ${brief(end)}`);
        result.then(tell, tell);
      }
      return result;
    };
    const fail = (why: string) => {
      stage.tell(() => `${caller} ${what()} fails: ${why}`);
      return new Error(why);
    };
    return this.carry(async () => {
      if (faults.strikes(outage)) {
        this.#downUntil[service] = scheduler.now + stage.delayUpTo(120 * seconds);
      }
      if (faults.isOn && scheduler.now < this.#downUntil[service]) throw fail('Unavailable');
      if (faults.strikes(throttled)) throw fail('Too many requests');
      if (faults.strikes(doneLate)) {
        const late = () => perform().catch(() => undefined);
        scheduler.after(stage.delayUpTo(20 * seconds), scheduler.outside, late);
        throw fail('Timed out');
      }
      const delayMs = faults.strikes(slow) ? stage.delayUpTo(40 * seconds) : 0;
      const isSlowOnTheWayIn = delayMs > 0 && random.chance(0.5);
      if (isSlowOnTheWayIn) await scheduler.sleep(delayMs);
      const result = await perform();
      if (delayMs > 0 && !isSlowOnTheWayIn) await scheduler.sleep(delayMs);
      if (faults.strikes(replyLost)) throw fail('Connection reset');
      return result;
    });
  }

  toStore(store: Store): Store {
    return {
      read: (...at) =>
        this.call(
          'store',
          () => `reads ${at.join(' ')}`,
          () => store.read(...at),
        ),
      write: (container, partition, writes) =>
        this.call(
          'store',
          () =>
            `writes ${container} ${partition} ${writes.map(({ op, key }) => `${op} ${key}`).join(', ')}`,
          () => store.write(container, partition, writes),
        ),
      range: (container, partition, range) =>
        this.call(
          'store',
          () => `lists ${container} ${partition} from ${range.from}`,
          () => store.range(container, partition, range),
        ),
      feed: (...at) =>
        this.call(
          'store',
          () => `walks ${at.join(' ')}`,
          () => store.feed(...at),
        ),
      lag: () =>
        this.call(
          'store',
          () => 'reads the lag',
          () => store.lag(),
        ),
    };
  }

  toBus(bus: Bus): Bus {
    const { faults, random } = this.#stage;
    return {
      send: (to, messages) =>
        this.call(
          'bus',
          () => `sends ${to} ${messages.map(({ messageId }) => messageId).join(', ')}`,
          async () => {
            if (!faults.strikes('bus: batch sent in part')) return bus.send(to, messages);
            await bus.send(to, messages.slice(0, random.between(0, messages.length - 1)));
            throw new Error('Link detached');
          },
        ),
      backlog: (inbox) =>
        this.call(
          'bus',
          () => `reads the backlog of ${inbox}`,
          () => bus.backlog(inbox),
        ),
    };
  }
}

function brief(result: unknown): string {
  if (Array.isArray(result)) return `${result.length} items`;
  if (result instanceof Error) return result.message;
  return JSON.stringify(result ?? null).slice(0, 100);
}
