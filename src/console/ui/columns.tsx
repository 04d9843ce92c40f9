import { Grid, Stack } from '@mantine/core';
import type { ReactNode } from 'react';

/** The body of a page, with a narrower column beside it, or on a phone below it. */
export function Columns({ aside, children }: { aside: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Grid gap="lg">
      <Grid.Col span={{ base: 12, lg: 7.5 }}>
        <Stack gap="lg">{children}</Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, lg: 4.5 }}>
        <Stack gap="lg">{aside}</Stack>
      </Grid.Col>
    </Grid>
  );
}
