export { countOpenBookings, openBookingsBefore, stuckAfterMs, traveller } from './booking-views.ts';
export { booking } from './booking.ts';
export { inventory } from './inventory.ts';
export { offer } from './offer.ts';
