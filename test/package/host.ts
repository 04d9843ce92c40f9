import { randomUUID } from 'node:crypto';
import type { ServiceBusReceivedMessage } from '@azure/service-bus';
import type { Transport } from '../support/client.ts';
import type { LoadedApp } from './published-app.ts';
import type { TypedData } from './worker-protocol.ts';

type Metadata = Record<string, TypedData>;
type Delivered = Pick<ServiceBusReceivedMessage, 'body' | 'messageId' | 'applicationProperties'>;

/** The host parses JSON and writes it again, with each date that it sees in its own spelling. */
function json(value: unknown): TypedData {
  const respell = (_: string, each: unknown) =>
    typeof each === 'string' ? each.replace(/^([\d-]{10}T[\d:]{8}\.\d+)Z$/, '$1+00:00') : each;
  return { json: JSON.stringify(value, respell) };
}

/** Fires an app's triggers with what the Functions host would send its worker. */
export function hostOf(app: LoadedApp, durableUrl: string) {
  const durableClient = {
    taskHubName: 'hub',
    creationUrls: {},
    managementUrls: { id: 'INSTANCEID' },
    rpcBaseUrl: `${durableUrl}/`,
  };

  function inputsOf(name: string, data: TypedData) {
    const bindings = app.functions.find((each) => each.name === name)?.bindings ?? {};
    return Object.entries(bindings)
      .filter(([, { direction }]) => direction === 'in')
      .map(([name, { type }]) => ({
        name,
        data: type === 'durableClient' ? { string: JSON.stringify(durableClient) } : data,
      }));
  }

  function fire(name: string, data: TypedData, triggerMetadata?: Metadata) {
    return app.invoke(name, { inputData: inputsOf(name, data), triggerMetadata });
  }

  async function result<Result>(firing: Promise<TypedData | undefined>): Promise<Result> {
    return JSON.parse((await firing)?.json ?? 'null') as Result;
  }

  /** The request itself goes to the library's server, and its headers with the invocation. */
  const http: Transport = (path, init) => {
    const id = randomUUID();
    const headers = new Headers(init.headers);
    if (typeof init.body === 'string') {
      headers.set('content-length', String(Buffer.byteLength(init.body)));
    }
    const triggerMetadata = { Headers: json(Object.fromEntries(headers)) };
    const invoked = app.invoke('http', { inputData: inputsOf('http', {}), triggerMetadata }, id);
    const answered = fetch(app.httpUri + path, {
      ...init,
      headers: {
        'x-ms-invocation-id': id,
        'x-forwarded-host': 'waybill.invalid',
        'x-forwarded-proto': 'https',
      },
    });
    return Promise.race([answered, invoked.then(() => answered)]);
  };

  return {
    http,
    cosmos: (name: string, documents: readonly object[]) => fire(name, json(documents)),
    serviceBus: (name: string, message: Delivered, more: Metadata = {}) =>
      fire(name, json(message.body), {
        // Sent as text, which the library parses if it can: "123" becomes a number.
        MessageId: { string: String(message.messageId) },
        DeliveryCount: { int: 1 },
        ApplicationProperties: json(message.applicationProperties ?? {}),
        ...more,
      }),
    timer: (name: string) => fire(name, json({ IsPastDue: false, ScheduleStatus: null })),
    orchestration: <State>(name: string, input: unknown) =>
      result<State>(fire(name, { string: JSON.stringify(input) })),
    activity: <Result>(name: string, input: unknown) => result<Result>(fire(name, json(input))),
  };
}
