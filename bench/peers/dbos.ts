import { argv } from 'node:process';
import { DBOS } from '@dbos-inc/dbos-sdk';
import pg from 'pg';
import { schema, statements } from './dbos-sql.ts';
import { serve, type Reply } from './serve.ts';

interface Order {
  readonly id: string;
  readonly items: [{ offerId: string; from: string; to: string; quantity: number }];
  readonly traveller: object;
  readonly payment: { readonly accountId: string };
}

/** For DBOS's own tables, and again for the application's. */
const poolSize = 10;
const [, , url] = argv;
const pool = new pg.Pool({ connectionString: url, max: poolSize });

/** Prepared once for each connection. */
async function run(name: keyof typeof statements, ...values: unknown[]) {
  const { rows } = await pool.query<object>({ name, text: statements[name], values });
  return rows[0];
}

const step = (name: keyof typeof statements, ...values: unknown[]) =>
  DBOS.runStep(() => run(name, ...values), { name });

const book = DBOS.registerWorkflow(
  async ({ id, items, traveller, payment }: Order) => {
    const [{ offerId, from, to, quantity }] = items;
    const { total } = (await step('reserve', id, offerId, from, to, quantity)) as { total: string };
    try {
      await step('debit', id, payment.accountId, total);
    } catch (error) {
      await step('release', id);
      throw error;
    }
    await step('confirm', id, JSON.stringify(items), traveller, total);
    await step('show', id, payment.accountId);
    return { id, status: 'confirmed' };
  },
  { name: 'book' },
);

const reply = async (row: Promise<object | undefined>): Promise<Reply> => [200, (await row) ?? {}];

await pool.query(schema);
DBOS.setConfig({ name: 'bench', systemDatabaseUrl: url, systemDatabasePoolSize: poolSize });
await DBOS.launch();

serve('DBOS', {
  // The booking's id is the workflow's, so a repeated request books once.
  'POST /bookings': (_, order: Order) =>
    reply(DBOS.withNextWorkflowID(order.id, () => book(order))),
  'POST /offers': (_, { id, price }: { id: string; price: { amount: number } }) =>
    reply(run('listOffer', id, price.amount)),
  'PUT /offers/{id}/availability': (id, days: { from: string; to: string; capacity: number }) =>
    reply(run('openNights', id, days.from, days.to, days.capacity)),
  'POST /accounts': (_, { id }: { id: string }) => reply(run('openWallet', id)),
  'POST /accounts/{id}/deposits': (id, { amount }: { amount: number }) =>
    reply(run('deposit', id, amount)),
  'GET /accounts/{id}': (id) => reply(run('balance', id)),
  'GET /totals': () => reply(run('totals')),
});
