import {
  digest,
  identify,
  type Actor,
  type DeadLetter,
  type Received,
  type Stream,
} from '../../../kernel/index.ts';
import { deadLetter, isOpen, type Letter } from './dead-letter.ts';
import { keepMessage, recordHandling } from './letter-commands.ts';
import { aboutMessage } from './message-subject.ts';

const longestError = 2000;
/** JSON can be parsed to any depth, but writing it overflows the stack. */
const deepestBody = 200;

const roundMs = 60_000;

const letterId = /^([\da-f]{32})(\.[\da-f]{32})?$/;

/** Keeps a message that could not be handled, and raises the alarm. */
export async function park(letter: DeadLetter, actor: Actor): Promise<void> {
  if (await sendRoundAgain(letter, actor)) return;
  const { consumer, classification, delivery } = letter;
  const fault = { classification, error: letter.error.slice(0, longestError) };
  const deadLetterId = await keep(letter, fault, actor);
  const { messageId } = delivery;
  actor.alert('dead_letter', 'A message was parked', {
    deadLetterId,
    consumer,
    messageId,
    ...fault,
  });
}

/**
 * A letter's own events are what list it and replay it. One that met an outage cannot wait in a
 * letter, whose events would meet the same outage, so it waits on the bus.
 */
async function sendRoundAgain(letter: DeadLetter, actor: Actor): Promise<boolean> {
  const { consumer, classification, delivery } = letter;
  const { body } = delivery;
  const { category, aggregateId: deadLetterId } = identify(body);
  const isCurable = classification === 'transient' || classification === 'expired';
  if (!isCurable || category !== deadLetter.category || deadLetterId === null) return false;
  if (!actor.system.hasInbox(consumer) || (await replayedIn(letter, actor))) return false;
  await actor.system.redeliver({
    consumer,
    deadLetterId,
    messageId: digest(consumer, delivery.messageId),
    body,
    cursor: undefined,
    deliverAt: actor.now() + roundMs,
  });
  return true;
}

export async function hold(letter: Received, actor: Actor): Promise<void> {
  await keep(letter, undefined, actor);
}

export async function complete(letter: Received, actor: Actor): Promise<void> {
  const original = await replayedIn(letter, actor);
  if (original) await actor.send(recordHandling, original.id, {}, letter.delivery.messageId);
}

async function keep(
  letter: Received,
  fault: NonNullable<Letter['fault']> | undefined,
  actor: Actor,
): Promise<string> {
  const { consumer, delivery } = letter;
  const { messageId, properties } = delivery;
  const body = cutOff(delivery.body, deepestBody);
  const { id, version, state } =
    (await replayedIn(letter, actor)) ??
    (await actor.read(deadLetter, idOf(consumer, messageId, body)));
  const kept = isOpen(state)
    ? { subject: state.subject }
    : {
        subject: { consumer, messageId, ...(await aboutMessage(body, actor)) },
        message: { body, properties },
      };
  // A message that comes again after its letter was closed is no repeat of the first parking.
  await actor.send(keepMessage, id, { ...kept, fault }, String(version));
  return id;
}

/** Any sender can set the property, so the letter must vouch for the message. */
async function replayedIn(
  { delivery: { messageId, properties } }: Received,
  { read }: Actor,
): Promise<Stream<Letter> | undefined> {
  const { deadLetterId: id } = properties;
  if (typeof id !== 'string' || !letterId.test(id)) return undefined;
  const letter = await read(deadLetter, id);
  return letter.acl && letter.state.replayId === messageId ? letter : undefined;
}

function idOf(consumer: string, messageId: string, body: unknown): string {
  // Parking publishes an event, which can fail too. However long that goes on, it makes only one
  // more letter for each consumer.
  const { category, aggregateId } = identify(body);
  const root = category === deadLetter.category && letterId.exec(aggregateId ?? '')?.[1];
  return root ? `${root}.${digest(consumer)}` : digest(consumer, messageId, body);
}

function cutOff(value: unknown, depth: number): unknown {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  if (depth === 0) return '(nested too deeply to keep)';
  if (Array.isArray(value)) return value.map((item) => cutOff(item, depth - 1));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, cutOff(item, depth - 1)]),
  );
}
