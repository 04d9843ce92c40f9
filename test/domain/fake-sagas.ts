import { vi } from 'vitest';
import type { Sagas } from '../../src/domain/travel/sagas.ts';

export function fakeSagas(lastActiveAt?: number) {
  return {
    start: vi.fn<Sagas['start']>(),
    signal: vi.fn<Sagas['signal']>(),
    end: vi.fn<Sagas['end']>(),
    lastActiveAt: async () => lastActiveAt,
  } satisfies Sagas;
}
