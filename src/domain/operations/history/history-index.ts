import type { FeedIndex, Note, Reader } from '../../../kernel/index.ts';
import { auditNotes } from './audit-notes.ts';
import { mentionNotes } from './mentions.ts';

const mostMsByTimer = 12_000;
const mostMsByRequest = 3000;
const notesPerRead = 25;

/** The audit trail and the mentions of bookings share one walk of the feed. */
const history: FeedIndex = {
  name: 'history',
  notesOf: (commits) => [...auditNotes(commits), ...mentionNotes(commits.flat())],
};

export async function indexHistory({ system }: Reader): Promise<void> {
  await system.follow(history, mostMsByTimer);
}

/** False if the index is so far behind that a request cannot wait for it. */
export function catchUpHistory({ system }: Reader): Promise<boolean> {
  return system.follow(history, mostMsByRequest);
}

/** From the last key before `to`, down to `from`. */
export async function* notesDescending(
  { system }: Reader,
  partition: string,
  { from, to }: { from: string; to: string },
): AsyncGenerator<Note> {
  for (let end: string | undefined = to; end !== undefined && from < end;) {
    const range = { from, to: end, limit: notesPerRead, descending: true };
    const notes: Note[] = await system.notes(history, partition, range);
    yield* notes;
    end = notes[notesPerRead - 1]?.key;
  }
}
