#!/usr/bin/env node
import { Command, InvalidArgumentError, Option } from 'commander';
import { wholeNumber } from '../adapters/settings.ts';
import { messageOf } from '../kernel/support/errors.ts';
import { checkKeyIsKept } from './data-folder.ts';
import { addProjectionCommands } from './projections.ts';
import { addReconcileCommands } from './reconcile.ts';
import { apiBase, checkedBy, checkedToken, issuerOf, tokenOption } from './remote.ts';
import { localSettings, type LocalSettings } from './settings.ts';
import { verify } from './verify/command.ts';

function notEmpty(value: string): string {
  if (value === '') throw new InvalidArgumentError('It cannot be empty.');
  return value;
}

function checkedSettings(): LocalSettings {
  const settings = localSettings(process.env);
  checkKeyIsKept(settings);
  return settings;
}

const program = new Command('waybill').description(
  'An event-sourced booking platform. Settings are environment variables, such as PORT and DATA_DIR.',
);

program
  .command('start')
  .description('run the whole app in this process, on SQLite')
  .option('--demo', 'in an empty data folder, list a few offers and book a trip')
  .action(async ({ demo }: { demo?: true }) => {
    const settings = checkedSettings();
    // Loaded only now, so that the other commands start quickly.
    const { start } = await import('./start.ts');
    await start(settings, demo && issuerOf(settings));
  });

program
  .command('token')
  .description('print a token from the local issuer, good for 24 hours')
  .requiredOption('--sub <name>', 'the person', notEmpty)
  .addOption(new Option('--role <role>', 'make the person staff').choices(['operator']))
  .action(async ({ sub, role }: { sub: string; role?: string }) => {
    console.log(await issuerOf(checkedSettings()).sign(sub, role ? [role] : []));
  });

program
  .command('smoke')
  .description('book, cancel and check a trip on a running Waybill; safe on production')
  .argument('<url>', "the site's root, or an address that ends in /v1", apiBase)
  .addOption(tokenOption())
  .option('--timeout <seconds>', 'for each step', checkedBy(wholeNumber(1, 3600)), 180)
  .action(async (base: string, options: { token?: string; timeout: number }) => {
    const token = checkedToken(options.token);
    const { smoke, stepDeadlines } = await import('./smoke.ts');
    const newDeadline = stepDeadlines(options.timeout * 1000);
    await smoke({ base, token, newDeadline, print: console.log });
  });

program
  .command('backup')
  .description('copy DATA_DIR, running or not, to a folder that can take its place')
  .argument('<folder>', 'new or empty', notEmpty)
  .action(async (folder: string) => {
    const { backUp } = await import('./backup.ts');
    await backUp(localSettings(process.env).DATA_DIR, folder);
    console.log(
      `Backed up to ${folder}. Data that is erased later stays in it until you delete it.`,
    );
  });

program
  .command('verify')
  .description('audit the store in DATA_DIR, running or not, and exit 1 if anything is wrong')
  .option('--azure', 'audit the store that the COSMOS and SERVICE_BUS settings name')
  .action(verify);

addProjectionCommands(program);
addReconcileCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
// A gateway call that outlasted the drain must not hold the process; it is looked up next start.
setImmediate(() => process.stdout.write('', () => process.exit()));
// Nor must output that nobody reads.
setTimeout(() => process.exit(), 1000);
