import { openAsBlob } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { Option, type Command } from 'commander';
import { z } from 'zod';
import type { Break } from '../domain/payments/reconciliation/compare.ts';
import { decimalOf, type Money } from '../domain/shared/money.ts';
import { apiClient } from './api-client.ts';
import { checkedBy, remoteOf, withRemoteOptions, type RemoteOptions } from './remote.ts';
import type { Period } from './sandbox-settlement.ts';
import { localSettings } from './settings.ts';

interface Options extends RemoteOptions {
  readonly timeZone?: string;
  readonly dateOrder?: string;
  readonly decimal?: string;
}

interface Result {
  readonly id: string;
  readonly status: string;
  readonly rows: number;
  readonly matched: number;
  readonly breakCount: number;
  readonly breaks: readonly Break[];
  readonly undecided: readonly string[];
}

/** Any other failure is 1. */
const exitCodeOfBreaks = 2;
const pollMs = 200;
/** Enough to see a reconciliation through a restart of the app. */
const patienceMs = 30_000;

export function addReconcileCommands(program: Command): void {
  withRemoteOptions(program.command('reconcile'))
    .description(
      'compare a settlement file with the card payments; exit with 2 if there are breaks',
    )
    .argument('<file>', 'CSV with transaction_id, reference, type, amount, currency and date')
    .option('--time-zone <zone>', "where the gateway's days begin and end; by default UTC")
    .addOption(new Option('--date-order <order>', 'for 01/02/2030').choices(['dmy', 'mdy']))
    .addOption(new Option('--decimal <mark>', 'for 1.234').choices(['point', 'comma']))
    .action(async (file: string, options: Options) => {
      const result = await reconcile(file, options);
      for (const line of report(result)) console.log(line);
      if (result.breakCount > 0) process.exitCode = exitCodeOfBreaks;
    });

  const day = checkedBy(z.iso.date('must be YYYY-MM-DD'));
  program
    .command('sandbox-settlement')
    .description("print the sandbox gateway's settlement file")
    .option('--from <date>', 'the first UTC day', day)
    .option('--to <date>', 'the day after the last', day)
    .option('--ledger <file>', 'by default sandbox-gateway.db in DATA_DIR')
    .action(async ({ ledger, ...period }: Period & { ledger?: string }) => {
      const { sandboxSettlement } = await import('./sandbox-settlement.ts');
      const file = ledger ?? join(localSettings(process.env).DATA_DIR, 'sandbox-gateway.db');
      await pipeline(sandboxSettlement(file, period), process.stdout, { end: false });
    });
}

async function reconcile(file: string, { url, token: given, ...hints }: Options): Promise<Result> {
  if (!(await stat(file)).isFile()) throw new Error(`${file} is not a file.`);
  const { base, token } = await remoteOf({ url, token: given });
  const response = await fetch(`${base}/reconciliations?${new URLSearchParams(hints).toString()}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'text/csv' },
    body: await openAsBlob(file),
    redirect: 'manual',
  }).catch((cause: unknown) => {
    throw new Error(`No Waybill answers at ${base}. Start it, or give --url.`, { cause });
  });
  const answer = (await response.json().catch(() => ({}))) as {
    id?: string;
    detail?: string;
    errors?: { detail: string }[];
  };
  if (!response.ok || !answer.id) {
    const cause = answer.errors?.[0]?.detail ?? answer.detail ?? `Status ${response.status}.`;
    throw new Error(`${file} was not taken. ${cause}`);
  }

  for (;;) {
    const api = apiClient(base, token, AbortSignal.timeout(patienceMs));
    const result = await api<Result>(`GET /reconciliations/${answer.id}`);
    if (result.status === 'done') return result;
    await sleep(pollMs);
  }
}

function* report({ id, rows, matched, breakCount, breaks, undecided }: Result): Generator<string> {
  const side = (whose: string, money?: Money): string =>
    money ? `, ${whose} ${decimalOf(money)} ${money.currency}` : '';
  for (const { kind, line, type, reference, transactionId, ours, theirs } of breaks) {
    const place = line === undefined ? 'Not in the file' : `Line ${line}`;
    const sums = side('ours', ours) + side('theirs', theirs);
    yield `${place}: ${kind}, ${type} ${reference || transactionId}${sums}`;
  }
  if (breakCount > breaks.length) yield `All of them are at /reconciliations/${id}/breaks.`;
  for (const reference of undecided) yield `Perhaps in the file of another day: ${reference}`;
  yield `Rows: ${rows}. Matched: ${matched}. Breaks: ${breakCount}. Reconciliation: ${id}.`;
}
