import { processor } from '../../../kernel/index.ts';
import { msPerDay } from '../../shared/dates.ts';
import { firstSecret, supplier, type Supplier } from './supplier.ts';
import { webhooks } from './webhooks.ts';

const overlapMs = msPerDay;

/** The secret before a rotation signs too for a day, so that the supplier can switch with no gap. */
export function secretsInUse({ secretNumber, rotatedAt }: Supplier, now: number): number[] {
  const overlaps = secretNumber > firstSecret && now < rotatedAt + overlapMs;
  return overlaps ? [secretNumber, secretNumber - 1] : [secretNumber];
}

/** Adds a new secret to the answer after the commit, so that not even the receipt holds it. */
export const showSecrets = processor('show-secrets', {
  source: supplier,
  uses: { webhooks },
  beforeAnswer: true,
  on: {
    SupplierRegistered({ aggregateId: id, version }, { webhooks, answer }) {
      answer({ version, answer: { secret: webhooks.secretOf(id, firstSecret) } });
    },
    SupplierSecretRotated({ aggregateId: id, version, data }, { webhooks, answer }) {
      answer({ version, answer: { secret: webhooks.secretOf(id, data.secretNumber) } });
    },
  },
});
