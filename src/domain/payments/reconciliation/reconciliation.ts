import { z } from 'zod';
import { aggregate } from '../../../kernel/index.ts';

const partIds = z.array(z.string());

const file = z.object({
  rows: z.int(),
  /** The dates that its rows have, in order. */
  days: z.array(z.string()),
  timeZone: z.string(),
  /** The parts that hold its rows, for each shard of the payments. */
  rowParts: z.array(partIds),
});

const result = z.object({ matched: z.int(), breakCount: z.int(), breakParts: partIds });
export type Result = z.output<typeof result>;

const findings = result.extend({ undecided: z.array(z.string()) });
export type Findings = z.output<typeof findings>;

const compared = findings.extend({ shard: z.int() });

const events = {
  SettlementFileReceived: file,
  SettlementShardCompared: compared,
  SettlementFileReconciled: result,
};

export interface Reconciliation extends z.output<typeof file>, Findings {
  readonly receivedAt: number;
  readonly shardsCompared: number;
  readonly isDone: boolean;
}

const initial: Reconciliation = {
  rows: 0,
  days: [],
  timeZone: 'UTC',
  rowParts: [],
  receivedAt: 0,
  shardsCompared: 0,
  isDone: false,
  matched: 0,
  breakCount: 0,
  breakParts: [],
  undecided: [],
};

/** One settlement file, named by its content, and what comparing it has found so far. */
export const reconciliation = aggregate('reconciliation', {
  events,
  initial,
  evolve: {
    SettlementFileReceived: (state, received, { occurredAt }) => ({
      ...state,
      ...received,
      receivedAt: Date.parse(occurredAt),
    }),
    SettlementShardCompared: (state, { shard, matched, breakCount, breakParts, undecided }) => ({
      ...state,
      shardsCompared: shard + 1,
      matched: state.matched + matched,
      breakCount: state.breakCount + breakCount,
      breakParts: [...state.breakParts, ...breakParts],
      undecided: [...state.undecided, ...undecided],
    }),
    SettlementFileReconciled: (state, final) => ({ ...state, ...final, isDone: true }),
  },
});

export const startReconciliation = reconciliation.command('start', {
  input: file.strict(),
  creates: 'ifMissing',
  owner: () => null,
  decide: ({ receivedAt }, data) => (receivedAt ? [] : [{ type: 'SettlementFileReceived', data }]),
});

export const recordFindings = reconciliation.command('recordFindings', {
  input: compared.strict(),
  decide: ({ shardsCompared }, data) =>
    data.shard === shardsCompared ? [{ type: 'SettlementShardCompared', data }] : [],
});

export const finishReconciliation = reconciliation.command('finish', {
  input: result.strict(),
  decide: ({ isDone }, data) => (isDone ? [] : [{ type: 'SettlementFileReconciled', data }]),
});
