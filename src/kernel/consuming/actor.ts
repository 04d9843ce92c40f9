import { forget } from '../personal/records.ts';
import type { Bus } from '../ports/bus.ts';
import type { Logger } from '../ports/logger.ts';
import type { Store } from '../ports/store.ts';
import { commandMessage } from '../publishing/messages.ts';
import { commandQueue } from '../publishing/topology.ts';
import { service, type Caller } from '../slices/access.ts';
import type { Command, Outcome } from '../slices/command.ts';
import type { Trace } from '../slices/events.ts';
import type { Actor, Reader } from '../slices/tools.ts';
import { compiled } from '../support/compiled.ts';
import { digest } from '../support/digest.ts';
import { RefusedError } from '../support/errors.ts';
import { record } from '../telemetry.ts';
import type { Commands } from '../writing/commands.ts';

export interface ActorDependencies {
  readonly commands: Commands;
  readonly reader: Reader;
  readonly store: Store;
  readonly bus: Bus;
  readonly log: Logger;
}

/** Command ids derive from the cause, so the target's idempotency is the sender's inbox. */
export function actorFor(
  { commands, reader, store, bus, log }: ActorDependencies,
  name: string,
  trace: Trace,
  caller: Caller = service(name),
): Actor {
  const { correlationId, causationId } = trace;
  const idOf = (command: Command, id: string, step = ''): string =>
    digest(name, causationId, command.name, id, step);

  async function attempt<State>(
    command: Command<unknown, State>,
    id: string,
    unchecked: unknown,
    step?: string,
  ): Promise<Outcome<State>> {
    const input = compiled(command.input).parse(unchecked);
    const key = { commandId: idOf(command, id, step) };
    const request = { command, id, input, caller, trace, key, now: Date.now() };
    return (await commands.execute(request)).outcome as Outcome<State>;
  }

  return {
    attempt,
    send: async (command, id, input, step) =>
      unrefused(command, await attempt(command, id, input, step)),
    async enqueue(orders, step) {
      const messages = orders.map(({ command, id: aggregateId, input: payload }) => {
        const commandId = idOf(command, aggregateId, step);
        return commandMessage({
          commandId,
          commandType: command.name,
          aggregateId,
          payload,
          ...trace,
        });
      });
      if (messages.length > 0) await bus.send(commandQueue, messages);
    },
    forget: (ref) => forget(store, ref),
    alert(alert, message, details) {
      record('waybill.alerts', 1, { alert });
      log.error(
        { serviceId: name, correlationId, eventId: causationId, alert, ...details },
        message,
      );
    },
    now: Date.now,
    ...reader,
  };
}

export function unrefused<State>(command: Command, outcome: Outcome<State>): Outcome<State> {
  if (!outcome.refusal) return outcome;
  throw new RefusedError(command.name, outcome.refusal.code, outcome.refusal.detail);
}
