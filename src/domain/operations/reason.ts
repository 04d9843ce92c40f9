import { z } from 'zod';
import { auditedReason } from '../shared/text.ts';

export const optionalReason = z.strictObject({ reason: auditedReason.optional() });
