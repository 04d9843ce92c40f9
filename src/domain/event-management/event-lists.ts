import {
  paging,
  readerPartition,
  refuse,
  streamId,
  type Page,
  type Projection,
  type Reader,
} from '../../kernel/index.ts';
import { mapPage, type Paging } from '../shared/lists.ts';
import { details, orgEvent, type OrgEvent } from './org-event.ts';

/** A list of things that belong to events, each shown in the light of its event as that is now. */
export interface PerEventList<Row, Item> {
  readonly view: Projection<Row>;
  eventIdOf(row: Row): string;
  show(row: Row, event: OrgEvent, tools: Reader): Item | Promise<Item>;
}

export const pagingWithinEvent = paging.extend({ eventId: streamId });
export const eventSummary = details.omit({ capacity: true });

export const partitionOf = (orgEventId: string): string => `event-${orgEventId}`;

export async function listWithinEvent<Row, Item>(
  perEventList: PerEventList<Row, Item>,
  eventId: string,
  selection: Paging & { partitions: string[]; prefix: string },
  tools: Reader,
): Promise<Page<Item> | ReturnType<typeof refuse>> {
  if (!(await tools.recall(orgEvent, eventId)).acl) return refuse('not_found');
  return showEach(perEventList, await tools.list(perEventList.view, selection), tools);
}

/** The rows under `own.` in a person's partition. */
export async function listOwn<Row, Item>(
  perEventList: PerEventList<Row, Item>,
  page: Paging & { descending?: true },
  tools: Reader & { caller: { sub: string } },
): Promise<Page<Item>> {
  const selection = { ...page, partitions: [readerPartition(tools.caller.sub)], prefix: 'own.' };
  return showEach(perEventList, await tools.list(perEventList.view, selection), tools);
}

/** Events are read after the rows, so that none is older than a row that refers to it. */
function showEach<Row, Item>(
  perEventList: PerEventList<Row, Item>,
  rows: Page<Row>,
  tools: Reader,
): Promise<Page<Item>> {
  const events = new Map<string, Promise<{ state: OrgEvent }>>();
  return mapPage(rows, async (row) => {
    const id = perEventList.eventIdOf(row);
    const event = events.get(id) ?? tools.read(orgEvent, id);
    events.set(id, event);
    return perEventList.show(row, (await event).state, tools);
  });
}
