import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';

/** The page of a list that the address names. Two lists on one page need two names. */
export function useCursor(name = 'cursor'): string | undefined {
  return useSearchParams()[0].get(name) ?? undefined;
}

interface Props {
  readonly next: string | null;
  readonly name?: string;
}

export function Pager({ next, name = 'cursor' }: Props): ReactNode {
  const [search, setSearch] = useSearchParams();
  if (!next && !search.has(name)) return null;

  function turnTo(cursor: string | null): void {
    const turned = new URLSearchParams(search);
    if (cursor) turned.set(name, cursor);
    else turned.delete(name);
    setSearch(turned);
  }

  return (
    <Group justify="flex-end" gap="xs" mt="sm">
      <Button variant="default" size="xs" disabled={!search.has(name)} onClick={() => turnTo(null)}>
        First page
      </Button>
      <Button variant="default" size="xs" disabled={!next} onClick={() => turnTo(next)}>
        Next page
      </Button>
    </Group>
  );
}
