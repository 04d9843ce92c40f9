import { BusLimitError, busLimits, type Bus, type Message } from '../ports/bus.ts';
import { streamName } from '../slices/ids.ts';
import type { Replay } from '../slices/tools.ts';
import { PermanentError } from '../support/errors.ts';
import { eventEnvelope } from './messages.ts';
import { commandQueue, eventTopic } from './topology.ts';

/** Sends any body, however broken: only its consumer can say whether it is still at fault. */
export async function redeliver(bus: Bus, replay: Replay): Promise<void> {
  const { consumer, messageId, deadLetterId, deliverAt } = replay;
  const message = {
    messageId,
    properties: { deadLetterId },
    body: JSON.stringify(replay.body ?? null),
    deliverAt,
  };
  try {
    await (consumer === commandQueue
      ? bus.send(commandQueue, [message])
      : bus.send(eventTopic, [addressed(message, replay)]));
  } catch (error) {
    throw error instanceof BusLimitError ? new PermanentError('malformed', error.message) : error;
  }
}

/** On the topic, only the one consumer's rule matches its name as the audience. */
function addressed(message: Message, { consumer, body, cursor, deadLetterId }: Replay): Message {
  const properties = { ...message.properties, audience: consumer, ...(cursor && { cursor }) };
  const { data: envelope } = eventEnvelope.safeParse(body);
  if (!envelope) return { ...message, sessionId: deadLetterId, properties };
  const { category, aggregateId, eventType, correlationId } = envelope;
  return {
    ...message,
    sessionId: streamName(category, aggregateId).slice(0, busLimits.idLength),
    correlationId: correlationId.slice(0, busLimits.idLength),
    properties: { ...properties, eventType, category },
  };
}
