import {
  circuitBreaker,
  CircuitState,
  ConsecutiveBreaker,
  handleWhenResult,
  isBrokenCircuitError,
} from 'cockatiel';
import type { Gateway, LookUpOutcome } from '../../domain/payments/gateway.ts';
import { about, type Logger } from '../../kernel/ports/logger.ts';
import { activeTraceparent, record, SpanKind, traced } from '../../kernel/telemetry.ts';

const failuresToOpen = 10;
const longestRestMs = 10_000;

const breakerStates = {
  [CircuitState.Closed]: 'closed',
  [CircuitState.Open]: 'open',
  [CircuitState.Isolated]: 'open',
  [CircuitState.HalfOpen]: 'halfOpen',
} as const;

type Call = () => Promise<LookUpOutcome>;

/**
 * Any gateway, traced and behind a circuit breaker. While that is open nothing is sent, so bookings
 * fail at once and take no money. Look-ups always go: they move no money, and settle what is unknown.
 */
export function guarded(gateway: Gateway, log: Logger): Gateway {
  const breaker = circuitBreaker(
    handleWhenResult((outcome) => isFailure(outcome as LookUpOutcome)),
    {
      breaker: new ConsecutiveBreaker(failuresToOpen),
      halfOpenAfter: Math.min(gateway.deadlineMs, longestRestMs),
    },
  );
  breaker.onBreak(() => {
    record('waybill.gateway.breaker_open', 1);
    log.error(
      { ...about('gateway'), alert: 'breaker_open' },
      'Nothing is being sent to the gateway',
    );
  });
  breaker.onReset(() => {
    record('waybill.gateway.breaker_open', 0);
    log.info(about('gateway'), 'The gateway answers again');
  });

  const findCharge = (reference: string): Promise<LookUpOutcome> =>
    observed('findCharge', () => gateway.findCharge(reference));
  const findRefund = (reference: string): Promise<LookUpOutcome> =>
    observed('findRefund', () => gateway.findRefund(reference));

  /** Looks an unknown outcome up at once: a gateway that only lost its reply is not failing. */
  async function send(name: string, request: Call, find: Call): Promise<LookUpOutcome> {
    // The library would hold this back until its trial ends, and send it too late to be safe.
    if (breaker.state === CircuitState.HalfOpen) return { status: 'absent' };
    try {
      return await breaker.execute(async () => {
        const sent = await observed(name, request);
        if (sent.status !== 'unknown') return sent;
        const found = await find();
        if (found.status === 'approved' || found.status === 'declined') return found;
        record('waybill.payments.unknown', 1);
        return sent;
      });
    } catch (error) {
      if (!isBrokenCircuitError(error)) throw error;
      record('waybill.gateway.breaker_open', 1);
      return { status: 'absent' };
    }
  }

  return {
    deadlineMs: gateway.deadlineMs,
    charge: (charge) =>
      send(
        'charge',
        () => gateway.charge(charge),
        () => findCharge(charge.reference),
      ),
    refund: (refund) =>
      send(
        'refund',
        () => gateway.refund(refund),
        () => findRefund(refund.reference),
      ),
    findCharge,
    findRefund,
    breaker: () => breakerStates[breaker.state],
  };
}

/** One customer's bad tokens must not stop everyone's payments. */
function isFailure(outcome: LookUpOutcome): boolean {
  return outcome.status === 'unknown' && !outcome.isRejected;
}

function observed(name: string, call: Call): Promise<LookUpOutcome> {
  return traced(`gateway ${name}`, SpanKind.CLIENT, activeTraceparent(), async (_, span) => {
    const outcome = await call();
    span.setAttribute('waybill.outcome', outcome.status);
    return outcome;
  });
}
