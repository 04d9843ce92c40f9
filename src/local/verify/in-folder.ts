import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { openSnapshot } from '../../adapters/sqlite/snapshot.ts';
import { databaseIn, dataFiles } from '../data-folder.ts';
import { audit, type Verdict } from './audit.ts';
import { Findings, streamOf, type Finding } from './findings.ts';

/** The snapshot shows the queues too, so what is in flight is known exactly. */
export async function verifyFolder(
  folder: string,
  report: (finding: Finding) => void,
): Promise<Verdict> {
  const file = databaseIn(folder);
  const sandbox = join(folder, dataFiles.sandbox);
  // Opening a file checks its pages.
  if (existsSync(sandbox)) openSnapshot(sandbox).close();
  const snapshot = openSnapshot(file);
  try {
    const findings = new Findings(report, (last) => snapshot.streamsInFlight.has(streamOf(last)));
    if (snapshot.isOutboxAhead) {
      findings.damage('outbox', file, "the outbox's place is past the last commit");
    }
    return await audit(snapshot.store, findings);
  } finally {
    snapshot.close();
  }
}
