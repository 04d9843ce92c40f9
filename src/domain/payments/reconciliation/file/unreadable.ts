const longestQuote = 40;

/** Why a file cannot be taken, in words for whoever has to mend it. */
export class Unreadable extends Error {}

export function atLine(line: number, cause: string): Unreadable {
  return new Unreadable(`Line ${line}: ${cause}.`);
}

export function badCell(column: string, text: string, fault: string): Unreadable {
  const quoted = text.length > longestQuote ? `${text.slice(0, longestQuote)}…` : text;
  return new Unreadable(text ? `the ${column} "${quoted}" ${fault}` : `the ${column} is missing`);
}

/** Adds the line to whatever `read` finds wrong with a cell. */
export function onLine<Value>(line: number, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof Unreadable ? atLine(line, error.message) : error;
  }
}
