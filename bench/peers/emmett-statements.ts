import type { SQLiteConnection, SQLiteEventStore } from '@event-driven-io/emmett-sqlite';
import type { AccountEvent } from './emmett.ts';
import type { Reply } from './serve.ts';

const table = `CREATE TABLE statements (
  account TEXT, version INTEGER, kind TEXT, amount INTEGER, balance INTEGER,
  PRIMARY KEY (account, version)) WITHOUT ROWID`;

const newest = 'FROM statements WHERE account = ?1 ORDER BY version DESC LIMIT 1';

/** One statement for an event, which carries the balance on and is safe to repeat. */
const addLine = `INSERT OR IGNORE INTO statements
  VALUES (?1, ?2, 'deposit', ?3, ?3 + coalesce((SELECT balance ${newest}), 0))`;

/** Builds every account's statement from the start of the log, a transaction for each batch. */
export async function catchUp(store: SQLiteEventStore, database: SQLiteConnection): Promise<Reply> {
  await database.command(table);
  const last = await database.querySingle<{ position: number }>(
    'SELECT max(global_position) AS position FROM emt_messages',
  );
  const end = BigInt(last?.position ?? 0);
  // By default it sleeps for 50 ms between batches.
  const consumer = store.consumer({ pulling: { batchSize: 1000, pullingFrequencyInMs: 0 } });
  consumer.processor<AccountEvent>({
    processorId: 'statements',
    startFrom: 'BEGINNING',
    stopAfter: ({ metadata }) => metadata.globalPosition === end,
    async eachMessage({ type, data, metadata }, { connection }) {
      if (type !== 'MoneyDeposited') return;
      const { streamName, streamPosition } = metadata;
      await connection.command(addLine, [streamName, Number(streamPosition), data.amount]);
    },
  });
  await consumer.start();
  return [200, {}];
}

export async function lastLine(database: SQLiteConnection, id: string): Promise<Reply> {
  return [200, { items: await database.query(`SELECT * ${newest}`, [`account-${id}`]) }];
}
