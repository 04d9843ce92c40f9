import {
  IconCalendarEvent,
  IconIdBadge2,
  IconRoute,
  IconSearch,
  IconShieldLock,
  IconTicket,
  IconWallet,
} from '@tabler/icons-react';
import { lazy } from 'react';
import type { Area } from '../shell/area.ts';
import { ItineraryCount } from './itinerary/itinerary-count.tsx';

export const travellerArea: Area = {
  title: 'Travel',
  routes: [
    { path: '/search', Page: lazy(() => import('./search/search-page.tsx')) },
    { path: '/itinerary', Page: lazy(() => import('./itinerary/itinerary-page.tsx')) },
    { path: '/itinerary/add', Page: lazy(() => import('./itinerary/linked-items-page.tsx')) },
    { path: '/bookings', Page: lazy(() => import('./bookings/bookings-page.tsx')) },
    { path: '/bookings/:id', Page: lazy(() => import('./bookings/booking-page.tsx')) },
    { path: '/wallets', Page: lazy(() => import('./wallets/wallets-page.tsx')) },
    { path: '/wallets/:id', Page: lazy(() => import('./wallets/wallet-page.tsx')) },
    { path: '/events', Page: lazy(() => import('./events/events-page.tsx')) },
    { path: '/events/:id', Page: lazy(() => import('./events/event-page.tsx')) },
    { path: '/registrations', Page: lazy(() => import('./events/registrations-page.tsx')) },
    { path: '/privacy', Page: lazy(() => import('./privacy/privacy-page.tsx')) },
  ],
  navigation: [
    { to: '/search', label: 'Search', Icon: IconSearch },
    { to: '/itinerary', label: 'Itinerary', Icon: IconRoute, Count: ItineraryCount },
    { to: '/bookings', label: 'Bookings', Icon: IconTicket },
    { to: '/wallets', label: 'Wallets', Icon: IconWallet },
    { to: '/events', label: 'Events', Icon: IconCalendarEvent },
    { to: '/registrations', label: 'Registrations', Icon: IconIdBadge2 },
    { to: '/privacy', label: 'Your data', Icon: IconShieldLock },
  ],
};
