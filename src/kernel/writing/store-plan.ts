import { dropClaim, type Claims } from '../personal/claims.ts';
import { deleteRecords, recordsOf, storeRecords } from '../personal/records.ts';
import type { Store } from '../ports/store.ts';
import { append } from './append.ts';
import type { Job, Plan } from './batch-plan.ts';

/**
 * The claim, then the personal records, then the commits, so that nothing stored refers to what is
 * missing. False: nothing stays written, and the batch must be planned again.
 */
export async function storePlan(
  { store, claims, hashKey }: { store: Store; claims: Claims; hashKey: string },
  stream: string,
  version: number,
  plan: Plan,
): Promise<boolean> {
  const accepted = plan.steps
    .filter(({ outcome, events }) => events.length > 0 && !outcome.refusal)
    .map(({ queued }): Job => queued.job);

  // Only the first command that writes can have a unique field.
  const [first] = accepted;
  const unique = first?.request.command.unique;
  const claimed = unique && (await claims.take(first.request, unique));
  if (first && claimed === 'taken') first.request = { ...first.request, isTaken: true };
  if (claimed === 'taken') return false;

  const personal = accepted
    .filter((job) => job.personal.length > 0)
    .map((job) =>
      recordsOf(
        job.personal,
        { stream, version },
        job === first ? claimed?.claim : undefined,
        hashKey,
      ),
    );
  for (const records of personal) await storeRecords(store, records);
  const writes = claimed ? [...plan.writes, ...claimed.marks] : plan.writes;
  if (await append(store, stream, writes)) return true;

  for (const records of personal) await deleteRecords(store, records);
  if (claimed?.claim) await dropClaim(store, claimed.claim);
  return false;
}
