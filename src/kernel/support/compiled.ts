import { z } from 'zod';

const bySource = new WeakMap<z.ZodType, z.ZodType>();

/** The same schema, several times as fast. It is compiled at first use, to keep start-up short. */
export function compiled<Schema extends z.ZodType>(schema: Schema): Schema {
  let fast = bySource.get(schema);
  if (!fast) bySource.set(schema, (fast = z.compile(schema)));
  return fast as Schema;
}
