import { Packed } from '../parts.ts';
import { breathe } from '../pause.ts';
import type { Decimals } from './amounts.ts';
import { Conventions, type Stated } from './conventions.ts';
import { rowOf, type Row } from './row.ts';
import { readTable, type Cells } from './table.ts';
import { isTotal, Totals } from './totals.ts';
import { onLine, Unreadable } from './unreadable.ts';

const longestCell = 200;
/** More rows than this take too long to hand over without a pause. */
const mostReleasedAtOnce = 2000;

/**
 * Hands over each row in order, or throws `Unreadable`. Rows are held back from the first that is
 * ambiguous, because a later one may show how the file writes its amounts or its dates.
 */
export async function readSettlementFile(
  body: AsyncIterable<Uint8Array>,
  stated: Stated,
  take: (row: Row) => void,
): Promise<void> {
  const conventions = new Conventions(stated);
  const totals = new Totals();
  const held = new Packed<Cells>();
  let heldRows = 0;
  let customary: Decimals['customary'] = '.';

  function release(cells: Cells): void {
    const decimals = { known: conventions.mark.way, customary };
    onLine(cells[0], () => {
      if (isTotal(cells)) totals.check(cells, decimals);
      else take(totals.count(rowOf(cells, decimals, conventions.dateOrder.way)));
    });
  }

  await readTable(body, (cells, delimiter) => {
    customary = delimiter === ';' ? ',' : '.';
    onLine(cells[0], () => {
      checkText(cells);
      conventions.observe(cells);
    });
    if (conventions.areInDoubt || heldRows > mostReleasedAtOnce) {
      held.add(cells);
      heldRows++;
    } else {
      for (const batch of held.drain()) batch.forEach(release);
      heldRows = 0;
      release(cells);
    }
  });
  for (const batch of held.drain()) {
    batch.forEach(release);
    await breathe();
  }
}

function checkText([, ...texts]: Cells): void {
  if (texts.some((text) => text.length > longestCell || /\p{Cc}/u.test(text))) {
    throw new Unreadable(`a cell has a control character, or more than ${longestCell} characters`);
  }
}
