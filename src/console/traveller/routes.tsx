import { IconTicket } from '@tabler/icons-react';
import { lazy } from 'react';
import type { Area } from '../shell/area.ts';

export const travellerArea: Area = {
  title: 'Travel',
  routes: [{ path: '/bookings', Page: lazy(() => import('./bookings/bookings-page.tsx')) }],
  navigation: [{ to: '/bookings', label: 'Bookings', Icon: IconTicket }],
};
