import { app, type InvocationContext } from '@azure/functions';
import { sagas } from '../domain/travel/sagas.ts';
import type { Delivery } from '../kernel/consuming/deliveries.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { commandQueue, eventTopic, hasSessions } from '../kernel/publishing/topology.ts';
import { durableClient, sagasOf } from './saga-client.ts';

export const connection = 'SERVICE_BUS';

export function deliveryOf(body: unknown, { triggerMetadata = {} }: InvocationContext): Delivery {
  const { messageId, deliveryCount, applicationProperties } = triggerMetadata;
  return {
    body,
    // The host parses any id that happens to be JSON, such as 123.
    messageId: typeof messageId === 'string' ? messageId : JSON.stringify(messageId ?? ''),
    deliveryCount: Number(deliveryCount),
    properties: (applicationProperties ?? {}) as Delivery['properties'],
  };
}

/** A function for each projection and processor, and one for the command queue. */
export function registerConsumers(kernel: Kernel, sagaTimeoutMs: number): void {
  for (const consumer of kernel.catalog.consumers.values()) {
    const usesSagas = consumer.kind === 'processor' && Object.values(consumer.uses).includes(sagas);
    app.serviceBusTopic(consumer.name, {
      connection,
      topicName: eventTopic,
      subscriptionName: consumer.name,
      isSessionsEnabled: hasSessions(consumer),
      extraInputs: usesSagas ? [durableClient] : [],
      handler(body, context) {
        const provisions = usesSagas ? [sagas.providedBy(sagasOf(context, sagaTimeoutMs))] : [];
        return kernel.onEvent(consumer, deliveryOf(body, context), provisions);
      },
    });
  }

  app.serviceBusQueue(commandQueue, {
    connection,
    queueName: commandQueue,
    handler: (body, context) => kernel.onCommand(deliveryOf(body, context)),
  });
}
