import { constants } from 'node:os';
import Table from 'cli-table3';
import type { Command } from 'commander';

export function figure(value: number | undefined, decimals = 0): string {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return value === undefined || Number.isNaN(value) ? 'n/a' : value.toLocaleString('en', digits);
}

export function printTable(head: readonly string[], rows: readonly string[][]): void {
  const table = new Table({
    head: [...head],
    colAligns: head.map((_, column) => (column === 0 ? 'left' : 'right')),
    style: { head: [], border: [], compact: true },
  });
  table.push(...rows);
  console.log(table.toString());
}

/** Ends through `process.exit` on a signal too, so that servers and their folders are removed. */
export async function runProgram(program: Command): Promise<void> {
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
  try {
    await program.parseAsync();
  } catch (error) {
    program.error(`error: ${(error instanceof Error && error.message) || String(error)}`);
  }
}
