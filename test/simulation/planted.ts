import type { Check } from './checks/index.ts';
import { startSimulator, type Edit } from './simulator.ts';
import type { Fault } from './world/faults.ts';
import { Stage } from './world/stage.ts';

interface Bug extends Edit {
  readonly name: string;
  /** The one that must catch it. */
  readonly check: Check;
  /** Seeds that seldom have this fault are passed over. */
  readonly needs?: Fault;
}

/** What a seed does shifts whenever the product changes, so no one seed is pinned. */
const mostSeeds = 150;

export const plantedBugs: Bug[] = [
  {
    name: 'The feed is retried a finite number of times',
    check: 'publication',
    needs: 'bus: outage',
    file: 'src/functions/outbox.ts',
    replace: 'maxRetryCount: -1',
    by: 'maxRetryCount: 2',
  },
  {
    name: 'A view skips an event that is not newer, and fills no gap',
    check: 'views',
    file: 'src/kernel/views/projector.ts',
    replace: 'let commits = unbroken(inHand, Math.max(applied, passedOver));',
    by: 'let commits = [...inHand];',
  },
  {
    name: 'A charge whose outcome is unknown is sent again',
    check: 'cards',
    needs: 'gateway: reply lost',
    file: 'src/domain/payments/card-payments.ts',
    replace: 'replayed || refusal || token === undefined',
    by: 'token === undefined',
  },
  {
    name: "A charge that the look-up lacks is given up before the gateway's deadline",
    check: 'cards',
    needs: 'gateway: done at its deadline',
    file: 'src/domain/payments/gateway-attempt.ts',
    replace: 'now() > attemptedAt + deadlineMs + 2 * marginMs',
    by: 'true',
  },
  {
    name: 'Money that arrives after a booking has failed is kept',
    check: 'cards',
    needs: 'gateway: done at its deadline',
    file: 'src/domain/payments/charging.ts',
    replace: "state.isAbandoned || state.status === 'declined';",
    by: 'false;',
  },
  {
    name: 'A conflict after a lost reply is not recognised as our own commit',
    check: 'commands',
    needs: 'store: reply lost',
    file: 'src/kernel/writing/append.ts',
    replace: "commit?.op === 'create' &&",
    by: 'false &&',
  },
  {
    name: 'A write that failed is taken to be stored',
    check: 'commands',
    needs: 'store: throttled',
    file: 'src/kernel/writing/append.ts',
    replace: 'return briefOutages.execute(() => appendAgain(store, stream, writes));',
    by: 'return true;',
  },
  {
    name: "A processor's command ids are random",
    check: 'wallets',
    needs: 'message: repeated',
    file: 'src/kernel/consuming/actor.ts',
    replace: 'digest(name, causationId, command.name, id, step)',
    by: 'digest(Math.random())',
  },
  {
    name: 'A release does not block the allocation that it overtook',
    check: 'stock',
    needs: 'message: dead-lettered',
    file: 'src/domain/travel/inventory.ts',
    replace: 'if (last) return [];',
    by: "if (last?.type === 'AllocationDone') return [];",
  },
  {
    name: 'A stay is sold if any one of its nights has room',
    check: 'stock',
    file: 'src/domain/travel/inventory.ts',
    replace: 'nights.some(',
    by: 'nights.every(',
  },
  {
    name: 'The sweep does not start a lost saga again',
    check: 'settlement',
    needs: 'saga: lost',
    file: 'src/domain/travel/recovery/sweep.ts',
    replace: 'if (lastActiveAt === undefined) {',
    by: 'if (lastActiveAt === undefined) { return;',
  },
  {
    name: 'A read trusts the cache of its instance',
    check: 'freshness',
    file: 'src/kernel/reader.ts',
    replace: 'read: (of, id) => streams.current(of, id),',
    by: "read: async (of, id) => (of.category === 'account' && streams.cached(of, id)) || streams.current(of, id),",
  },
  {
    name: 'A claim that is not yet committed is taken over, and not made to lapse',
    check: 'emails',
    file: 'src/kernel/personal/claims.ts',
    replace: 'if (Date.now() < deadline) await sleep(pollMs);',
    by: 'if (!mark) return false;',
  },
  {
    name: "A view goes on showing a stream after its owner's revocation",
    check: 'lists',
    file: 'src/kernel/slices/projection.ts',
    replace: 'partition.startsWith(readerPrefix) &&',
    by: 'false &&',
  },
  {
    name: "A payment is found for anyone who knows its booking's id",
    check: 'separation',
    file: 'src/domain/payments/payment-queries.ts',
    replace: 'isVisible(acl, caller))',
    by: 'acl)',
  },
  {
    name: 'An erasure does not come back for what an unsettled booking still needed',
    check: 'erasure',
    file: 'src/kernel/personal/erasure.ts',
    replace: 'return found === 0;',
    by: 'return true;',
  },
];

/** The first seed at which the bug's own check fails. */
export async function hunt(bug: Bug) {
  const simulator = await startSimulator(bug);
  try {
    for (let seed = 1; seed <= mostSeeds; seed++) {
      if (bug.needs && !new Stage(seed, false).faults.isLikely(bug.needs)) continue;
      const failure = (await simulator.run(seed)).failures.find(({ check }) => check === bug.check);
      if (failure) return { seed, ...failure };
    }
    return undefined;
  } finally {
    simulator.stop();
  }
}
