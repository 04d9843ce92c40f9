import { Button, type ButtonProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';

export function LinkButton(props: ButtonProps & { to: string }): ReactNode {
  return <Button component={Link} {...props} />;
}
