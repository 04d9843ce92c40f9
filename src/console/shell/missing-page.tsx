import { Button } from '@mantine/core';
import { IconMapOff } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Empty } from '../ui/empty.tsx';
import { Page } from '../ui/page.tsx';

export function MissingPage(): ReactNode {
  const home = (
    <Button component={Link} to="/">
      Go to the start
    </Button>
  );
  return (
    <Page title="Page not found">
      <Empty icon={IconMapOff} title="There is nothing at this address" action={home}>
        The link may be wrong, or the page may be for staff only.
      </Empty>
    </Page>
  );
}
