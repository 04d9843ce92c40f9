import { randomUUID } from 'node:crypto';
import { aclAfter, isOwner, isVisible, type Caller } from '../slices/access.ts';
import { fold, type Stream } from '../slices/aggregate.ts';
import type { Command, Verdict } from '../slices/command.ts';
import type { Metadata, NewEvent, Trace } from '../slices/events.ts';
import { kernelRefusal, Refusal, sentenceFor } from '../slices/refusal.ts';
import type { Item } from '../ports/store.ts';
import { compiled } from '../support/compiled.ts';
import { isoTime } from '../support/iso-time.ts';
import { encodeCommit, mostCommitBytes, type Commit } from './commits.ts';

export interface CommandRequest {
  readonly command: Command;
  readonly id: string;
  /** Already parsed by the command's schema. */
  readonly input: unknown;
  readonly caller: Caller;
  readonly trace: Trace;
  readonly now: number;
  readonly expectedVersion?: number;
  /** Refuse it for load, unless it is a repeat: that must still get its first answer. */
  readonly isShed?: boolean;
  /** Another stream holds its unique value. */
  readonly isTaken?: boolean;
  /** Why staff are doing this. */
  readonly reason?: string;
  /** Makes the command run once. A repeat must have the same fingerprint, if there is one. */
  readonly key?: { readonly commandId: string; readonly fingerprint?: string };
}

export interface Decision {
  readonly verdict: Verdict;
  readonly after: Stream;
  readonly events: Commit;
  /** Absent when there is nothing to store. */
  readonly commit?: Item;
}

/** Puts one command to a stream. It stores nothing. */
export function decide(
  request: CommandRequest,
  stream: Stream,
  facts: unknown,
  last: NewEvent | undefined,
): Decision {
  const { version, state } = stream;
  const { command, id, input, caller, now, expectedVersion = version } = request;
  const barred = admit(request, stream);
  if (barred) return refused(request, stream, barred);
  const circumstances = { id, now, caller, version, acl: stream.acl, facts, last };
  const decided = command.decide(state, input, circumstances);
  // A stale version would tell that there is a stream, which a slice's own 404 may be hiding.
  const isHidden = decided instanceof Refusal && decided.code === 'not_found';
  if (expectedVersion !== version && !isHidden) {
    return refused(request, stream, kernelRefusal('version_mismatch'));
  }
  if (decided instanceof Refusal) return refused(request, stream, decided);

  const acl = stream.acl ?? {
    owner: command.owner ? command.owner(input, caller, facts) : caller.sub,
  };
  const { after, events, commit } = record(request, stream, decided, decided.reduce(aclAfter, acl));
  if (commit && Buffer.byteLength(commit.body) > mostCommitBytes) {
    return refused(request, stream, kernelRefusal('too_large'));
  }
  const answer = command.answer && compiled(command.answer).parse(after.state);
  const verdict = { version: after.version, answer };
  return { verdict, after, events, commit };
}

function admit(request: CommandRequest, stream: Stream): Refusal | undefined {
  const { command, caller } = request;
  if (request.isShed) return kernelRefusal('overloaded');
  if (stream.acl && command.creates === 'always') return kernelRefusal('id_taken');
  const isNew = !stream.acl && command.creates;
  if (!isNew && !isVisible(stream.acl, caller, command.access)) return kernelRefusal('not_found');
  const mayChange = isNew || command.access !== 'owner' || isOwner(stream.acl, caller);
  if (!mayChange) return kernelRefusal('forbidden');
  if (stream.isClosed) return kernelRefusal('closed');
  const taken = request.isTaken && command.unique?.field;
  return taken ? new Refusal('value_taken', `This ${taken} is taken.`) : undefined;
}

/**
 * A person's refusal is forgotten. A service's is committed: otherwise a redelivery could succeed
 * after its sender has compensated. A closed stream needs no such note, since it refuses for good.
 */
function refused(request: CommandRequest, stream: Stream, { code, detail }: Refusal): Decision {
  const { command, caller, key } = request;
  const refusal = { code, detail: detail ?? sentenceFor(code, command.refusals) };
  const data = { command: command.name, commandId: key?.commandId, ...refusal };
  const isRemembered = caller.sub === null && key && !stream.isClosed && !command.closes;
  const remembered = isRemembered ? [{ type: 'CommandRefused', data }] : [];
  const recorded = record(request, stream, remembered, stream.acl);
  return { ...recorded, verdict: { version: recorded.after.version, refusal } };
}

function record(
  { command, id: aggregateId, caller, trace, now, reason }: CommandRequest,
  stream: Stream,
  decided: readonly NewEvent[],
  acl: Metadata['acl'],
): Omit<Decision, 'verdict'> {
  const { aggregate, closes: closed } = command;
  const { category } = aggregate;
  const { correlationId, causationId, traceparent } = trace;
  const { actor, isStaff, sub } = caller;
  const staffAction = isStaff && sub !== null ? { command: command.name, reason } : undefined;
  const metadata = {
    correlationId,
    causationId,
    traceparent,
    actor,
    acl,
    staffAction,
    closed,
    earlierTypes: stream.types,
  };
  const occurredAt = isoTime(now);
  const events = decided.map(({ type, data: unchecked }, index) => {
    const schema = aggregate.schemaOf(type);
    if (!schema) throw new Error(`"${category}" declares no event "${type}".`);
    // Stored events are for good, so a slice's slip must stop here.
    const data = compiled(schema).parse(unchecked);
    const version = stream.version + index + 1;
    const schemaVersion = aggregate.schemaVersionOf(type);
    return {
      id: randomUUID(),
      type,
      schemaVersion,
      data,
      category,
      aggregateId,
      version,
      occurredAt,
      metadata,
    };
  });
  const commit = events[0] && encodeCommit(events[0], events);
  return { after: fold(aggregate, stream, events), events, commit };
}
