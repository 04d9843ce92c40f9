import { setTimeout as sleep } from 'node:timers/promises';
import { SingleBar } from 'cli-progress';
import type { Command } from 'commander';
import { wholeNumber } from '../adapters/settings.ts';
import { apiClient, type CallApi } from './api-client.ts';
import { checkedBy, remoteOf, withRemoteOptions, type RemoteOptions } from './remote.ts';

interface Listed {
  readonly name: string;
  readonly status: string;
  readonly generation: number;
  readonly progress?: { readonly done: number; readonly total: number };
}

const pollMs = 250;
/** Enough to see a rebuild through a restart of the app. */
const patienceMs = 30_000;

export function addProjectionCommands(program: Command): void {
  const projections = program.command('projections').description('list and rebuild projections');

  withRemoteOptions(projections.command('list', { isDefault: true }))
    .description('print each projection and its status')
    .action(async (options: RemoteOptions) => {
      for (const { name, status } of await list(await connect(options))) {
        console.log(`${name.padEnd(24)} ${status}`);
      }
    });

  withRemoteOptions(projections.command('rebuild'))
    .description('rebuild beside the live copies, which serve meanwhile')
    .argument('[names...]', 'by default, all of them')
    .option(
      '--batch-size <items>',
      'read from the feed at a time',
      checkedBy(wholeNumber(1, 10_000)),
    )
    .action(async (names: string[], options: RemoteOptions & { batchSize?: number }) => {
      const api = await connect(options);
      const known = (await list(api)).map(({ name }) => name);
      const unknown = names.find((name) => !known.includes(name));
      if (unknown) {
        throw new Error(`There is no projection "${unknown}". There are: ${known.join(', ')}.`);
      }
      for (const name of names.length > 0 ? names : known) {
        await rebuild(api, name, options.batchSize);
      }
    });
}

async function connect(options: RemoteOptions): Promise<CallApi> {
  const { base, token } = await remoteOf(options);
  let limitMs = 3000;
  return async <Answer>(...call: Parameters<CallApi>): Promise<Answer> => {
    const answer = await apiClient(base, token, AbortSignal.timeout(limitMs))<Answer>(...call);
    limitMs = patienceMs;
    return answer;
  };
}

async function list(api: CallApi): Promise<Listed[]> {
  return (await api<{ items: Listed[] }>('GET /ops/projections')).items;
}

async function rebuild(api: CallApi, name: string, batchSize?: number): Promise<void> {
  await api(`POST /ops/projections/${name}/rebuild`, { batchSize });
  const bar = new SingleBar({
    format: `${name} {bar} {percentage}% {duration_formatted}`,
    noTTYOutput: true,
  });
  bar.start(1, 0);
  try {
    for (;;) {
      const { progress, generation = 0 } =
        (await list(api)).find((view) => view.name === name) ?? {};
      bar.update(progress ? progress.done / Math.max(1, progress.total) : 1);
      if (!progress) {
        bar.stop();
        console.log(`${name} is rebuilt and live, as generation ${generation}.`);
        return;
      }
      await sleep(pollMs);
    }
  } finally {
    bar.stop();
  }
}
