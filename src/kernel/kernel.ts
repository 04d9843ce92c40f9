import { EventEmitter, setMaxListeners } from 'node:events';
import { actorFor, type ActorDependencies } from './consuming/actor.ts';
import { Consumers } from './consuming/consumers.ts';
import {
  Deliveries,
  identify,
  type DeadLetter,
  type Delivery,
  type Received,
} from './consuming/deliveries.ts';
import { allConsumers, PauseLease, pauses } from './consuming/pauses.ts';
import { Pressure } from './consuming/pressure.ts';
import { Claims } from './personal/claims.ts';
import { sweepOrphans } from './personal/orphans.ts';
import type { Bus } from './ports/bus.ts';
import type { Logger } from './ports/logger.ts';
import type { FeedItem, Store } from './ports/store.ts';
import { publish } from './publishing/outbox.ts';
import { commandQueue } from './publishing/topology.ts';
import type { Caller } from './slices/access.ts';
import type { Catalog, Consumer } from './slices/catalog.ts';
import type { Command, Outcome, Verdict } from './slices/command.ts';
import type { Trace } from './slices/events.ts';
import { streamName } from './slices/ids.ts';
import type { Provision } from './slices/service-port.ts';
import type { Actor, Position, Reader } from './slices/tools.ts';
import { markOutages } from './support/outages.ts';
import { record } from './telemetry.ts';
import { GenerationLease } from './views/generation-lease.ts';
import { allViews, generations } from './views/generations.ts';
import { Projector } from './views/projector.ts';
import { Rebuilder } from './views/rebuilder.ts';
import { briefly, Views } from './views/views.ts';
import { Commands } from './writing/commands.ts';
import { lastCommits } from './writing/commits.ts';
import type { CommandRequest } from './writing/decision.ts';
import { Streams } from './writing/streams.ts';
import { readerOf } from './reader.ts';

/** Where messages are kept that are not handled now. */
interface Parking {
  /** Keeps a message that cannot be handled. */
  park(letter: DeadLetter, actor: Actor): Promise<void>;
  /** Keeps a message until its consumer is resumed. */
  hold(letter: Received, actor: Actor): Promise<void>;
  /** Notes that a consumer has handled a replay. */
  complete(letter: Received, actor: Actor): Promise<void>;
}

export interface KernelOptions {
  readonly catalog: Catalog;
  readonly store: Store;
  readonly bus: Bus;
  readonly log: Logger;
  /** Keys the hashes of unique and personal values. */
  readonly hashKey: string;
  readonly provisions: readonly Provision[];
  readonly retryDelaysMs: readonly number[];
  /** How old a backlog may grow before the commands that depend on it are shed. */
  readonly mostBacklogAgeMs: number;
  readonly parking: Parking;
}

/** One app instance: the slices of a catalog, running on a store and a bus. */
export class Kernel {
  readonly catalog: Catalog;
  readonly reader: Reader;
  readonly log: Logger;
  /** Emits a stream's name, or a partition's `viewChange`, when this instance sees it advance. */
  readonly changes = new EventEmitter().setMaxListeners(0);
  readonly #options: KernelOptions;
  readonly #streams: Streams;
  readonly #views: Views;
  readonly #actors: ActorDependencies;
  readonly #consumers: Consumers;
  readonly #deliveries: Deliveries;
  readonly #beforeAnswer: readonly Consumer[];
  readonly #stopping = new AbortController();

  constructor(given: KernelOptions) {
    this.#options = { ...given, ...markOutages(given.store, given.bus) };
    const { catalog, store, bus, log, hashKey, provisions, retryDelaysMs } = this.#options;
    const streams = new Streams(store, log, this.changes);
    const lease = new GenerationLease(streams);
    this.changes.on(streamName(generations.category, allViews), lease.end);
    const projector = new Projector(store, lease, this.changes);
    const views = new Views(store, lease, projector);
    const rebuilder = new Rebuilder(store, catalog, projector);
    const reader = readerOf({
      catalog,
      store,
      bus,
      streams,
      views,
      rebuilder,
      hashKey,
      provisions,
    });
    const claims = new Claims(store, streams, hashKey);
    const commands = new Commands({ store, streams, claims, hashKey, reader, log });
    this.catalog = catalog;
    this.reader = reader;
    this.log = log;
    this.#streams = streams;
    this.#views = views;
    this.#actors = { commands, reader, store, bus, log };
    this.#consumers = new Consumers({ ...this.#actors, catalog, projector, views, provisions });
    setMaxListeners(0, this.#stopping.signal);
    const paused = new PauseLease(streams);
    this.changes.on(streamName(pauses.category, allConsumers), paused.end);
    this.#deliveries = new Deliveries({
      log,
      retryDelaysMs,
      stopping: this.#stopping.signal,
      isPaused: (consumer) => paused.isPaused(consumer),
      park: (letter) => this.#park(letter),
      hold: (letter) => given.parking.hold(letter, this.#keeperOf(letter)),
      complete: (letter) => given.parking.complete(letter, this.#keeperOf(letter)),
    });
    this.#beforeAnswer = [...catalog.consumers.values()].filter(({ beforeAnswer }) => beforeAnswer);
  }

  /** Runs a person's command, and then the consumers that its answer must wait for. */
  async execute(request: CommandRequest): Promise<Outcome> {
    const { outcome, events } = await this.#actors.commands.execute(request);
    const { aggregate } = request.command;
    let answered = outcome;
    const answer = ({ version, refusal, answer }: Verdict): void => {
      answered = { ...outcome, version, refusal, answer };
    };
    for (const consumer of this.#beforeAnswer) {
      if (consumer.source.category !== aggregate.category || outcome.refusal) continue;
      // The first attempt may have crashed between its commit and this.
      const commit = outcome.replayed
        ? (await lastCommits(this.#options.store, aggregate, request.id, 1, outcome.version)).flat()
        : events;
      for (const event of commit) await this.#consumers.consume(consumer, event, { answer });
    }
    return answered;
  }

  /** Whether the stream of a command settled before the deadline. */
  async settles({ aggregate, settles }: Command, id: string, deadline: number): Promise<boolean> {
    const givesUp = (): boolean => Date.now() >= deadline || this.#stopping.signal.aborted;
    return !settles || this.#streams.until(aggregate, id, (state) => settles.when(state), givesUp);
  }

  /** A reader whose views show at least these positions. */
  readerShowing(positions: readonly Position[]): Reader {
    return { ...this.reader, ...this.#views.showing(positions, briefly) };
  }

  pressureOn(inboxes: readonly string[]): Pressure {
    const { store, bus, mostBacklogAgeMs } = this.#options;
    return new Pressure(store, bus, inboxes, mostBacklogAgeMs);
  }

  publish(items: readonly FeedItem[]): Promise<void> {
    return publish(this.#options.bus, items);
  }

  onEvent(
    consumer: Consumer,
    delivery: Delivery,
    provisions: readonly Provision[] = [],
  ): Promise<void> {
    return this.#deliveries.handle(consumer.name, delivery, () =>
      this.#consumers.onEvent(consumer, delivery, provisions),
    );
  }

  onCommand(delivery: Delivery): Promise<void> {
    return this.#deliveries.handle(commandQueue, delivery, () =>
      this.#consumers.onCommand(delivery),
    );
  }

  onDeadLetter(letter: DeadLetter): Promise<void> {
    return this.#deliveries.retrying(() => this.#park(letter));
  }

  /** It acts as a service of that name, unless a caller is given. */
  actor(name: string, trace: Trace, caller?: Caller): Actor {
    return actorFor(this.#actors, name, trace, caller);
  }

  sweepOrphans(now: number): Promise<number> {
    return sweepOrphans(this.#options.store, now);
  }

  /** Ends waits and retries early, so that the host can drain. */
  stop(): void {
    this.#stopping.abort();
  }

  #park(letter: DeadLetter): Promise<void> {
    const { consumer, classification } = letter;
    record('waybill.dead_letters', 1, { consumer, classification });
    return this.#options.parking.park(letter, this.#keeperOf(letter));
  }

  #keeperOf({ delivery }: Received): Actor {
    const { correlationId, eventId } = identify(delivery.body);
    const trace = { correlationId: correlationId ?? 'unknown', causationId: eventId };
    return this.actor('dead-letters', trace);
  }
}
