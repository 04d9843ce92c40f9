import { randomUUID } from 'node:crypto';
import { commandFrom, eventFrom, eventMessage, wellFormed } from '../publishing/messages.ts';
import { eventTopic } from '../publishing/topology.ts';
import { service } from '../slices/access.ts';
import type { Catalog, Consumer } from '../slices/catalog.ts';
import { traceAfter, type Recorded } from '../slices/events.ts';
import { id } from '../slices/ids.ts';
import { keyIn, longestPage } from '../slices/paging.ts';
import { personalFieldsOf } from '../slices/personal.ts';
import type { Processor, ProcessorTools } from '../slices/processor.ts';
import { servicesFor, type Provision } from '../slices/service-port.ts';
import { digest } from '../support/digest.ts';
import { PermanentError } from '../support/errors.ts';
import { SpanKind, traced } from '../telemetry.ts';
import type { Projector } from '../views/projector.ts';
import type { Views } from '../views/views.ts';
import { actorFor, unrefused, type ActorDependencies } from './actor.ts';
import type { Delivery } from './deliveries.ts';

interface Dependencies extends ActorDependencies {
  readonly catalog: Catalog;
  readonly projector: Projector;
  readonly views: Views;
  readonly provisions: readonly Provision[];
}

interface Circumstances {
  /** Services that exist only within this invocation. */
  readonly provisions?: readonly Provision[];
  /** Of the span that it is consumed in. */
  readonly traceparent?: string;
  readonly isHead?: boolean;
  readonly cursor?: string;
  readonly answer?: ProcessorTools['answer'];
}

/** Hands each kind of message to the slice that it is for. */
export class Consumers {
  readonly #with: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#with = dependencies;
  }

  onEvent(
    consumer: Consumer,
    { body, properties: { head, cursor } }: Delivery,
    provisions: readonly Provision[],
  ): Promise<void> {
    const event = eventFrom(body, consumer.source);
    if (!event) return Promise.resolve();
    const name = `${consumer.name} ${event.type}`;
    return traced(name, SpanKind.CONSUMER, event.metadata.traceparent, (traceparent) =>
      this.consume(consumer, event, {
        provisions,
        traceparent,
        isHead: head === event.version,
        cursor: typeof cursor === 'string' ? keyIn(cursor) : undefined,
      }),
    );
  }

  consume(consumer: Consumer, event: Recorded, circumstances: Circumstances): Promise<void> {
    const { isHead = false, traceparent } = circumstances;
    if (consumer.kind === 'projection') {
      return this.#with.projector.deliver(consumer, event, isHead);
    }
    const inSpan = traceparent ? { ...event, metadata: { ...event.metadata, traceparent } } : event;
    return this.#process(consumer, inSpan, circumstances);
  }

  async #process(
    processor: Processor,
    event: Recorded,
    { provisions = [], cursor, answer = () => undefined }: Circumstances,
  ): Promise<void> {
    const { name: audience, uses } = processor;
    const { category, aggregateId: id, version } = event;
    const views = this.#with.views.showing([{ category, id, version }]);
    // Always a new id: a broker whose clock is ahead delivers early, and is asked for the same time.
    const again = (dispatch: { deliverAt?: number; cursor?: string }): Promise<void> => {
      const message = eventMessage(event, { messageId: randomUUID(), audience, ...dispatch });
      return this.#with.bus.send(eventTopic, [message]);
    };
    await processor.handle(event, {
      cursor,
      answer,
      againAt: (deliverAt, next = cursor) => again({ deliverAt, cursor: next }),
      resumeFrom: (next) => again({ cursor: next }),
      async eachRow(view, selection, handle) {
        const page = { ...selection, limit: longestPage, cursor: cursor ?? selection.cursor };
        const { items, next } = await views.list(view, page);
        await Promise.all(items.map(handle));
        if (next !== null) await again({ cursor: keyIn(next) });
      },
      ...actorFor(this.#with, audience, traceAfter(event)),
      ...servicesFor(uses, [...provisions, ...this.#with.provisions]),
      ...views,
    });
  }

  async onCommand({ body }: Delivery): Promise<void> {
    const { commandId, commandType, aggregateId, payload, ...trace } = commandFrom(body);
    const command = this.#with.catalog.commands.get(commandType);
    if (!command) throw new PermanentError('unknownType', `There is no command "${commandType}".`);
    if (command.route) wellFormed(id, aggregateId, 'aggregateId');
    const input = wellFormed(command.input, payload, 'payload');
    if (personalFieldsOf(input).length > 0) {
      throw new PermanentError('malformed', `${commandType} holds personal data: use HTTP.`);
    }
    const { outcome, events } = await this.#with.commands.execute({
      command,
      id: aggregateId,
      input,
      caller: service('command-queue'),
      trace: {
        correlationId: trace.correlationId ?? commandId,
        causationId: trace.causationId ?? commandId,
        traceparent: trace.traceparent,
      },
      now: Date.now(),
      key: { commandId, fingerprint: digest(commandType, input) },
    });
    // The sender hears of any other refusal as an event. This one could not be committed.
    if (events.length === 0 && !outcome.replayed) unrefused(command, outcome);
  }
}
