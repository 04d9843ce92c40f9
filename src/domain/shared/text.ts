import { z } from 'zod';

export function text(longest: number): z.ZodString {
  return z.string().trim().min(1).max(longest);
}

export function email(example: string): z.ZodString {
  return text(254).check(z.email()).meta({ format: 'email', example });
}

export const publishedReason = text(500).describe(
  'Published with the event, so leave personal data out',
);
export const auditedReason = text(500).describe('For the audit trail, so leave personal data out');

/** For comparing names, whatever their case or spacing. Stored keys are made from it. */
export function normalised(name: string): string {
  return name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
}
