import { AssertionError } from 'node:assert';
import { createHash } from 'node:crypto';
import { checks, type Check } from './checks/index.ts';
import { modelOf } from './checks/model.ts';
import { age, recover, setUp, storm } from './workload/phases.ts';
import { Users } from './workload/users.ts';
import type { Fault } from './world/faults.ts';
import { takeOverGlobals } from './world/globals.ts';
import { Stage } from './world/stage.ts';
import { worldOn } from './world/world.ts';

/** Far more than any run that comes to rest takes. */
const mostSteps = 1_000_000;

interface Failure {
  /** `run`: it never came to rest, or something threw that nothing caught. */
  readonly check: Check | 'run';
  readonly message: string;
}

export interface Result {
  readonly seed: number;
  readonly failures: Failure[];
  /** Commands from outside. */
  readonly sent: number;
  readonly steps: number;
  readonly faults: Partial<Record<Fault, number>>;
  readonly commands: Record<string, number>;
  /** Of all that was stored, and of how much chance was drawn on. */
  readonly fingerprint: string;
  readonly story?: string[];
}

function messageOf(error: unknown): string {
  if (!(error instanceof AssertionError)) return (error as Error).stack ?? String(error);
  const { message, operator, actual, expected } = error;
  const difference = `: ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`;
  return message.replace(/\n.*/s, '') + (operator === '==' ? '' : difference);
}

async function failuresOf(users: Users): Promise<Failure[]> {
  const model = modelOf(users);
  const failures: Failure[] = [];
  for (const check of Object.keys(checks) as Check[]) {
    try {
      await checks[check](model);
    } catch (error) {
      failures.push({ check, message: messageOf(error) });
    }
  }
  return failures;
}

/** One whole run. It has this process to itself until it ends. */
export async function runSeed(seed: number, isTraced: boolean): Promise<Result> {
  const stage = new Stage(seed, isTraced);
  const { scheduler, random, faults, story } = stage;
  const { start, log, fetch } = worldOn(stage);
  const fingerprint = createHash('sha256');
  const failures: Failure[] = [];
  const fail = (error: unknown) => failures.push({ check: 'run', message: messageOf(error) });
  let users: Users | undefined;

  async function main() {
    users = new Users(await start());
    await setUp(users);
    await storm(users);
    await recover(users);
    if (random.chance(0.2)) await age(users);
    failures.push(...(await failuresOf(users)));
  }

  process.on('unhandledRejection', fail);
  const giveBack = takeOverGlobals({ scheduler, random, fetch });
  await scheduler.run(main, mostSteps).catch(fail);
  giveBack();
  process.off('unhandledRejection', fail);

  for (const { item } of users?.world.store.logs.events ?? []) fingerprint.update(item.body);
  return {
    seed,
    failures,
    sent: users?.client.sent.length ?? 0,
    steps: scheduler.steps,
    faults: faults.fired,
    commands: log.commands,
    fingerprint: fingerprint.update(String(random.bits())).digest('hex'),
    story,
  };
}
