import { dropClaim, type Claims } from '../personal/claims.ts';
import { deletePersonalFields, storePersonalFields } from '../personal/records.ts';
import type { Store } from '../ports/store.ts';
import { append } from './append.ts';
import type { Job, Plan } from './batch-plan.ts';

/**
 * The claim, then the personal records, then the commits, so that nothing stored refers to what is
 * missing. False: nothing stays written, and the batch must be planned again.
 */
export async function storePlan(
  { store, claims }: { store: Store; claims: Claims },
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

  const personal = accepted.filter((job) => job.personal.length > 0);
  for (const job of personal) {
    const claim = job === first ? claimed?.claim : undefined;
    await storePersonalFields(store, job.personal, { stream, version, claim });
  }
  if (await append(store, stream, claimed ? [...plan.writes, ...claimed.marks] : plan.writes)) {
    return true;
  }
  for (const job of personal) await deletePersonalFields(store, job.personal);
  if (claimed?.claim) await dropClaim(store, claimed.claim);
  return false;
}
