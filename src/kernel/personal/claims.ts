import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Store, Write } from '../ports/store.ts';
import type { Unique } from '../slices/command.ts';
import { streamName } from '../slices/ids.ts';
import { normalised } from '../slices/personal.ts';
import { digest, keyedDigest } from '../support/digest.ts';
import { UnavailableError } from '../support/errors.ts';
import type { CommandRequest } from '../writing/decision.ts';
import type { Streams } from '../writing/streams.ts';

/**
 * A unique value is claimed before the commit that uses it. The claim counts once a mark with its
 * token is in the claimant's stream. The commit creates that mark, and a rival who tires of waiting
 * creates it as lapsed: only one of them can, so no clock decides who holds the value.
 */
export interface Claim {
  /** A keyed hash of the value. */
  readonly partition: string;
  readonly token: string;
}

interface StoredClaim {
  readonly category: string;
  readonly id: string;
  readonly token: string;
  readonly writtenAt: number;
}

export const claimKey = 'claim';
export const marksPerClaim = 2;

/** How long a rival waits for a claimant that may have crashed. */
const patienceMs = 2000;
const pollMs = 20;
const mostTurns = 1000;

const markKey = (token: string): string => `claim.${token}`;
const holdingKey = (field: string): string => `holding.${digest(field)}`;

export class Claims {
  readonly #store: Store;
  readonly #streams: Streams;
  readonly #hashKey: string;

  constructor(store: Store, streams: Streams, hashKey: string) {
    this.#store = store;
    this.#streams = streams;
    this.#hashKey = hashKey;
  }

  /** `marks` go into the commit's batch. There are none if the stream needs no new claim. */
  async take(
    request: CommandRequest,
    unique: Unique,
  ): Promise<{ claim?: Claim; marks: Write[] } | 'taken'> {
    const { id, command } = request;
    const { category } = command.aggregate;
    const input = request.input as Record<string, unknown>;
    if (input[unique.field] === undefined) return { marks: [] };
    const values = [normalised(input[unique.field]), unique.within && input[unique.within]];
    const partition = `claim:${keyedDigest(this.#hashKey, category, unique.field, ...values)}`;
    const token = randomUUID();

    for (let turn = 0, etag: string | undefined; turn < mostTurns; turn++) {
      const own: StoredClaim = { category, id, token, writtenAt: Date.now() };
      const item = { key: claimKey, body: JSON.stringify(own) };
      const write: Write = etag ? { op: 'replace', ...item, etag } : { op: 'create', ...item };
      if ((await this.#store.write('personal', partition, [write])).ok) {
        const marks: Write[] = [
          { op: 'create', key: markKey(token), body: 'true' },
          { op: 'upsert', key: holdingKey(unique.field), body: JSON.stringify(token) },
        ];
        return { claim: { partition, token }, marks };
      }
      const found = await this.#store.read('personal', partition, claimKey);
      const rival = found && (JSON.parse(found.body) as StoredClaim);
      if (rival && (await this.#holds(rival, request, unique))) {
        return rival.id === id ? { marks: [] } : 'taken';
      }
      etag = found?.etag;
    }
    throw new UnavailableError('The value is too contended.');
  }

  async #holds(claim: StoredClaim, { command }: CommandRequest, unique: Unique): Promise<boolean> {
    const waitMs = Math.min(patienceMs, claim.writtenAt + patienceMs - Date.now());
    if (!(await wasCommitted(this.#store, claim, waitMs))) return false;
    const stream = streamName(claim.category, claim.id);
    const holding = await this.#store.read('events', stream, holdingKey(unique.field));
    if (holding?.body !== JSON.stringify(claim.token)) return false;
    return !unique.until?.((await this.#streams.current(command.aggregate, claim.id)).state);
  }
}

/** Final either way: a claim that is still open after the wait is made to lapse. */
async function wasCommitted(store: Store, claim: StoredClaim, waitMs: number): Promise<boolean> {
  const stream = streamName(claim.category, claim.id);
  const key = markKey(claim.token);
  for (const deadline = Date.now() + waitMs; ;) {
    const mark = await store.read('events', stream, key);
    if (mark) return mark.body === 'true';
    if (Date.now() < deadline) await sleep(pollMs);
    else await store.write('events', stream, [{ op: 'create', key, body: 'false' }]);
  }
}

/** Deletes the claim, unless the value has since passed to another. */
export async function dropClaim(store: Store, { partition, token }: Claim): Promise<void> {
  const item = await store.read('personal', partition, claimKey);
  if (!item || (JSON.parse(item.body) as StoredClaim).token !== token) return;
  // A delete takes no condition, but a replace beside it does.
  await store.write('personal', partition, [
    { op: 'replace', ...item },
    { op: 'delete', key: claimKey },
  ]);
}

/** For a claim that is long past its wait. True if its commit never followed. */
export async function dropIfOrphaned(
  store: Store,
  partition: string,
  body: string,
): Promise<boolean> {
  const claim = JSON.parse(body) as StoredClaim;
  if (await wasCommitted(store, claim, 0)) return false;
  await dropClaim(store, { partition, token: claim.token });
  return true;
}
