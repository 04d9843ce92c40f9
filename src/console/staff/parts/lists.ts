import { useCursor } from '../../ui/pager.tsx';

/** The query for the page of a list that the address names. */
export function usePaging(limit = 25, cursorName?: string): { limit: number; cursor?: string } {
  return { limit, cursor: useCursor(cursorName) };
}

export const byId = ({ id }: { id: string }): string => id;
