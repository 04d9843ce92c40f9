import { CsvError, parse } from 'csv-parse';
import { breathe } from '../pause.ts';
import { columns, dialect, headerIn, nameOf, type Header } from './header.ts';
import { atLine } from './unreadable.ts';

/** A row's line in the file, then its cells in the order of `columns`. */
export type Cells = readonly [number, string, string, string, string, string, string];

const bytesAtOnce = 64 * 1024;
const lineBreak = /\r\n|\r|\n/g;
/** A spreadsheet's `="007"` or `'007`, and the quotes that the parser keeps if a space follows. */
const keptAsText = /^=?"(.*)"$|^'(.*)$/;

/** Pieces of one size, however the file arrives: the first holds the header, and none takes long. */
async function* piecesOf(body: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer, undefined> {
  let held = Buffer.alloc(0);
  for await (const chunk of body) {
    held = Buffer.concat([held, chunk]);
    for (; held.length >= bytesAtOnce; held = held.subarray(bytesAtOnce)) {
      yield held.subarray(0, bytesAtOnce);
      await breathe();
    }
  }
  yield held;
}

function cellsOf(line: number, record: string[], { positions, width }: Header): Cells {
  if (record.slice(width).some((cell) => cell.trim() !== '')) {
    throw atLine(line, 'it has more cells than the header. Quote any that holds the delimiter');
  }
  const cells = positions.map((at) => (record[at] ?? '').trim().replace(keptAsText, '$1$2').trim());
  return [line, ...cells] as unknown as Cells;
}

function isHeader(record: string[], { positions }: Header): boolean {
  return columns.every(
    (name, index) => nameOf(record[positions[index] ?? 0] ?? '') === nameOf(name),
  );
}

/** Hands over each row below the header as it arrives. */
export async function readTable(
  body: AsyncIterable<Uint8Array>,
  take: (cells: Cells, delimiter: string) => void,
): Promise<void> {
  const pieces = piecesOf(body);
  let { value: piece } = await pieces.next();
  try {
    const header = headerIn(piece ?? Buffer.alloc(0));
    // The parser's own count takes a CRLF inside quotes for two lines.
    let linesOfRecords = 0;
    const parser = parse({
      ...dialect,
      delimiter: header.delimiter,
      max_record_size: bytesAtOnce,
      // That size leaves out delimiters, so a row of empty cells could grow without end.
      ignore_last_delimiters: bytesAtOnce,
      on_record(record, { records, empty_lines }) {
        const line = linesOfRecords + empty_lines + 1;
        const text = record.join(' ');
        linesOfRecords += 1 + (text.match(lineBreak)?.length ?? 0);
        const isRow = records > header.rowsAbove && text.trim() !== '';
        if (isRow && !isHeader(record, header)) {
          take(cellsOf(line, record, header), header.delimiter);
        }
        return null;
      },
    });
    // Each write hears of its own error.
    parser.on('error', () => undefined);

    for (; ; { value: piece } = await pieces.next()) {
      const error = await new Promise<Error | null | undefined>((resolve) =>
        piece ? parser.write(piece, resolve) : parser.end(resolve as () => void),
      );
      if (error instanceof CsvError) {
        const line = linesOfRecords + parser.info.empty_lines + 1;
        throw atLine(line, 'a quote is not closed, or the row is longer than 64 KB');
      }
      if (error) throw error;
      if (!piece) return;
    }
  } finally {
    await pieces.return(undefined);
  }
}
