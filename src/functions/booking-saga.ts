import * as df from 'durable-functions';
import type { FailureReason } from '../domain/travel/booking.ts';
import { signals, type Signal } from '../domain/travel/sagas.ts';
import { sagaSteps } from '../domain/travel/saga-steps.ts';
import type { Actor, Trace } from '../kernel/index.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { SpanKind, traced } from '../kernel/telemetry.ts';

/** A change to the order or the set of yields breaks sagas in flight: give it a new name. */
export const sagaName = 'booking-saga-v1';

export interface SagaInput {
  readonly trace: Trace;
  readonly timeoutMs: number;
}

type Steps = typeof sagaSteps;
type Yielding<Result> = Generator<df.Task, Result, unknown>;

/** After these the saga ends, and the sweep starts it again. */
const releaseRounds = 3;
const stepRetries = Object.assign(new df.RetryOptions(500, 20), {
  backoffCoefficient: 2,
  maxRetryIntervalInMilliseconds: 15_000,
});

/**
 * Holds the stock, takes the payment and confirms, or undoes it all. It follows the booking's own
 * status at every step, so it can be started again at any point, even after it has finished.
 */
function* bookingSaga({ df: saga }: df.OrchestrationContext): Yielding<string> {
  const reserved = yield* step(saga, 'reserve', {});
  let { status, holds } = reserved;
  let failure: FailureReason | undefined;

  if (status === 'requested') {
    const answers = yield* hear(saga, holds.map(signals.allocated));
    failure = failureAmong(answers);
    holds = holds.filter((_, index) => !answers?.[index]?.failure);
  }
  if (!failure && (status === 'requested' || status === 'paymentProcessing')) {
    ({ status } = yield* step(saga, 'pay', {}));
  }
  if (status === 'paymentProcessing') {
    // The signal may be stuck in a queue, or have come while this saga was lost.
    const answers = (yield* hear(saga, [signals.paid])) ?? [yield* step(saga, 'recheck', {})];
    failure = failureAmong(answers);
    if (!failure) ({ status } = yield* step(saga, 'confirm', {}));
  }
  return failure || status === 'compensating' ? yield* compensate(saga, holds, failure) : status;
}

/** The booking is failed only once its stock is free again. */
function* compensate(
  saga: df.DurableOrchestrationContext,
  holds: readonly string[],
  reason: FailureReason = 'timeout',
): Yielding<string> {
  for (let rounds = 0; rounds < releaseRounds; rounds++) {
    const round = String(new Date(saga.currentUtcDateTime).getTime());
    const { status } = yield* step(saga, 'undo', { reason, holds, round });
    if (status !== 'compensating') return status;
    if (yield* hear(saga, holds.map(signals.released))) {
      return (yield* step(saga, 'fail', {})).status;
    }
  }
  return 'compensating';
}

function failureAmong(answers: Signal[] | undefined): FailureReason | undefined {
  return answers ? answers.find(({ failure }) => failure)?.failure : 'timeout';
}

/** Every one of the signals, or undefined if they do not all come in time. */
function* hear(
  saga: df.DurableOrchestrationContext,
  names: string[],
): Yielding<Signal[] | undefined> {
  if (names.length === 0) return [];
  const { timeoutMs } = saga.getInput<SagaInput>();
  const all = saga.Task.all(names.map((name) => saga.waitForExternalEvent(name)));
  const timer = saga.createTimer(new Date(new Date(saga.currentUtcDateTime).getTime() + timeoutMs));
  if ((yield saga.Task.any([all, timer])) === timer) return undefined;
  timer.cancel();
  return all.result as Signal[];
}

function* step<Name extends keyof Steps>(
  saga: df.DurableOrchestrationContext,
  name: Name,
  details: Omit<Parameters<Steps[Name]>[0], 'bookingId'>,
): Yielding<Awaited<ReturnType<Steps[Name]>>> {
  const { trace } = saga.getInput<SagaInput>();
  const input = { bookingId: saga.instanceId, trace, ...details };
  const result = yield saga.callActivityWithRetry(`${sagaName}-${name}`, stepRetries, input);
  return result as Awaited<ReturnType<Steps[Name]>>;
}

export function registerBookingSaga(kernel: Kernel): void {
  df.app.orchestration(sagaName, bookingSaga);
  const steps: Record<string, (input: never, actor: Actor) => Promise<unknown>> = sagaSteps;
  for (const [name, run] of Object.entries(steps)) {
    df.app.activity(`${sagaName}-${name}`, {
      handler(input: Pick<SagaInput, 'trace'>) {
        const { correlationId, causationId, traceparent: parent } = input.trace;
        return traced(`booking-saga ${name}`, SpanKind.INTERNAL, parent, (traceparent) =>
          run(
            input as never,
            kernel.actor('booking-saga', { correlationId, causationId, traceparent }),
          ),
        );
      },
    });
  }
}
