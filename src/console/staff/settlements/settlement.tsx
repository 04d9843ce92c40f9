import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ItemOf } from '../../api/types.ts';
import { formatDays } from '../../format/dates.ts';
import { counted } from '../../format/words.ts';

export type Settlement = ItemOf<'/reconciliations'>;

export const daysCovered = ({ firstDay: from, lastDay: to }: Settlement): string =>
  from && to ? formatDays({ from, to }) : 'An empty file';

export function Outcome({ of: { status, breakCount } }: { of: Settlement }): ReactNode {
  if (status === 'running') return <Badge color="blue">Comparing</Badge>;
  if (breakCount === 0) return <Badge color="teal">No breaks</Badge>;
  return <Badge color="red">{counted(breakCount, 'break')}</Badge>;
}
