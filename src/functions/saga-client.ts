import type { InvocationContext } from '@azure/functions';
import * as df from 'durable-functions';
import type { Sagas } from '../domain/travel/sagas.ts';
import { messageOf, UnavailableError } from '../kernel/support/errors.ts';
import { sagaName, type SagaInput } from './booking-saga.ts';

const running = new Set<string>(['Pending', 'Running', 'ContinuedAsNew', 'Suspended']);

/** The client tells a missing instance from other failures by its message alone. */
function unlessMissing(cause: unknown): undefined {
  if (/^No instance with ID|replied with HTTP 404/.test(messageOf(cause))) return undefined;
  throw outage(cause);
}

function outage(cause: unknown): UnavailableError {
  return new UnavailableError(`Durable Functions failed: ${messageOf(cause)}`, { cause });
}

export const durableClient = df.input.durableClient();

let latest: { address: unknown; client: df.DurableClient } | undefined;

/** Making a client costs about as much as using one, so it is kept while its address holds. */
function clientOf(context: InvocationContext): df.DurableClient {
  const { rpcBaseUrl: address } = context.extraInputs.get(durableClient) as { rpcBaseUrl?: string };
  if (!address || latest?.address !== address) latest = { address, client: df.getClient(context) };
  return latest.client;
}

/** The function must have the `durableClient` input. */
export function sagasOf(context: InvocationContext, timeoutMs: number): Sagas {
  const client = clientOf(context);

  async function lastActiveAt(bookingId: string): Promise<number | undefined> {
    const found = await client.getStatus(bookingId).catch(unlessMissing);
    return found && running.has(found.runtimeStatus)
      ? new Date(found.lastUpdatedTime).getTime()
      : undefined;
  }

  return {
    lastActiveAt,
    async start(instanceId, trace) {
      const input: SagaInput = { trace, timeoutMs };
      try {
        await client.startNew(sagaName, { instanceId, input });
      } catch (cause) {
        // A start that is refused because the saga runs looks like any other error.
        if ((await lastActiveAt(instanceId)) === undefined) throw outage(cause);
      }
    },
    signal: (bookingId, name, signal) =>
      client.raiseEvent(bookingId, name, signal).catch(unlessMissing),
    end: (bookingId) => client.terminate(bookingId, 'stalled').catch(unlessMissing),
  };
}
