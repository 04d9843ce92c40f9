import { Packed } from '../parts.ts';
import { breathe } from '../pause.ts';
import { markShownBy, type Decimals, type Mark } from './amounts.ts';
import { orderShownBy, type DateOrder } from './days.ts';
import { rowOf, type Row } from './row.ts';
import { readTable, type Cells } from './table.ts';
import { isTotal, Totals } from './totals.ts';
import { atLine, onLine } from './unreadable.ts';

/** What the sender says of a file that could be read in two ways. */
export interface Stated {
  readonly mark?: Mark;
  readonly dateOrder?: DateOrder;
}

const longestCell = 200;

const onlyOne = <Value>(seen: Set<Value | undefined>): Value | undefined => {
  const [one, another] = [...seen].filter((value) => value !== undefined);
  return another === undefined ? one : undefined;
};

/**
 * Hands over each row, or throws `Unreadable`. It takes two passes, because the last row may be
 * the one that shows how the first writes its amount or its date.
 */
export async function readSettlementFile(
  body: AsyncIterable<Uint8Array>,
  stated: Stated,
  take: (row: Row) => void,
): Promise<void> {
  const table = new Packed<Cells>();
  const marks = new Set<Mark | undefined>();
  const orders = new Set<DateOrder | undefined>();
  const delimiter = await readTable(body, (cells) => {
    const [line, ...texts] = cells;
    if (texts.some((text) => text.length > longestCell || /\p{Cc}/u.test(text))) {
      throw atLine(line, `a cell has a control character, or more than ${longestCell} characters`);
    }
    marks.add(markShownBy(cells[4]));
    orders.add(orderShownBy(cells[6]));
    table.add(cells);
  });

  const known = stated.mark ?? onlyOne(marks);
  const decimals: Decimals = { known, customary: delimiter === ';' ? ',' : '.' };
  const order = stated.dateOrder ?? onlyOne(orders);
  const totals = new Totals(decimals);
  for (const batch of table.drain()) {
    for (const cells of batch) {
      onLine(cells[0], () => {
        if (isTotal(cells)) totals.check(cells);
        else take(totals.count(rowOf(cells, decimals, order)));
      });
    }
    await breathe();
  }
}
