import type { ComponentProps, ReactNode } from 'react';
import type { Read } from '../api/use-read.ts';
import { DataTable } from './data-table.tsx';
import { Loaded } from './loaded.tsx';
import { Pager } from './pager.tsx';

interface Props<Row> extends Omit<ComponentProps<typeof DataTable<Row>>, 'rows'> {
  readonly read: Read<{ items: Row[]; next: string | null }>;
  /** As given to `useCursor`. */
  readonly cursorName?: string;
}

/** One of the API's lists, in all its states. */
export function PagedTable<Row>({ read, cursorName, ...table }: Props<Row>): ReactNode {
  return (
    <Loaded read={read}>
      {({ items, next }) => (
        <div>
          <DataTable rows={items} {...table} />
          <Pager next={next} name={cursorName} />
        </div>
      )}
    </Loaded>
  );
}
