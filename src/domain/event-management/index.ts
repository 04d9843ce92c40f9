import { context } from '../../kernel/index.ts';
import * as eventViews from './event-views.ts';
import * as orgEvent from './org-event.ts';
import * as organising from './organising.ts';
import * as attendeeNews from './registrations/attendee-news.ts';
import * as places from './registrations/places.ts';
import * as registering from './registrations/registering.ts';
import * as registrationViews from './registrations/registration-views.ts';
import * as registration from './registrations/registration.ts';
import * as diary from './sessions-and-shifts/diary.ts';
import * as engagementViews from './sessions-and-shifts/engagement-views.ts';
import * as engagement from './sessions-and-shifts/engagement.ts';
import * as planning from './sessions-and-shifts/planning.ts';
import * as reserving from './sessions-and-shifts/reserving.ts';

export const eventManagement = context('Event management', [
  orgEvent,
  organising,
  eventViews,
  registration,
  registering,
  places,
  attendeeNews,
  registrationViews,
  diary,
  engagement,
  planning,
  reserving,
  engagementViews,
]);
