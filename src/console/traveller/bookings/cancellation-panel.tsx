import type { ReactNode } from 'react';
import { useCommand } from '../../api/use-command.ts';
import { useRead } from '../../api/use-read.ts';
import { formatMoney } from '../../format/money.ts';
import { CommandDialog } from '../../forms/command-dialog.tsx';
import { TextField } from '../../forms/fields.tsx';
import { Facts } from '../../ui/facts.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Panel } from '../../ui/panel.tsx';

const route = '/bookings/{id}/cancellation';
const refusals = {
  fee_changed: 'The fee has just risen, so nothing was cancelled. Check it again.',
};

export function CancellationPanel({ id }: { id: string }): ReactNode {
  const cancel = useCommand('post', route, { done: 'Booking cancelled' });
  // A booking that is cancelled has no preview.
  const preview = useRead(route, { path: { id } }, { enabled: cancel.isIdle || cancel.isError });
  return (
    <Panel title="Change of plan?" description="If you cancel now:">
      <Loaded read={preview}>
        {({ cancellationFee: expectedFee, refundAmount }) => {
          const sums = { Fee: formatMoney(expectedFee), 'You get back': formatMoney(refundAmount) };
          return (
            <>
              <Facts of={sums} />
              <CommandDialog
                label="Cancel booking"
                title="Cancel this booking?"
                isDangerous
                command={cancel}
                initial={{ reason: '' }}
                request={({ reason }) => ({ path: { id }, body: { reason, expectedFee } })}
                refusals={refusals}
              >
                <Facts of={sums} />
                <TextField
                  name="reason"
                  label="Reason"
                  description="It is kept for good, so leave out anything personal."
                  data-autofocus
                />
              </CommandDialog>
            </>
          );
        }}
      </Loaded>
    </Panel>
  );
}
