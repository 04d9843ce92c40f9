import { emptyStream, fold, type Aggregate, type Stream } from '../slices/aggregate.ts';
import type { NewEvent, Recorded } from '../slices/events.ts';

export interface Scene {
  /** Of the stream. */
  readonly id: string;
  readonly owner: string | null;
  /** Epoch milliseconds: when the past events happened, and the time now unless told otherwise. */
  readonly at: number;
}

export const defaultScene: Scene = { id: 'id-1', owner: 'customer-1', at: Date.UTC(2030, 0, 1) };

/** A stream as a test states it. */
export interface History {
  readonly of: Aggregate;
  readonly scene: Scene;
  readonly events: readonly Recorded[];
  readonly stream: Stream;
}

export function emptyHistory(of: Aggregate, scene: Scene): History {
  return { of, scene, events: [], stream: emptyStream(of, scene.id) };
}

export function withRecorded(history: History, added: readonly Recorded[]): History {
  const { of, events, stream } = history;
  return { ...history, events: [...events, ...added], stream: fold(of, stream, added) };
}

export function withStated(history: History, stated: readonly NewEvent[]): History {
  const { of, scene, stream } = history;
  const acl = stream.acl ?? { owner: scene.owner };
  const added = stated.map(({ type, data }, index): Recorded => {
    const schema = of.schemaOf(type);
    if (!schema) throw new Error(`"${of.category}" declares no event "${type}".`);
    const version = stream.version + index + 1;
    return {
      id: `event-${version}`,
      type,
      schemaVersion: of.schemaVersionOf(type),
      data: schema.parse(data),
      category: of.category,
      aggregateId: scene.id,
      version,
      occurredAt: new Date(scene.at).toISOString(),
      metadata: { correlationId: 'test', causationId: null, actor: 'service:test', acl },
    };
  });
  return withRecorded(history, added);
}

/** The last one that is stated wins. */
export function historyAmong(
  histories: readonly History[],
  { category }: Aggregate,
  id: string,
): History | undefined {
  return histories.findLast(({ of, scene }) => of.category === category && scene.id === id);
}

/** As it would be after storage, where fields that are undefined disappear. */
export function asStored(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value));
}
