import type { ReactNode, SyntheticEvent } from 'react';
import '../parts/staff.css';

/** The frame inherits the console's policy, which lets styles be set by script but not by markup. */
const withStylesAside = (html: string): string =>
  html.replace(/<[^<>]*>/g, (tag) => tag.replace(/\sstyle=/gi, ' data-style='));

function restoreStyles({ currentTarget }: SyntheticEvent<HTMLIFrameElement>): void {
  const styled = currentTarget.contentDocument?.querySelectorAll<HTMLElement>('[data-style]');
  for (const { style, dataset } of styled ?? []) style.cssText = dataset.style ?? '';
}

/** The sandbox runs no script and sends no form, and the policy fetches nothing from elsewhere. */
export function MailFrame({ html }: { html: string }): ReactNode {
  return (
    <iframe
      title="The mail"
      className="staff-mail"
      sandbox="allow-same-origin"
      srcDoc={withStylesAside(html)}
      onLoad={restoreStyles}
    />
  );
}
