import { emptyStream, type Aggregate } from '../slices/aggregate.ts';
import { catalogOf } from '../slices/catalog.ts';
import type { Reader } from '../slices/tools.ts';
import { historyAmong, type History } from './history.ts';

function unavailable(): never {
  throw new Error('A given/when/then test has streams only. It cannot read views or the system.');
}

/** Reads the streams that a test has stated. Any other is empty. */
export function readerOver(
  histories: readonly History[],
  personal: Readonly<Record<string, unknown>> = {},
): Reader {
  const read = ((of: Aggregate, id: string) =>
    Promise.resolve(
      historyAmong(histories, of, id)?.stream ?? emptyStream(of, id),
    )) as Reader['read'];
  return {
    read,
    recall: read,
    reveal: (ref, schema) => Promise.resolve(schema.optional().parse(personal[ref])),
    list: unavailable,
    totals: unavailable,
    lookUp: unavailable,
    serviceAt: unavailable,
    system: {
      catalog: catalogOf([]),
      isEmpty: unavailable,
      lag: unavailable,
      backlogs: unavailable,
      events: unavailable,
      hasInbox: () => true,
      redeliver: unavailable,
      lastFiled: unavailable,
      follow: unavailable,
      notes: unavailable,
      republish: unavailable,
      fill: unavailable,
      clear: unavailable,
      prune: unavailable,
      erase: unavailable,
    },
  };
}
