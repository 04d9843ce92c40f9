import { randomUUID } from 'node:crypto';
import type { Store, Write } from '../ports/store.ts';
import { person } from '../slices/access.ts';
import { Personal, personalFieldsOf } from '../slices/personal.ts';
import { digest } from '../support/digest.ts';
import type { CommandRequest } from '../writing/decision.ts';
import { dropClaim, type Claim } from './claims.ts';

interface Origin {
  /** The commit that refers to the record is in this stream, after this version. */
  readonly stream: string;
  readonly version: number;
  /** The look-up hash that the same command made, which goes when the record does. */
  readonly claim?: Claim;
}

export interface PersonalRecord extends Origin {
  readonly value: unknown;
  readonly writtenAt: number;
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
export function referToPersonalFields({ command, input, caller }: CommandRequest): Personal[] {
  const fields = personalFieldsOf(input);
  for (const field of fields) {
    const sub = command.owner?.(input, caller) ?? caller.sub;
    field.ref = `${sub === null ? digest(caller.actor) : partitionOfPerson(sub)}.${randomUUID()}`;
  }
  return fields;
}

export function storePersonalFields(
  store: Store,
  fields: readonly Personal[],
  origin: Origin,
): Promise<void> {
  return writeEach(store, fields, (key, field) => {
    const record = { ...origin, value: Personal.valueOf(field), writtenAt: Date.now() };
    return { op: 'upsert', key, body: JSON.stringify(record) };
  });
}

export function deletePersonalFields(store: Store, fields: readonly Personal[]): Promise<void> {
  return writeEach(store, fields, (key) => ({ op: 'delete', key }));
}

/** The fields of one command are all one person's, so they go in one batch. */
async function writeEach(
  store: Store,
  fields: readonly Personal[],
  writeOf: (key: string, field: Personal) => Write,
): Promise<void> {
  const writes = fields.map((field) => writeOf(locate(field.ref).key, field));
  if (fields[0]) await store.write('personal', locate(fields[0].ref).partition, writes);
}

export async function readRecord(store: Store, ref: string): Promise<PersonalRecord | undefined> {
  const { partition, key } = locate(ref);
  const item = await store.read('personal', partition, key);
  return item && (JSON.parse(item.body) as PersonalRecord);
}

/** Claims go first: a record is the only way to find its claim. */
export async function deleteRecords(
  store: Store,
  partition: string,
  records: ReadonlyMap<string, PersonalRecord>,
): Promise<void> {
  for (const { claim } of records.values()) if (claim) await dropClaim(store, claim);
  const writes = [...records.keys()].map((key): Write => ({ op: 'delete', key }));
  if (writes.length > 0) await store.write('personal', partition, writes);
}

export async function forget(store: Store, ref: string): Promise<void> {
  const { partition, key } = locate(ref);
  const record = await readRecord(store, ref);
  if (record) await deleteRecords(store, partition, new Map([[key, record]]));
}
