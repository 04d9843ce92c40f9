import type { Icon } from '@tabler/icons-react';
import type { ComponentType } from 'react';

/** The pages for one kind of user. */
export interface Area {
  readonly title: string;
  /** Paths are under /console, such as `/bookings/:id`. */
  readonly routes: readonly { readonly path: string; readonly Page: ComponentType }[];
  readonly navigation: readonly {
    readonly to: string;
    readonly label: string;
    readonly Icon: Icon;
    readonly Count?: ComponentType;
  }[];
}
