import { z } from 'zod';

/** An id that a caller may choose. */
export const id = z
  .string()
  .regex(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$/,
    'Use 1 to 64 letters, digits, "_" or "-", starting with a letter or digit',
  )
  .meta({ example: 'my-id' });

/** Also admits the ids that slices build from several parts, joined by dots. */
export const streamId = z.string().regex(/^[A-Za-z0-9][A-Za-z0-9_.-]{0,89}$/, 'Not a stream id');

/** A person, as the token's issuer names them. */
export const sub = z.string().min(1).max(1024).meta({ example: 'customer-1' });

export function streamName(category: string, aggregateId: string): string {
  return `${category}:${aggregateId}`;
}

export function partsOfStream(name: string): { category: string; id: string } {
  const divider = name.indexOf(':');
  return { category: name.slice(0, divider), id: name.slice(divider + 1) };
}

/** A number as text that sorts as the number does. */
export function sortable(number: number): string {
  return String(number).padStart(16, '0');
}
