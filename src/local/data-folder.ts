import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { LocalSettings } from './settings.ts';

export const dataFiles = {
  database: 'waybill.db',
  sandbox: 'sandbox-gateway.db',
  secrets: 'secrets.json',
} as const;

export function databaseIn(folder: string): string {
  const file = join(folder, dataFiles.database);
  if (existsSync(file)) return file;
  throw new Error(`There is no ${file}. Set DATA_DIR to the folder of a Waybill.`);
}

/** Under a new hash key a repeated command would look new, and could take money a second time. */
export function checkKeyIsKept({ DATA_DIR, HASH_KEY }: LocalSettings): void {
  const secrets = join(DATA_DIR, dataFiles.secrets);
  if (HASH_KEY || existsSync(secrets) || !existsSync(join(DATA_DIR, dataFiles.database))) return;
  throw new Error(
    `${secrets} is missing, and the stored data needs its hash key. Restore it, or set HASH_KEY.`,
  );
}
