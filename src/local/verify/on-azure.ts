import type { Environment } from '../../adapters/azure-settings.ts';
import { connectAzure } from '../../adapters/azure.ts';
import { catalog } from '../../domain/index.ts';
import { topologyOf } from '../../kernel/publishing/topology.ts';
import { markOutages } from '../../kernel/support/outages.ts';
import { audit, type Verdict } from './audit.ts';
import { Findings, type Finding } from './findings.ts';

/** For clocks that differ, and counts that lag. */
const marginMs = 15 * 60_000;

/**
 * Azure shows no snapshot, and not which messages wait. So a stream counts as in flight if its last
 * event is younger than the oldest waiting message, with a margin.
 */
export async function verifyAzure(
  env: Environment,
  report: (finding: Finding) => void,
): Promise<Verdict> {
  const topology = topologyOf(catalog);
  const azure = await connectAzure(env, topology);
  try {
    const { store, bus } = markOutages(azure.store, azure.bus);
    const startedAt = Date.now();
    const lag = await store.lag();
    const inboxes = [...topology.subscriptions, ...topology.queues];
    const backlogs = await Promise.all(inboxes.map(({ name }) => bus.backlog(name)));
    const queuedMs = Math.max(...backlogs.map(({ oldestAgeMs }) => oldestAgeMs));
    const quietBefore = startedAt - lag.oldestAgeMs - queuedMs - marginMs;

    const findings = new Findings(report, ({ occurredAt }) => Date.parse(occurredAt) > quietBefore);
    if (lag.oldestAgeMs > marginMs) {
      const detail = `has ${lag.pending} items unpublished, for ${Math.round(lag.oldestAgeMs / 60_000)} minutes`;
      findings.damage('outbox', 'events', detail);
    }
    return await audit(store, findings, startedAt);
  } finally {
    await azure.close();
  }
}
