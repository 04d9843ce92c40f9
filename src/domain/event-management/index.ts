import { context } from '../../kernel/index.ts';
import * as attendeeNews from './attendee-news.ts';
import * as diary from './diary.ts';
import * as engagementViews from './engagement-views.ts';
import * as engagement from './engagement.ts';
import * as eventViews from './event-views.ts';
import * as orgEvent from './org-event.ts';
import * as organising from './organising.ts';
import * as places from './places.ts';
import * as planning from './planning.ts';
import * as registering from './registering.ts';
import * as registrationViews from './registration-views.ts';
import * as registration from './registration.ts';
import * as reserving from './reserving.ts';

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
