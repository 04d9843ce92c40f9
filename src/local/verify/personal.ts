import { registration } from '../../domain/event-management/registrations/registration.ts';
import { deadLetter, isOpen } from '../../domain/operations/dead-letters/dead-letter.ts';
import { erasure } from '../../domain/people/erasure.ts';
import { booking } from '../../domain/travel/booking.ts';
import { digest, identify } from '../../kernel/index.ts';
import {
  partitionOfPerson,
  readRecord,
  type PersonalRecord,
} from '../../kernel/personal/records.ts';
import { streamName } from '../../kernel/slices/ids.ts';
import { commitsOf, itemsOf, lastEvent, type Folded } from './reading.ts';
import { rule, type Tools } from './rules.ts';

async function checkRecords(
  refs: readonly string[],
  { acl, ending }: Folded<unknown>,
  name: string,
  { store, findings }: Tools,
): Promise<void> {
  for (const ref of refs) {
    if (!acl?.owner || (await readRecord(store, ref))) continue;
    if (await lastEvent(store, erasure, digest(acl.owner))) return;
    const detail = `refers to the record ${ref}, which is missing and was not erased`;
    findings.owed(ending, 'personal', name, detail);
  }
}

export const personalRules = [
  rule(booking, {
    end: (stream, ...rest) => checkRecords([stream.state.traveller], stream, ...rest),
  }),

  rule(registration, {
    end(stream, ...rest) {
      const { applicant, verdict } = stream.state;
      // The records of a refused registration are deleted at once.
      const refs = verdict?.refusal ? [] : [applicant.name, applicant.email];
      return checkRecords(refs, stream, ...rest);
    },
  }),

  rule(erasure, {
    async end({ id, state, acl }, name, { store, findings }) {
      if (state.status !== 'done' || !acl?.owner) return;
      let requestedAt = 0;
      for await (const [event] of commitsOf(store, erasure, id)) {
        if (event?.version === state.lastRequest) requestedAt = Date.parse(event.occurredAt);
      }
      for await (const { key, body } of itemsOf(store, 'personal', partitionOfPerson(acl.owner))) {
        // What the person has given since is theirs to keep.
        if ((JSON.parse(body) as PersonalRecord).writtenAt >= requestedAt) continue;
        findings.damage('personal', name, `is done, but the record ${key} is still stored`);
      }
    },
  }),

  rule(deadLetter, {
    async end({ state, ending }, name, { store, findings }) {
      if (!isOpen(state)) return;
      const kept = (await readRecord(store, state.message))?.value as { body: unknown } | undefined;
      const { category, aggregateId } = identify(kept?.body);
      if (category && aggregateId) findings.noteParked(streamName(category, aggregateId));
      if (!kept) findings.owed(ending, 'personal', name, 'has lost its message');
    },
  }),
];
