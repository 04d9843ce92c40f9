import { context } from '../../kernel/index.ts';
import * as availability from './availability.ts';
import * as bookingViews from './booking-views.ts';
import * as booking from './booking.ts';
import * as cancellation from './cancellation.ts';
import * as closedMonths from './closed-months.ts';
import * as findBookings from './find-bookings.ts';
import * as inventory from './inventory.ts';
import * as offerList from './offer-list.ts';
import * as offer from './offer.ts';
import * as requestBooking from './request-booking.ts';
import * as sagaRelays from './saga-relays.ts';
import * as search from './search.ts';
import * as settlement from './settlement.ts';
import * as stuckBookings from './stuck-bookings.ts';
import * as secrets from './suppliers/secrets.ts';
import * as supplierViews from './suppliers/supplier-views.ts';
import * as supplier from './suppliers/supplier.ts';
import * as telling from './suppliers/telling.ts';

export const travel = context('Travel', [
  offer,
  offerList,
  inventory,
  availability,
  closedMonths,
  search,
  booking,
  requestBooking,
  sagaRelays,
  settlement,
  bookingViews,
  cancellation,
  stuckBookings,
  findBookings,
  supplier,
  supplierViews,
  secrets,
  telling,
]);
