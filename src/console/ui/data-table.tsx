import { Table, type BoxProps } from '@mantine/core';
import type { Key, ReactNode } from 'react';

export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => ReactNode;
  /** For numbers and buttons. */
  readonly align?: 'right';
  /** Left out on a phone. */
  readonly isMinor?: boolean;
}

interface Props<Row> {
  readonly label: string;
  readonly rows: readonly Row[];
  readonly rowKey: (row: Row) => Key;
  readonly columns: readonly Column<Row>[];
  readonly empty: ReactNode;
}

export function DataTable<Row>({ label, rows, rowKey, columns, empty }: Props<Row>): ReactNode {
  if (rows.length === 0) return empty;
  const placing = ({ align, isMinor }: Column<Row>): BoxProps => ({
    ta: align,
    style: align && { whiteSpace: 'nowrap' },
    visibleFrom: isMinor ? 'sm' : undefined,
  });
  return (
    // It takes the focus so that the keyboard can scroll it.
    <Table.ScrollContainer minWidth={0} type="native" tabIndex={0}>
      <Table aria-label={label} verticalSpacing="sm" highlightOnHover>
        <Table.Thead>
          <Table.Tr>
            {columns.map((column) => (
              <Table.Th key={column.title} {...placing(column)}>
                {column.title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={rowKey(row)}>
              {columns.map((column) => (
                <Table.Td key={column.title} {...placing(column)}>
                  {column.cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}
