import pMap from 'p-map';
import { connections, type Api } from './support/api.ts';
import { currency } from './support/shop.ts';

export interface Line {
  readonly version: number;
  readonly amount: number;
  readonly balance: number;
}

/** The most events that Emmett appends in one statement, well inside SQLite's limit on parameters. */
const appendedAtOnce = 1000;

/** Accounts that take deposits of 1 in turn, and the count that each has acknowledged. */
export function accounts(prefix: string, count: number) {
  const idOf = (sequence: number) => `${prefix}-${sequence % count}`;
  const acknowledged = new Map(Array.from({ length: count }, (_, index) => [idOf(index), 0]));
  const note = (id: string, more: number) =>
    acknowledged.set(id, (acknowledged.get(id) ?? 0) + more);
  const each = (visit: (id: string) => Promise<unknown>) =>
    pMap(acknowledged.keys(), visit, { concurrency: connections });

  async function deposit(api: Api, sequence = 0): Promise<void> {
    const id = idOf(sequence);
    await api.post(`/accounts/${id}/deposits`, { amount: 1 });
    note(id, 1);
  }

  const check = (what: string, read: (path: string) => Promise<number>) =>
    each(async (id) => {
      const [found, expected] = [await read(`/accounts/${id}`), acknowledged.get(id)];
      if (found !== expected) throw new Error(`${what} of ${id} is ${found}, not ${expected}`);
    });

  return {
    open: (api: Api) => each((id) => api.post('/accounts', { id, currency })),
    deposit,
    /** Adds to each account's history, a command at a time. */
    async fill(api: Api, deposits: number): Promise<void> {
      const sequences = Array(deposits * count).keys();
      await pMap(sequences, (sequence) => deposit(api, sequence), { concurrency: connections });
    },
    /** The same for Emmett, whose commands slow down as a stream grows. */
    fillInBulk: (api: Api, deposits: number) =>
      each(async (id) => {
        for (let left = deposits; left > 0; left -= appendedAtOnce) {
          await api.post(`/accounts/${id}/history`, { deposits: Math.min(left, appendedAtOnce) });
        }
        note(id, deposits);
      }),
    check,
    checkBalances: (api: Api) =>
      check('The balance', async (path) => (await api.get<Line>(path)).balance),
    checkLastLines: (api: Api) =>
      check("The statement's last balance", async (path) => {
        const { items } = await api.get<{ items: Line[] }>(`${path}/statement?limit=1`);
        return items[0]?.balance ?? 0;
      }),
  };
}

export type Accounts = ReturnType<typeof accounts>;
