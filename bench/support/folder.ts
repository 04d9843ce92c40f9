import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const discard = (folder: string) => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });

const folders: string[] = [];
process.once('exit', () => folders.forEach(discard));

/** It is removed when the program ends, or is interrupted. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'waybill-bench-'));
  folders.push(folder);
  return folder;
}

export async function withFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = temporaryFolder();
  return use(folder).finally(() => discard(folder));
}

/** Lets every run start from the same data. */
export const withCopyOf = <T>(original: string, use: (folder: string) => Promise<T>): Promise<T> =>
  withFolder((folder) => {
    cpSync(original, folder, { recursive: true });
    return use(folder);
  });
