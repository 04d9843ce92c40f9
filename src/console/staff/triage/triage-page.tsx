import { Card } from '@mantine/core';
import { IconCircleCheck } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useRead } from '../../api/use-read.ts';
import { DownloadButton } from '../../ui/download-button.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Page } from '../../ui/page.tsx';
import { Pager } from '../../ui/pager.tsx';
import { usePaging } from '../parts/lists.ts';
import { CauseCard } from './cause-card.tsx';
import { RunsPanel } from './runs-panel.tsx';

export default function TriagePage(): ReactNode {
  const causes = useRead('/ops/dead-letter-groups', { query: usePaging(10) }, { live: true });
  return (
    <Page
      title="Dead letters"
      description="Messages that a consumer could not handle, grouped by cause."
      actions={
        <DownloadButton route="/ops/dead-letters" input={{}} fileName="dead-letters.csv">
          Download CSV
        </DownloadButton>
      }
    >
      <Loaded read={causes}>
        {({ items, next }) => (
          <>
            {items.length === 0 && (
              <Card>
                <Empty icon={IconCircleCheck} title="No dead letters">
                  A message that fails for good is kept here.
                </Empty>
              </Card>
            )}
            {items.map((cause) => (
              <CauseCard key={cause.id} cause={cause} />
            ))}
            <Pager next={next} />
          </>
        )}
      </Loaded>
      <RunsPanel />
    </Page>
  );
}
