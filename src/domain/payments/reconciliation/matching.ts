import {
  allPages,
  processor,
  shards,
  sortable,
  type Actor,
  type ProcessorTools,
  type Reader,
} from '../../../kernel/index.ts';
import { questionCharge } from '../charging.ts';
import { paymentIndex, prefixes } from '../payment-index.ts';
import { payment, type Payment } from '../payment.ts';
import { paymentIdIn } from '../reference.ts';
import { compare, groupOf, type Break, type Comparison } from './compare.ts';
import { Coverage } from './coverage.ts';
import { viewReaches } from './current-view.ts';
import type { Row } from './file/row.ts';
import { Packed, partId, readPart, storeParts } from './parts.ts';
import { breathe } from './pause.ts';
import { finishReconciliation, reconciliation, recordFindings } from './reconciliation.ts';
import { allFiles, registerFile } from './register.ts';
import { pairStrays } from './strays.ts';
import { transactionsOf } from './transactions.ts';

const groupsAtOnce = 50;
const mostUndecidedPerShard = 200;
const retryMs = 2000;

interface Group {
  /** More than one only if they differ in case alone. */
  readonly paymentIds: string[];
  readonly rows: Row[];
}

/** Both sides of a shard: the file's rows, and the payments that used the gateway on its days. */
async function groupsIn(
  shard: number,
  rowParts: readonly string[],
  { spans }: Coverage,
  tools: Reader,
): Promise<Group[]> {
  const groups = new Map<string, Group>();
  function join(key: string, paymentId: string | undefined): Group {
    const group = groups.get(key) ?? { paymentIds: [], rows: [] };
    if (paymentId && !group.paymentIds.includes(paymentId)) group.paymentIds.push(paymentId);
    groups.set(key, group);
    return group;
  }

  for (const id of rowParts) {
    for (const row of await readPart<Row>(id, tools)) {
      join(groupOf(row), paymentIdIn(row[2])).rows.push(row);
    }
    await breathe();
  }
  for (const { from, to } of spans) {
    const range = { partitions: shards.slice(shard, shard + 1), prefix: prefixes.byTime };
    const ids = allPages(async ({ limit, cursor = sortable(from) }) => {
      await breathe();
      return tools.list(paymentIndex, { ...range, limit, cursor, before: sortable(to) });
    });
    for await (const id of ids) join(id.toLowerCase(), id);
  }
  return [...groups.values()];
}

/** The file itself changes no payment. It can only have one looked up at the gateway. */
function isInDoubt(state: Payment, { kind, type, reference, transactionId }: Break): boolean {
  const isKnown = [state.gatewayTxnId, ...state.duplicateTxnIds].includes(transactionId);
  const isExtra = kind === 'onlyTheirs' || kind === 'duplicate';
  return isExtra && type === 'charge' && reference === state.reference && !isKnown;
}

async function compareGroup(
  reconciliationId: string,
  { paymentIds, rows }: Group,
  coverage: Coverage,
  { read, send }: Actor,
): Promise<Comparison> {
  const payments = await Promise.all(paymentIds.map((id) => read(payment, id)));
  const transactions = payments.flatMap(({ state }) => transactionsOf(state));
  const comparison = compare(rows, transactions, coverage);
  for (const { id, acl, state } of payments) {
    if (acl && comparison.breaks.some((found) => isInDoubt(state, found))) {
      await send(questionCharge, id, { reconciliationId });
    }
  }
  return comparison;
}

async function compareShard(id: string, shard: number, tools: ProcessorTools): Promise<void> {
  const { state } = await tools.read(reconciliation, id);
  if (state.shardsCompared !== shard) return;
  if (shard === 0 && !(await viewReaches(state.receivedAt, tools))) {
    return tools.againAt(tools.now() + retryMs);
  }

  const coverage = new Coverage(state);
  const groups = await groupsIn(shard, state.rowParts[shard] ?? [], coverage, tools);
  const breaks = new Packed<Break>();
  const undecided: string[] = [];
  const counts = { matched: 0, breakCount: 0 };
  while (groups.length > 0) {
    const batch = groups.splice(-groupsAtOnce);
    const compared = await Promise.all(batch.map((one) => compareGroup(id, one, coverage, tools)));
    for (const comparison of compared) {
      counts.matched += comparison.matched;
      counts.breakCount += comparison.breaks.length;
      for (const found of comparison.breaks) breaks.add(found);
      undecided.push(...comparison.undecided);
    }
    await breathe();
  }

  await storeParts(breaks.parts, tools);
  await tools.send(recordFindings, id, {
    shard,
    ...counts,
    breakParts: breaks.parts.map(partId),
    undecided: undecided.slice(0, mostUndecidedPerShard),
  });
}

async function finish(id: string, tools: ProcessorTools): Promise<void> {
  const { matched, breakCount, breakParts, isDone } = (await tools.read(reconciliation, id)).state;
  if (isDone) return;
  const result = await pairStrays({ matched, breakCount, breakParts }, tools);
  const { replayed } = await tools.send(finishReconciliation, id, result);
  if (result.breakCount > 0 && !replayed) {
    const details = { reconciliationId: id, breaks: result.breakCount };
    tools.alert('reconciliation_breaks', 'A settlement file differs from the payments', details);
  }
}

/** A step for each shard, and a last one. Each starts the next, so the work resumes after a crash. */
export const reconcile = processor('reconcile', {
  source: reconciliation,
  on: {
    async SettlementFileReceived({ aggregateId: reconciliationId }, tools) {
      await tools.send(registerFile, allFiles, { reconciliationId });
      await compareShard(reconciliationId, 0, tools);
    },
    SettlementShardCompared: ({ aggregateId, data }, tools) =>
      data.shard + 1 < shards.length
        ? compareShard(aggregateId, data.shard + 1, tools)
        : finish(aggregateId, tools),
  },
});
