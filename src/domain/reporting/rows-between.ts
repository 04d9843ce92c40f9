import { allPages, type Projection, type Reader } from '../../kernel/index.ts';

/**
 * Visits the rows whose keys lie between these bounds, in no order.
 * Each partition is paged on its own, so that no row is read twice.
 */
export async function eachRowBetween<Row>(
  { list }: Reader,
  view: Projection<Row>,
  partitions: readonly string[],
  { from, to: before }: { from: string; to: string },
  visit: (row: Row) => void,
): Promise<void> {
  await Promise.all(
    partitions.map(async (partition) => {
      const rows = allPages(({ limit, cursor = from }) =>
        list(view, { partitions: [partition], limit, cursor, before }),
      );
      for await (const row of rows) visit(row);
    }),
  );
}
