import { z } from 'zod';

/** A personal field of a command's input. `decide` puts its `ref` in events, never its value. */
export class Personal {
  /** Set by the kernel before `decide` runs. */
  ref = '';
  // Private to the runtime, so that neither JSON nor a log line can pick it up.
  readonly #value: unknown;
  readonly #foundBy: string | undefined;

  constructor(value: unknown, foundBy?: string) {
    this.#value = value;
    this.#foundBy = foundBy;
  }

  static valueOf(field: Personal): unknown {
    return field.#value;
  }

  static foundBy(field: Personal): string | undefined {
    return field.#foundBy;
  }
}

/**
 * Marks a field of a command's input as personal, to be stored apart from its events. `lookUp` finds
 * the stream by the text that `foundBy` gives.
 */
export function personal<Schema extends z.ZodType>(
  schema: Schema,
  { foundBy }: { foundBy?: (value: z.output<Schema>) => string } = {},
): z.ZodPipe<Schema, z.ZodTransform<Personal, z.output<Schema>>> {
  return schema.transform((value) => new Personal(value, foundBy?.(value)));
}

export const personalRef = z.string().describe('A reference to personal data that is stored apart');

export function personalFieldsOf(input: unknown, found: Personal[] = []): Personal[] {
  if (input instanceof Personal) found.push(input);
  else if (typeof input === 'object' && input !== null) {
    for (const value of Object.values(input)) personalFieldsOf(value, found);
  }
  return found;
}

/** What is hashed of a value, so that its case and outer spaces do not matter. */
export function normalised(field: unknown): unknown {
  const value = field instanceof Personal ? Personal.valueOf(field) : field;
  return typeof value === 'string' ? value.normalize('NFKC').trim().toLowerCase() : value;
}
