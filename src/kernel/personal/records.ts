import { randomUUID } from 'node:crypto';
import type { Store, Write } from '../ports/store.ts';
import { person, service } from '../slices/access.ts';
import { Personal, personalFieldsOf } from '../slices/personal.ts';
import { digest } from '../support/digest.ts';
import type { CommandRequest } from '../writing/decision.ts';
import { dropClaim, type Claim } from './claims.ts';
import { lookUpFor, type LookUp } from './look-ups.ts';

/** The commit that refers to a record is in this stream, after this version. */
export interface Origin {
  readonly stream: string;
  readonly version: number;
}

/** It is the only way to find the hashes that were made of it. */
export interface PersonalRecord extends Origin {
  readonly value: unknown;
  readonly writtenAt: number;
  readonly claim?: Claim;
  readonly lookUp?: LookUp;
}

/** Some records of one person, by key. */
export interface Records {
  readonly partition: string;
  readonly byKey: ReadonlyMap<string, PersonalRecord>;
}

export function partitionOfPerson(sub: string): string {
  return digest(person(sub, false).actor);
}

/** A reference is `<the person's partition>.<the record's key>`. */
function locate(ref: string): { partition: string; key: string } {
  const [partition = '', key = ''] = ref.split('.');
  return { partition, key };
}

/** The fields are those of the owner that the command names, or else of its caller. */
export function referToPersonalFields(
  { command, input, caller }: CommandRequest,
  facts: unknown,
): Personal[] {
  const fields = personalFieldsOf(input);
  for (const field of fields) {
    const sub = command.owner ? command.owner(input, caller, facts) : caller.sub;
    const partition = sub === null ? digest(service(command.name).actor) : partitionOfPerson(sub);
    field.ref = `${partition}.${randomUUID()}`;
  }
  return fields;
}

export function recordsOf(
  fields: readonly Personal[],
  origin: Origin,
  claim: Claim | undefined,
  hashKey: string,
): Records {
  const byKey = new Map<string, PersonalRecord>();
  for (const field of fields) {
    const { key } = locate(field.ref);
    const foundBy = Personal.foundBy(field);
    const lookUp =
      foundBy === undefined ? undefined : lookUpFor(hashKey, origin.stream, foundBy, key);
    byKey.set(key, {
      value: Personal.valueOf(field),
      writtenAt: Date.now(),
      claim,
      lookUp,
      ...origin,
    });
  }
  return { partition: locate(fields[0]?.ref ?? '').partition, byKey };
}

export async function storeRecords(store: Store, { partition, byKey }: Records): Promise<void> {
  const upsert = (key: string, value: object): Write => ({
    op: 'upsert',
    key,
    body: JSON.stringify(value),
  });
  const writes = [...byKey].map(([key, record]) => upsert(key, record));
  const lookUps = [...byKey.values()].flatMap(({ lookUp, stream, version, writtenAt }) =>
    lookUp
      ? store.write('personal', lookUp.partition, [
          upsert(lookUp.key, { stream, version, writtenAt }),
        ])
      : [],
  );
  await Promise.all([store.write('personal', partition, writes), ...lookUps]);
}

export async function readRecord(store: Store, ref: string): Promise<PersonalRecord | undefined> {
  const { partition, key } = locate(ref);
  const item = await store.read('personal', partition, key);
  return item && (JSON.parse(item.body) as PersonalRecord);
}

export async function deleteRecords(store: Store, { partition, byKey }: Records): Promise<void> {
  const remove = (key: string): Write => ({ op: 'delete', key });
  await Promise.all(
    [...byKey.values()].map(async ({ claim, lookUp }) => {
      if (claim) await dropClaim(store, claim);
      if (lookUp) await store.write('personal', lookUp.partition, [remove(lookUp.key)]);
    }),
  );
  if (byKey.size > 0) await store.write('personal', partition, [...byKey.keys()].map(remove));
}

export async function forget(store: Store, ref: string): Promise<void> {
  const { partition, key } = locate(ref);
  const record = await readRecord(store, ref);
  if (record) await deleteRecords(store, { partition, byKey: new Map([[key, record]]) });
}
