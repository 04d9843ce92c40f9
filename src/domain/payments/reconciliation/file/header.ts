import { parse, type Options } from 'csv-parse/sync';
import { atLine } from './unreadable.ts';

export const columns = [
  'transaction_id',
  'reference',
  'type',
  'amount',
  'currency',
  'date',
] as const;

export const dialect = {
  bom: true,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
  ltrim: true,
} satisfies Options;

const delimiters = [',', ';', '\t', '|'];
const mostRowsAbove = 100;

export interface Header {
  readonly delimiter: string;
  /** Where each of `columns` is. */
  readonly positions: readonly number[];
  /** How many cells a row may fill. */
  readonly width: number;
  /** Of the file's rows that are not empty lines, how many come before it. */
  readonly rowsAbove: number;
}

export const nameOf = (cell: string): string => cell.toLowerCase().replace(/[^a-z0-9]/g, '');

/** Finds the row that names the most columns, under whichever delimiter makes it do so. */
export function headerIn(start: Buffer): Header {
  let best = { found: 0, line: 1, delimiter: ',', rowsAbove: 0, names: [] as string[] };
  for (const delimiter of delimiters) {
    parse(start, {
      ...dialect,
      delimiter,
      to: mostRowsAbove + 1,
      // The start of a file can end anywhere, even inside quotes.
      skip_records_with_error: true,
      on_record(cells, { lines: line, records }) {
        const names = cells.map(nameOf);
        const found = columns.filter((column) => names.includes(nameOf(column))).length;
        if (found > best.found) best = { found, line, delimiter, rowsAbove: records - 1, names };
        return null;
      },
    });
  }

  const { found, line, delimiter, rowsAbove, names } = best;
  if (found === 0) {
    throw atLine(line, `there is no header. Save the file as UTF-8 CSV with ${columns.join(', ')}`);
  }
  const missing = columns.filter((column) => !names.includes(nameOf(column)));
  if (missing.length > 0) throw atLine(line, `the header lacks ${missing.join(', ')}`);
  const positions = columns.map((column) => {
    const position = names.indexOf(nameOf(column));
    if (position === names.lastIndexOf(nameOf(column))) return position;
    throw atLine(line, `the header has ${column} twice`);
  });
  return { delimiter, positions, width: names.length, rowsAbove };
}
