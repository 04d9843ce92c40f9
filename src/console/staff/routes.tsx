import {
  IconActivityHeartbeat,
  IconBuildingStore,
  IconCalendarCog,
  IconCashBanknote,
  IconChartAreaLine,
  IconHistory,
  IconListSearch,
  IconMail,
  IconMailExclamation,
  IconReceiptRefund,
  IconScale,
  IconStack2,
  IconTag,
} from '@tabler/icons-react';
import { lazy, type ComponentType } from 'react';
import type { Area } from '../shell/area.ts';

/** Each page is `lazy`, so that travellers never download it. */
const routesTo = (
  pages: Record<string, () => Promise<{ default: ComponentType }>>,
): Area['routes'] =>
  Object.entries(pages).map(([path, load]) => ({ path: `/staff${path}`, Page: lazy(load) }));

export const staffAreas: readonly Area[] = [
  {
    title: 'Operations',
    routes: routesTo({
      '': () => import('./overview/overview-page.tsx'),
      '/bookings': () => import('./bookings/find-page.tsx'),
      '/bookings/:id': () => import('./bookings/booking-page.tsx'),
      '/streams/:category/:id': () => import('./stream-page.tsx'),
      '/dead-letters': () => import('./triage/triage-page.tsx'),
      '/dead-letters/groups/:id': () => import('./triage/group-page.tsx'),
      '/dead-letters/:id': () => import('./triage/letter-page.tsx'),
      '/notifications/:tab?': () => import('./notifications/notifications-page.tsx'),
      '/notifications/mailbox/:id': () => import('./notifications/mail-page.tsx'),
      '/notifications/templates/:name': () => import('./notifications/template-page.tsx'),
      '/projections': () => import('./projections-page.tsx'),
      '/audit': () => import('./audit-page.tsx'),
    }),
    navigation: [
      { to: '/staff', label: 'Overview', Icon: IconActivityHeartbeat },
      { to: '/staff/bookings', label: 'Find a booking', Icon: IconListSearch },
      { to: '/staff/dead-letters', label: 'Dead letters', Icon: IconMailExclamation },
      { to: '/staff/notifications', label: 'Notifications', Icon: IconMail },
      { to: '/staff/projections', label: 'Projections', Icon: IconStack2 },
      { to: '/staff/audit', label: 'Audit trail', Icon: IconHistory },
    ],
  },
  {
    title: 'Money',
    routes: routesTo({
      '/reports/:tab?': () => import('./reports/reports-page.tsx'),
      '/refunds': () => import('./payments/refunds-page.tsx'),
      '/settlements': () => import('./settlements/settlements-page.tsx'),
      '/settlements/:id': () => import('./settlements/settlement-page.tsx'),
      '/wallets': () => import('./payments/wallets-page.tsx'),
    }),
    navigation: [
      { to: '/staff/reports', label: 'Reports', Icon: IconChartAreaLine },
      { to: '/staff/refunds', label: 'Refunds', Icon: IconReceiptRefund },
      { to: '/staff/settlements', label: 'Settlements', Icon: IconScale },
      { to: '/staff/wallets', label: 'Deposits', Icon: IconCashBanknote },
    ],
  },
  {
    title: 'Catalogue',
    routes: routesTo({
      '/offers': () => import('./offers/offers-page.tsx'),
      '/offers/:id': () => import('./offers/offer-page.tsx'),
      '/suppliers': () => import('./offers/suppliers-page.tsx'),
      '/events': () => import('./events/events-page.tsx'),
      '/events/:id/:tab?': () => import('./events/event-page.tsx'),
    }),
    navigation: [
      { to: '/staff/offers', label: 'Offers', Icon: IconTag },
      { to: '/staff/suppliers', label: 'Suppliers', Icon: IconBuildingStore },
      { to: '/staff/events', label: 'Event planning', Icon: IconCalendarCog },
    ],
  },
];
