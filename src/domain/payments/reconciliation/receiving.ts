import { z } from 'zod';
import { digest, refuse, shards, upload } from '../../../kernel/index.ts';
import { timeZone } from '../../shared/dates.ts';
import { shardOfPayment } from '../payment-index.ts';
import { groupOf } from './compare.ts';
import { dateOrders } from './file/days.ts';
import type { Row } from './file/row.ts';
import { readSettlementFile } from './file/settlement-file.ts';
import { Unreadable } from './file/unreadable.ts';
import { Packed, partId, storeParts } from './parts.ts';
import { breathe } from './pause.ts';
import { reconciliation, startReconciliation } from './reconciliation.ts';

const mostDays = 1100;
const marks = { point: '.', comma: ',' } as const;

/** It only reads, checks and stores the file. Nothing is stored until all of it has been checked. */
export const receiveSettlementFile = upload('receiveSettlementFile', {
  route: 'POST reconciliations',
  summary: "Compare the gateway's settlement file with the card payments on its dates",
  access: 'staff',
  accepts: 'text/csv',
  mostBytes: 100 * 2 ** 20,
  input: z.object({
    timeZone: timeZone.default('UTC').describe("Where the gateway's days begin and end"),
    dateOrder: z.enum(dateOrders).optional().describe('For dates such as 01/02/2030'),
    decimal: z.enum(['point', 'comma']).optional().describe('For amounts such as 1.234'),
  }),
  output: z.object({ id: z.string(), version: z.int() }),
  refusals: { unreadable_file: 'The file is broken or ambiguous. The detail names the line.' },
  async receive(body, tools, { timeZone, dateOrder, decimal }) {
    const byShard = new Map(shards.map((shard) => [shard, new Packed<Row>()]));
    const days = new Set<string>();
    let rows = 0;
    try {
      await readSettlementFile(body, { dateOrder, mark: decimal && marks[decimal] }, (row) => {
        if (days.add(row[6]).size > mostDays) {
          throw new Unreadable(`the file has more than ${mostDays} different dates`);
        }
        byShard.get(shardOfPayment(groupOf(row)))?.add(row);
        rows++;
      });
    } catch (error) {
      if (error instanceof Unreadable) return refuse('unreadable_file', error.message);
      throw error;
    }

    const rowParts: string[][] = [];
    for (const { parts } of byShard.values()) {
      rowParts.push(parts.map(partId));
      await breathe();
    }
    const id = digest(rowParts, timeZone);
    const known = await tools.read(reconciliation, id);
    if (known.acl) return { id, version: known.version };

    for (const { parts } of byShard.values()) await storeParts(parts, tools);
    const file = { rows, days: [...days].sort(), timeZone, rowParts };
    return { id, version: (await tools.send(startReconciliation, id, file)).version };
  },
});
