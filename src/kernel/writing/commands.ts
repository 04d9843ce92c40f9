import type { Claims } from '../personal/claims.ts';
import { referToPersonalFields } from '../personal/records.ts';
import type { Logger } from '../ports/logger.ts';
import type { Store } from '../ports/store.ts';
import { emptyStream } from '../slices/aggregate.ts';
import type { NewEvent } from '../slices/events.ts';
import { streamName } from '../slices/ids.ts';
import type { Reader } from '../slices/tools.ts';
import { giveWay, Lanes } from '../support/lanes.ts';
import { metered, record, SpanKind, traced } from '../telemetry.ts';
import { planBatch, type Job, type Plan, type Queued, type Result } from './batch-plan.ts';
import type { CommandRequest } from './decision.ts';
import { readFiled } from './filed-events.ts';
import { answerRepeat, findReceipts, type Receipt } from './receipts.ts';
import { storePlan } from './store-plan.ts';
import type { Streams } from './streams.ts';

interface Dependencies {
  readonly store: Store;
  readonly streams: Streams;
  readonly claims: Claims;
  readonly hashKey: string;
  readonly reader: Reader;
  readonly log: Logger;
}

/** The one command handler: queue by stream, decide on the cached state, write once, answer. */
export class Commands {
  readonly #lanes = new Lanes<Job, Result>((name, batch) => {
    const meter = { requestUnits: 0, commands: batch.length };
    for (const { job } of batch) job.batchMeter = meter;
    return metered(meter, () => this.#commit(name, batch));
  });
  readonly #with: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#with = dependencies;
  }

  execute(request: CommandRequest): Promise<Result> {
    const { command, id: aggregateId, trace } = request;
    return traced(command.name, SpanKind.INTERNAL, trace.traceparent, async (traceparent, span) => {
      const isSameSpan = traceparent === trace.traceparent;
      const inSpan = isSameSpan ? request : { ...request, trace: { ...trace, traceparent } };
      const { result, requestUnits } = await this.#run(inSpan);
      const { version, refusal, replayed } = result.outcome;
      const outcome = refusal?.code ?? (replayed ? 'replayed' : 'accepted');
      const { correlationId } = trace;
      const eventId = result.events[0]?.id ?? null;
      const serviceId = command.aggregate.category;
      this.#with.log.info(
        { serviceId, correlationId, eventId, aggregateId, version, outcome },
        command.name,
      );
      span.setAttributes({ 'waybill.aggregate_id': aggregateId, 'waybill.outcome': outcome });
      if (requestUnits > 0) {
        span.setAttribute('waybill.request_units', requestUnits);
        record('waybill.command.request_units', requestUnits, { command: command.name });
      }
      return result;
    });
  }

  /** A command costs what it gathered, and an equal share of its batch. */
  async #run(request: CommandRequest): Promise<{ result: Result; requestUnits: number }> {
    const { command, id, input, caller } = request;
    const own = { requestUnits: 0 };
    const facts =
      command.gather && !request.isShed
        ? await metered(own, () => command.gather?.(input, { id, caller, ...this.#with.reader }))
        : undefined;
    const personal = request.isShed ? [] : referToPersonalFields(request, facts);
    const job: Job = { request, facts, personal, batchMeter: undefined };
    const result = await this.#lanes.join(streamName(command.aggregate.category, id), job);
    const { requestUnits = 0, commands = 1 } = job.batchMeter ?? {};
    return { result, requestUnits: own.requestUnits + requestUnits / commands };
  }

  async #commit(name: string, batch: [Queued, ...Queued[]]): Promise<Queued[]> {
    const { store, streams } = this.#with;
    const requests = batch.map(({ job }) => job.request);
    const { id, command } = batch[0].job.request;
    const of = command.aggregate;
    const receipts = new Map<string, Receipt>();

    // A guess costs nothing if it is right, and the write finds out if it is not.
    const guess = streams.cached(of, id) ?? (command.creates === 'always' && emptyStream(of, id));
    let stream = guess || (await streams.load(of, id));
    let isCurrent = !guess;

    for (let conflicts = 1; ; conflicts++) {
      const recalled = requests.flatMap(({ command, input }) => command.recall?.(input) ?? []);
      const filed =
        recalled.length > 0
          ? await readFiled(store, of, id, recalled)
          : new Map<string, NewEvent>();
      const plan = planBatch(batch, stream, receipts, filed);

      if (plan.writes.length > 0) {
        if (await storePlan(this.#with, name, stream.version, plan)) {
          streams.advanced(of, stream, plan.after, this.#lanes.isBusy(name));
          return this.#answer(name, plan, receipts);
        }
        await giveWay(conflicts);
        await findReceipts(store, name, requests, receipts);
        stream = await streams.readAgain(of, stream);
      } else {
        // No write vouches for these answers, so the state they rest on has to be checked.
        const confirmed = isCurrent ? stream : await streams.confirm(of, stream);
        if (confirmed === stream) return this.#answer(name, plan, receipts);
        stream = confirmed;
      }
      isCurrent = true;
    }
  }

  /** A command that wrote nothing may be a repeat of one that did, whose answer it must get. */
  async #answer(name: string, plan: Plan, receipts: Map<string, Receipt>): Promise<Queued[]> {
    for (const { queued, error } of plan.failures) queued.reject(error);
    const unvouched = plan.steps.filter(({ queued, outcome, events }) => {
      const isSettled = events.length > 0 || outcome.replayed || !queued.job.request.key;
      if (isSettled) queued.resolve({ outcome, events });
      return !isSettled;
    });
    if (unvouched.length === 0) return plan.rest;

    const requests = unvouched.map(({ queued }) => queued.job.request);
    await findReceipts(this.#with.store, name, requests, receipts);
    for (const { queued, outcome } of unvouched) {
      const { request } = queued.job;
      const receipt = request.key && receipts.get(request.key.commandId);
      const answer = receipt ? answerRepeat(request, receipt, plan.after) : outcome;
      queued.resolve({ outcome: answer, events: [] });
    }
    return plan.rest;
  }
}
