import { z } from 'zod';
import { digest, sortable, type Note, type Recorded } from '../../../kernel/index.ts';
import { reconciliationPart } from '../../payments/published.ts';
import { chunksOf, groupBy } from '../../shared/collections.ts';
import { msPerDay } from '../../shared/dates.ts';

const entriesPerNote = 200;
/** One settlement file is stored as up to 1,600 of these, and has an entry of its own. */
const partsOfUploads = reconciliationPart.category;

export const auditEntry = z.object({
  at: z.iso.datetime(),
  actor: z.string().describe('`person:<sub>`'),
  command: z.string(),
  reason: z.string().optional(),
  stream: z.object({ category: z.string(), id: z.string() }),
  version: z.int().describe('Of the first event that the command caused'),
  eventType: z.string(),
  correlationId: z.string(),
});
export type AuditEntry = z.output<typeof auditEntry>;

/**
 * Entries are kept in a partition for each day and actor, many to a note, and no note spans two
 * seconds. Directories, one for everyone and one for each actor, list the partitions by day.
 */
export const auditLayout = {
  day: (time: number): string => sortable(Math.floor(time / msPerDay)),
  second: (time: number): string => sortable(Math.floor(time / 1000)),
  directory: (actor?: string): string => `audit-days.${actor === undefined ? '' : digest(actor)}`,
};

function entryOf([first]: readonly Recorded[]): AuditEntry[] {
  if (!first?.metadata.staffAction || first.category === partsOfUploads) return [];
  const { occurredAt: at, category, aggregateId: id, version, type: eventType } = first;
  const { actor, staffAction, correlationId } = first.metadata;
  const stream = { category, id };
  return [{ at, actor, ...staffAction, stream, version, eventType, correlationId }];
}

/** For entries of one second and one actor. */
function notesOf(value: AuditEntry[]): Note[] {
  const [first] = value;
  if (!first) return [];
  const time = Date.parse(first.at);
  const listed = `${auditLayout.day(time)}.${digest(first.actor)}`;
  const partition = `audit.${listed}`;
  // Named by its contents, so that it replaces nothing but a copy of itself.
  const key = `${auditLayout.second(time)}.${digest(value)}`;
  return [
    { partition, key, value },
    { partition: auditLayout.directory(), key: listed, value: partition },
    { partition: auditLayout.directory(first.actor), key: listed, value: partition },
  ];
}

export function auditNotes(commits: readonly (readonly Recorded[])[]): Note[] {
  const bySecondAndActor = groupBy(
    commits.flatMap(entryOf),
    ({ at, actor }) => auditLayout.second(Date.parse(at)) + actor,
  );
  return [...bySecondAndActor.values()].flatMap((entries) =>
    chunksOf(entries, entriesPerNote).flatMap(notesOf),
  );
}
