import { Button, type ButtonProps } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import type { ReactNode } from 'react';

export function CopyButton({
  text,
  children,
  ...button
}: ButtonProps & { text: string }): ReactNode {
  const { copy, copied, error } = useClipboard();
  const Icon = copied ? IconCheck : IconCopy;
  const label = copied ? 'Copied' : children;
  return (
    <Button
      variant="default"
      leftSection={<Icon size={16} aria-hidden />}
      onClick={() => copy(text)}
      {...button}
    >
      {error ? 'Cannot copy here' : label}
    </Button>
  );
}
