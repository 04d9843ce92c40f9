import { z } from 'zod';
import { text } from '../shared/text.ts';

export const optionalReason = z.strictObject({
  reason: text(500).optional().describe('For the audit trail, so leave personal data out'),
});
